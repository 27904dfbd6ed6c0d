// The IR has already given each operand its register or stack position, so libffi is told only about whole registers
// and words of stack. Calls between routines whose signatures differ go through the same layout of arguments.
#include "run/interpreter/native.h"

#include <alloca.h>
#include <ffi.h>
#include <sys/mman.h>

// libffi names its target with a macro.
#undef X86_64
#undef AARCH64

#include "run/interpreter/host.h"
#include "run/interpreter/library.h"
#include "run/interpreter/report.h"
#include "run/interpreter/session.h"

namespace quern::run::interpreter {

// A signature as libffi sees it: some integer registers, then some vector registers, then words of stack.
struct NativeInterface {
  ffi_cif cif;
  u32 integers;
  u32 vectors;
  u32 stack_words;
  bool is_expressible;
};

namespace {

using Place = ir::AbiValue::Place;

// The arguments of one call.
struct ArgumentAreas {
  u64 registers;
  u64 stack;

  u64 address_of(const ir::AbiValue& operand) const {
    if (operand.place == Place::IntegerRegister) return registers + u64{operand.index} * 8;
    if (operand.place == Place::VectorRegister) return registers + host::kVectorArea + u64{operand.index} * 16;
    return stack + operand.offset;
  }
};

bool uses_result_address_register(const ir::Signature& signature) {
  return host::kHasResultAddressRegister && signature.has_result_pointer();
}

ffi_type* register_type(Place place) {
  if (place == Place::IntegerRegister) return &ffi_type_uint64;
  return place == Place::X87Register || host::kPassedVectorSize == 16 ? &ffi_type_longdouble : &ffi_type_double;
}

ffi_type* result_type(const ir::Signature& signature, Arena& arena) {
  const std::span<const ir::AbiValue> results = signature.results;
  const bool is_indirect = uses_result_address_register(signature);
  if (results.empty() && !is_indirect) return &ffi_type_void;
  if (results.size() == 1) return register_type(results[0].place);
  if (!is_indirect && results[0].place == Place::X87Register) return &ffi_type_complex_longdouble;
  // Three words are too many for registers.
  const std::span<ffi_type*> members = arena.make_array<ffi_type*>((is_indirect ? 3 : results.size()) + 1);
  for (u32 index = 0; index + 1 < members.size(); ++index) {
    members[index] = is_indirect ? &ffi_type_uint64 : register_type(results[index].place);
  }
  return arena.make<ffi_type>(ffi_type{0, 0, FFI_TYPE_STRUCT, members.data()});
}

// A callback needs only the address of its first word of stack.
NativeInterface* make_interface(const ir::Signature& signature, bool is_callback, Arena& arena) {
  NativeInterface& interface = *arena.make<NativeInterface>();
  const bool takes_anything = is_callback && signature.is_variadic;
  interface.stack_words = align_up(signature.used.stack_size, 8) / 8;
  if (is_callback) interface.stack_words = takes_anything || interface.stack_words != 0;
  // libffi turns to the stack only when the registers are used up.
  interface.integers = interface.stack_words ? host::kIntegerRegisters : signature.used.integer_registers;
  interface.vectors = takes_anything ? host::kVectorRegisters : signature.used.vector_registers;
  const auto fits = [](const ir::AbiValue& value) {
    return value.place != Place::VectorRegister || size_of(value.type) <= host::kPassedVectorSize;
  };
  interface.is_expressible =
      std::ranges::all_of(signature.operands, fits) && std::ranges::all_of(signature.results, fits);

  interface.is_expressible &=
      !signature.result.is_wide_vector && std::ranges::none_of(signature.params, &ir::AbiType::is_wide_vector);

  const std::span<ffi_type*> types =
      arena.make_array<ffi_type*>(interface.integers + interface.vectors + interface.stack_words);
  std::ranges::fill(types, &ffi_type_uint64);
  std::ranges::fill(types.subspan(interface.integers, interface.vectors), register_type(Place::VectorRegister));
  QUERN_CHECK(ffi_prep_cif(&interface.cif, FFI_DEFAULT_ABI, types.size(), result_type(signature, arena),
                           types.data()) == FFI_OK);
  return &interface;
}

void require_expressible(const NativeInterface& interface) {
  if (interface.is_expressible) return;
  report("the interpreter cannot pass a vector or a 128-bit floating value to or from native code");
}

// Where argument `index` of the interface lies.
u64 native_argument(const NativeInterface& interface, ArgumentAreas areas, u32 index) {
  if (index < interface.integers) return areas.registers + u64{index} * 8;
  index -= interface.integers;
  if (index < interface.vectors) return areas.registers + host::kVectorArea + u64{index} * 16;
  return areas.stack + u64{index - interface.vectors} * 8;
}

// A narrow integer fills its word, extended as the other side expects.
void write_operand(const ir::AbiValue& operand, u64 address, const Register* value, bool is_native) {
  Register word = *value;
  if (operand.extension == ir::Extension::Zero) {
    word = {zero_extend(operand.type, word.value), zero_extend(operand.type, word.undefined)};
  }
  // The parts of an aggregate on the stack may lie closer than a word.
  const bool is_narrow = operand.place == Place::Stack && operand.offset % 8 != 0;
  const bool is_widened = !is_narrow && register_count(operand.type) == 1;
  if (!is_native)
    return is_widened ? store_word<u64>(address, address, word) : store_value(operand.type, address, value);
  if (is_widened) return poke(address, word.value);
  const u64 words[] = {value[0].value, is_narrow ? 0 : value[1].value};
  std::memcpy(reinterpret_cast<void*>(address), words, size_of(operand.type));
}

void write_arguments(const ir::Signature& signature, const Register* arguments, ArgumentAreas areas, bool is_native) {
  for (const ir::AbiValue& operand : signature.operands) {
    if (operand.place == Place::StackCopy) {
      copy_memory(areas.address_of(operand), arguments->value, operand.size);
      if (is_native) mark_initialized(areas.address_of(operand), operand.size);
    } else {
      write_operand(operand, areas.address_of(operand), arguments, is_native);
    }
    arguments += register_count(operand.type);
  }
}

// A variadic routine finds the two areas in the registers after its parameters.
void read_parameters(const ir::Signature& signature, ArgumentAreas areas, Register* parameters) {
  for (const ir::AbiValue& operand : signature.operands) {
    if (operand.place == Place::StackCopy) {
      *parameters = {areas.address_of(operand), 0};
    } else {
      load_value(operand.type, areas.address_of(operand), parameters);
    }
    parameters += register_count(operand.type);
  }
  parameters[0] = {areas.registers, 0};
  parameters[1] = {areas.stack, 0};
}

// Calls visit(result, address, first register) for the results, as libffi lays them out.
template <class Visit>
void for_each_result(const ir::Signature& signature, u64 address, Register* registers, Visit visit) {
  for (const ir::AbiValue& result : signature.results) {
    visit(result, address, registers);
    address += register_type(result.place)->size;
    registers += register_count(result.type);
  }
}

const Code* enter_with_other_signature(Activation& activation, Frame& next, Routine& routine) {
  // Wrappers often fetch a few more variable arguments than they were given.
  constexpr u64 kSpareStack = 64;
  Frame& frame = *activation.top;
  const ir::Signature& passed = *frame.pc->site->signature;
  const u64 stack_offset = align_up(host::kRegisterAreaSize, passed.used.stack_alignment);
  const u64 stack_size = std::max(passed.used.stack_size, routine.signature().used.stack_size) + kSpareStack;
  next = {&frame, frame.pc, &routine, nullptr};
  const u64 block =
      activation.locals.allocate(next, stack_offset + stack_size, passed.used.stack_alignment, Object::Kind::Arguments);
  write_arguments(passed, next.registers(), {block, block + stack_offset}, false);
  read_parameters(routine.signature(), {block, block + stack_offset}, next.registers());
  activation.top = &next;
  return __atomic_load_n(&routine.entry, __ATOMIC_ACQUIRE);
}

// The bottom frame of an activation is in the middle of the first of these.
constinit CallSite entry_site{.result_registers = kMaxResultRegisters};
constexpr Code kEntryCode[] = {{.op = Opcode::Call, .d = kFirstRegister, .site = &entry_site}, {.op = Opcode::Exit}};

void run_callback(ffi_cif* cif, void* result, void** arguments, void* data) {
  Routine& routine = *static_cast<Routine*>(data);
  const auto& interface = *reinterpret_cast<const NativeInterface*>(cif);
  const ir::Signature& signature = routine.signature();
  require_expressible(interface);
  Activation* const previous = current_activation();
  Activation& activation = begin_activation(&previous);
  Frame& bottom = *activation.bottom() = {nullptr, kEntryCode, nullptr, nullptr};
  Frame& frame = *reinterpret_cast<Frame*>(bottom.registers() + kMaxResultRegisters) = {&bottom, nullptr, &routine};

  alignas(16) u8 registers[host::kRegisterAreaSize];
  const u32 in_registers = interface.integers + interface.vectors;
  const ArgumentAreas areas{reinterpret_cast<u64>(registers),
                            interface.stack_words ? reinterpret_cast<u64>(arguments[in_registers]) : 0};
  for (u32 index = 0; index < in_registers; ++index) {
    std::memcpy(reinterpret_cast<void*>(native_argument(interface, areas, index)), arguments[index],
                cif->arg_types[index]->size);
  }
  if (uses_result_address_register(signature)) poke(areas.address_of(signature.operands[0]), result);
  activation.top = &frame;
  read_parameters(signature, areas, frame.registers());

  execute(activation, __atomic_load_n(&routine.entry, __ATOMIC_ACQUIRE));
  for_each_result(signature, reinterpret_cast<u64>(result), bottom.registers(),
                  [](const ir::AbiValue& value, u64 address, const Register* from) {
                    if (value.type == ir::kPointer) expose(from->value);
                    write_operand(value, address, from, true);
                  });
  end_activation(activation, previous);
}

}  // namespace

u64 NativeCall::run() {
  const ir::Signature& signature = *site.signature;
  NativeInterface* interface = __atomic_load_n(&site.interface, __ATOMIC_ACQUIRE);
  if (!interface) {
    interface = [&] {
      const Session::Lock lock;
      return make_interface(signature, false, Session::instance().arena());
    }();
    __atomic_store_n(&site.interface, interface, __ATOMIC_RELEASE);
  }
  require_expressible(*interface);

  alignas(16) u8 registers[host::kRegisterAreaSize];
  alignas(16) u8 returned[kMaxResultRegisters * 8];
  const ArgumentAreas areas{reinterpret_cast<u64>(registers),
                            reinterpret_cast<u64>(alloca(interface->stack_words * 8 + 8))};
  write_arguments(signature, arguments, areas, true);
  struct Request {
    ffi_cif* cif;
    u64 target;
    void* result;
    void** values;
  } request{&interface->cif, target, returned, static_cast<void**>(alloca(interface->cif.nargs * sizeof(void*) + 8))};
  for (u32 index = 0; index < interface->cif.nargs; ++index) {
    request.values[index] = reinterpret_cast<void*>(native_argument(*interface, areas, index));
  }
  if (uses_result_address_register(signature)) request.result = reinterpret_cast<void*>(arguments->value);

  call_guarded(
      activation,
      [](void* data) {
        const auto& [cif, function, result, values] = *static_cast<Request*>(data);
        ffi_call(cif, reinterpret_cast<void (*)()>(function), result, values);
      },
      &request);
  if (has_thrown()) return 0;
  // A caller that takes no result still has a register for one.
  set_result(peek<u64>(reinterpret_cast<u64>(returned)));
  for_each_result(signature, reinterpret_cast<u64>(returned), results,
                  [](const ir::AbiValue& value, u64 address, Register* to) {
                    if (value.type != ir::Type::I64) load_value(value.type, address, to);
                    if (value.type == ir::Type::I64) *to = {peek<u64>(address), 0};
                  });
  return results->value;
}

void NativeCall::expose_arguments() const {
  const Register* argument = arguments;
  for (const ir::AbiValue& operand : site.signature->operands) {
    if (operand.type == ir::kPointer) expose(argument->value);
    argument += register_count(operand.type);
  }
}

const Code* call_target(Activation& activation, Frame& next, u64 target) {
  Frame& frame = *activation.top;
  const Code* const pc = frame.pc;
  CallSite& site = *pc->site;
  if (Routine* const routine = Session::instance().routine_at(target)) {
    if (routine->shape != site.shape) return enter_with_other_signature(activation, next, *routine);
    __atomic_store_n(&routine->address, target, __ATOMIC_RELAXED);
    __atomic_store_n(&site.routine, routine, __ATOMIC_RELEASE);
    next = {&frame, nullptr, routine, nullptr};
    activation.top = &next;
    return __atomic_load_n(&routine->entry, __ATOMIC_ACQUIRE);
  }
  if (target == 0) report("null dereference: call of a null function pointer");
  NativeCall call{activation, site, target, next.registers(), &frame[pc->d]};
  if (const Model model = site.fixed_target ? site.model : find_model(target, *site.signature)) {
    model(call);
  } else {
    call.expose_arguments();
    call.run();
  }
  return call.has_thrown() ? unwind(activation, std::exchange(activation.exception, nullptr)) : pc + 1;
}

// Each closure has a page to itself, which is never writable and executable at once.
void* make_callback(Routine& routine, Arena& arena) {
  void* const page = mmap(nullptr, sizeof(ffi_closure), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  NativeInterface* const interface = make_interface(routine.signature(), true, arena);
  if (page == MAP_FAILED ||
      ffi_prep_closure_loc(static_cast<ffi_closure*>(page), &interface->cif, run_callback, &routine, page) != FFI_OK ||
      mprotect(page, sizeof(ffi_closure), PROT_READ | PROT_EXEC) != 0) {
    report("the interpreter cannot map a page for a function that native code calls");
  }
  return page;
}

}  // namespace quern::run::interpreter
