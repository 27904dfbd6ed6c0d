// Chooses the operations for each instruction that is not a jump.
#include <unistd.h>

#include "ir/evaluate.h"
#include "run/interpreter/host.h"
#include "run/interpreter/library.h"
#include "run/interpreter/memory.h"
#include "run/interpreter/session.h"
#include "run/interpreter/translator.h"

namespace quern::run::interpreter {

using namespace ir;
using ir::Type;

namespace {

// Steps within the families of opcodes.def.
constexpr u32 kImmediate = 1;
constexpr u32 kIndexed = 1;
constexpr u32 kStoresImmediate = 2;

u8 spare_bits(Type type) { return 64 - bits_of(type); }

Opcode load_opcode(u32 size, bool is_unsigned) {
  return (is_unsigned ? Opcode::LoadU8 : Opcode::LoadI8) + 2 * std::countr_zero(size);
}

Opcode store_opcode(u32 size) { return Opcode::Store8 + 4 * std::countr_zero(size); }

// Gives an access that has no operation yet the one of a family that suits it.
Code with_opcode(Code access, Opcode first, Reg d) {
  access.op = first + (access.b ? kIndexed : 0);
  access.d = d;
  return access;
}

Code upper_half(Code access) {
  access.indexing.offset += 8;
  return access;
}

bool is_tail_call(const ir::Function& function, const Inst& call) {
  if (call.op != Op::Call || !call.has(kTailCall)) return false;
  InstId next = call.next;
  while (function[next].op == Op::Result) next = function[next].next;
  return function[next].op == Op::Return;
}

Opcode rare_opcode(const RareOperation& operation) {
  const Inst& inst = operation.inst;
  if (inst.type != Type::I128 || inst.has(kNoSignedWrap)) return Opcode::Rare;
  switch (inst.op) {
  case Op::Add: return Opcode::AddWide;
  case Op::Sub: return Opcode::SubWide;
  case Op::Mul: return Opcode::MulWide;
  case Op::And: return Opcode::AndWide;
  case Op::LShr: return operation.types[1] == Type::I128 ? Opcode::LShrWide : Opcode::Rare;
  case Op::ZExt: return operation.types[0] == Type::I64 ? Opcode::ZExtWide : Opcode::Rare;
  default: return Opcode::Rare;
  }
}

std::optional<Opcode> conversion_opcode(Op op, Type from, Type to) {
  if (op == Op::SIToF && is_word(from) && to == Type::F32) return Opcode::SIToF32;
  if (op == Op::SIToF && is_word(from) && to == Type::F64) return Opcode::SIToF64;
  if (op == Op::FToSI && from == Type::F32 && to == Type::I32) return Opcode::F32ToI32;
  if (op == Op::FToSI && from == Type::F64 && to == Type::I32) return Opcode::F64ToI32;
  if (op == Op::FToSI && from == Type::F64 && to == Type::I64) return Opcode::F64ToI64;
  if (op == Op::FConvert && from == Type::F32 && to == Type::F64) return Opcode::F32ToF64;
  if (op == Op::FConvert && from == Type::F64 && to == Type::F32) return Opcode::F64ToF32;
  return {};
}

}  // namespace

void Translator::translate_instruction(InstId id) {
  const Inst& inst = function_[id];
  const auto set_constant = [&](i64 value) { emit({.op = Opcode::Constant, .d = define(id), .imm = value}); };
  switch (inst.op) {
  case Op::Nop:
  case Op::Param:
  case Op::Phi:
  case Op::Prefetch:
  case Op::SlotStart:
  case Op::SlotEnd: return;
  case Op::Undef: emit({.op = Opcode::Undefine, .d = define(id), .imm = register_count(inst.type)}); return;
  case Op::Result: return translate_result(id);
  case Op::IsConstant: return set_constant(0);
  case Op::ObjectSize: return set_constant(inst.imm < 2 ? -1 : 0);
  case Op::TypeSelector: return set_constant(selector_of(word_of(inst.args[0])));
  case Op::Load: return translate_load(id);
  case Op::Store: return translate_store(inst);
  case Op::MemCopy:
  case Op::MemMove:
  case Op::MemSet: return translate_memory_block(inst);
  case Op::Call: return translate_call(id);
  case Op::Return: return translate_return(inst);
  case Op::ThreadAddress:
    emit({.op = Opcode::ThreadAddress,
          .d = define(id),
          .imm = session_.thread_local_index({routine_.unit, inst.args[0].global()})});
    return;
  case Op::Select: {
    const Reg condition = use(inst.args[0]), if_true = use(inst.args[1]), if_false = use(inst.args[2]),
              result = define(id);
    for (u32 at = 0; at < register_count(inst.type) * kRegisterSize; at += kRegisterSize) {
      emit({.op = Opcode::Select, .d = result + at, .a = condition, .b = if_true + at, .imm = if_false + at});
    }
    return;
  }
  case Op::Asm:
    if (!host::is_idle_assembly(function_.asms[inst.imm]->text)) return emit_rare(id);
    if (inst.type != Type::Void) set_constant(0);
    return;
  default:
    if (!translate_word_operation(id) && !translate_real_operation(id)) emit_rare(id);
  }
}

void Translator::emit_binary(Opcode opcode, InstId id, Value a, Value b, u8 detail) {
  const Inst& inst = function_[id];
  if (has_trait(inst.op, kCommutative) && survey_.resolve(a).is_constant()) std::swap(a, b);
  Code code{.op = opcode, .spare = spare_bits(function_.type_of(a)), .detail = detail, .a = use(a)};
  const std::optional<u64> known = known_word(b);
  const bool is_shift = inst.op >= Op::Shl && inst.op <= Op::AShr;
  if (known && !(is_shift && *known >= bits_of(inst.type))) {
    code.op = opcode + kImmediate;
    code.imm = static_cast<i64>(*known);
  } else {
    code.b = use(b);
  }
  code.d = define(id);
  emit(code);
}

Code Translator::comparison(Opcode first, const Inst& inst, bool is_inverted) {
  Value a = inst.args[0], b = inst.args[1];
  Cond cond = is_inverted ? inverse(inst.cond()) : inst.cond();
  if (survey_.resolve(a).is_constant()) {
    std::swap(a, b);
    cond = swapped(cond);
  }
  Code code{.op = first + 2 * static_cast<u32>(cond), .a = use(a)};
  if (const std::optional<u64> known = known_word(b)) {
    code.op = code.op + kImmediate;
    code.imm = static_cast<i64>(*known);
  } else {
    code.b = use(b);
  }
  return code;
}

bool Translator::translate_word_operation(InstId id) {
  const Inst& inst = function_[id];
  if (operand_count(inst.op) == 0 || !is_word(inst.type)) return false;
  const auto [a, b, unused] = inst.args;
  const Type type = function_.type_of(a);
  if (!is_word(type) && !(inst.op == Op::Trunc && type == Type::I128)) return false;
  const auto arithmetic = [&](Opcode first) {
    if (type < Type::I32) return first;
    return first + (type == Type::I32 ? 2 : 6) + (inst.has(kNoSignedWrap) && routine_.checks_values ? 2 : 0);
  };
  const auto emit_with_result = [&](Code code) {
    code.d = define(id);
    emit(code);
  };
  const auto steps_from = [&](Op first) { return static_cast<u32>(inst.op) - static_cast<u32>(first); };
  switch (inst.op) {
  case Op::Add:
    if (inst.has(kInBounds) && type == kPointer) {
      translate_element(id);
      break;
    }
    emit_binary(arithmetic(Opcode::Add), id, a, b);
    break;
  case Op::Sub: emit_binary(arithmetic(Opcode::Sub), id, a, b); break;
  case Op::Mul: emit_binary(arithmetic(Opcode::Mul), id, a, b); break;
  case Op::Neg: emit_binary(arithmetic(Opcode::Sub), id, Value::small(type, 0), a); break;
  case Op::Not: emit_binary(Opcode::Xor, id, a, Value::small(type, -1)); break;
  case Op::And:
  case Op::Or:
  case Op::Xor:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: {
    const bool is_checked = inst.op == Op::Shl && inst.has(kNoSignedWrap) && routine_.checks_values;
    emit_binary(is_checked ? Opcode::ShlChecked : Opcode::And + 2 * steps_from(Op::And), id, a, b);
    break;
  }
  case Op::SDiv:
  case Op::UDiv:
  case Op::SRem:
  case Op::URem: emit_binary(Opcode::SDiv + 2 * steps_from(Op::SDiv), id, a, b); break;
  case Op::ICmp: emit_with_result(comparison(Opcode::CompareEq, inst, false)); break;
  case Op::Trunc: emit_with_result({.op = Opcode::Truncate, .spare = spare_bits(inst.type), .a = use(a)}); break;
  case Op::ZExt:
    emit_with_result({.op = Opcode::AndImm, .a = use(a), .imm = static_cast<i64>(zero_extend(type, -1))});
    break;
  default: return false;
  }
  return true;
}

bool Translator::translate_real_operation(InstId id) {
  const Inst& inst = function_[id];
  if (operand_count(inst.op) == 0) return false;
  const Value a = inst.args[0], b = inst.args[1];
  const Type type = function_.type_of(a);
  const auto emit_unary = [&](Opcode opcode, i64 imm) {
    const Reg operand = use(a);
    emit({.op = opcode, .d = define(id), .a = operand, .imm = imm});
    return true;
  };
  if (const std::optional<Opcode> opcode = conversion_opcode(inst.op, type, inst.type)) return emit_unary(*opcode, 0);
  if (type != Type::F32 && type != Type::F64) return false;
  const u32 wide = type == Type::F64 ? 2 : 0;
  const auto magnitude = static_cast<i64>(low_mask64(bits_of(type) - 1));
  switch (inst.op) {
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
    emit_binary(Opcode::FAdd32 + 4 * (static_cast<u32>(inst.op) - static_cast<u32>(Op::FAdd)) + wide, id, a, b);
    return true;
  case Op::FNeg: return emit_unary(Opcode::XorImm, ~magnitude);
  case Op::FAbs: return emit_unary(Opcode::AndImm, magnitude);
  case Op::FCmp: {
    u8 orders = 0;
    for (u32 order = 0; order < 4; ++order) orders |= holds(inst.cond(), static_cast<RealOrder>(order)) << order;
    emit_binary(Opcode::FCompare32 + wide, id, a, b, orders);
    return true;
  }
  default: return false;
  }
}

// The a, b and indexing of a pointer's addition.
Code Translator::element_of(const Inst& add, Code::Indexing indexing) {
  Code code{.a = use(add.args[0]), .indexing = indexing};
  const Value bytes = add.args[1];
  if (const Inst* const product = survey_.deferred(bytes)) {
    code.b = use(product->args[0]);
    code.indexing.scale = product->args[1].small_value();
  } else if (bytes.is_small() && fits_i32(i64{indexing.offset} + bytes.small_value() + 8)) {
    code.indexing.offset += bytes.small_value();
  } else {
    code.b = use(bytes);
  }
  return code;
}

Code Translator::access_at(Value address, i32 offset, u32 size) {
  if (const Inst* const add = survey_.deferred(address)) return element_of(*add, {offset, 1});
  // With no offset left, the access need not look for the variable that it started from.
  if (address.is_global() && offset > 0 && u64{size} + offset <= (*routine_.module)[address.global()].size) {
    const Reg base = temporary();
    emit({.op = Opcode::Constant, .d = base, .imm = static_cast<i64>(word_of(address) + offset)});
    return {.a = base, .indexing = {0, 1}};
  }
  return {.a = use(address), .indexing = {offset, 1}};
}

void Translator::translate_element(InstId id) {
  const Inst& inst = function_[id];
  // The row of an array of arrays, or a structure that is copied whole, is as good as accessed.
  const Inst* accessor = survey_[id].uses == 1 && !survey_[id].is_shared ? &function_[survey_[id].user] : nullptr;
  Value address = id;
  if (accessor && accessor->op == Op::Add && survey_[survey_[id].user].is_deferred && accessor->args[0] == id &&
      survey_.deferred(inst.args[1]) && !accessor->args[1].is_constant()) {
    address = survey_[id].user;
    accessor = &function_[survey_[address.inst()].user];
  } else if (accessor && accessor->op != Op::MemCopy) {
    accessor = nullptr;
  }
  if (!survey_.deferred(inst.args[1])) return emit_binary(Opcode::Add64, id, inst.args[0], inst.args[1]);
  Code code = element_of(inst, {0, 1});
  code.op = accessor ? Opcode::AccessedElement : Opcode::Element;
  const bool is_written = accessor && accessor->op != Op::Load && accessor->args[0] == address;
  code.detail = static_cast<u8>(is_written ? Access::Write : Access::Read);
  code.d = define(id);
  emit(code);
}

void Translator::translate_load(InstId id) {
  const Inst& inst = function_[id];
  if (survey_.is_in_register(inst.args[0])) {
    const Reg local = slot_registers_[inst.args[0].index()];
    if (!survey_[id].is_shared) {
      homes_[id.index].reg = local;
      aliases_.push_back(id);
    }
    for (u32 at = 0; survey_[id].is_shared && at < register_count(inst.type) * kRegisterSize; at += kRegisterSize) {
      emit({.op = Opcode::Move, .d = home_of(id) + at, .a = local + at});
    }
    return;
  }
  const u32 size = size_of(inst.type);
  const Code access = access_at(inst.args[0], inst.imm, size);
  if (size > 8) {
    const Reg result = define(id);
    emit(with_opcode(access, Opcode::LoadI64, result));
    emit(with_opcode(upper_half(access), load_opcode(inst.type == Type::F80 ? 2 : 8, false), result + kRegisterSize));
    return;
  }
  const Inst& next = function_[inst.next];
  const bool is_widened = next.op == Op::ZExt && is_word(next.type) && next.args[0] == id && survey_[id].uses == 1;
  emit(with_opcode(access, load_opcode(size, is_widened), define(is_widened ? inst.next : id)));
  if (is_widened) done_ = inst.next;
}

void Translator::translate_store(const Inst& inst) {
  const Value value = survey_.resolve(inst.args[1]);
  const Type type = function_.type_of(inst.args[1]);
  if (survey_.is_in_register(inst.args[0])) {
    const Reg local = slot_registers_[inst.args[0].index()];
    if (!value.is_inst() || homes_[value.index()].reg != local) before_writing(local);
    return move(local, value, type);
  }
  const u32 size = size_of(type);
  const Code access = access_at(inst.args[0], inst.imm, size);
  if (const std::optional<u64> known = known_word(value); known && fits_i32(static_cast<i64>(*known))) {
    emit(with_opcode(access, store_opcode(size) + kStoresImmediate, static_cast<Reg>(*known)));
    return;
  }
  const Reg stored = use(value);
  emit(with_opcode(access, store_opcode(std::min(size, 8u)), stored));
  if (size > 8) emit(with_opcode(upper_half(access), store_opcode(type == Type::F80 ? 2 : 8), stored + kRegisterSize));
}

void Translator::translate_memory_block(const Inst& inst) {
  const auto [to, from, bytes] = inst.args;
  if (const u32 size = survey_.word_copy_size(inst)) {
    const Reg word = temporary();
    emit(with_opcode(access_at(from, 0, size), load_opcode(size, false), word));
    emit(with_opcode(access_at(to, 0, size), store_opcode(size), word));
    return;
  }
  emit({.op = inst.op == Op::MemSet ? Opcode::FillMemory : Opcode::CopyMemory,
        .d = use(bytes),
        .a = use(to),
        .b = use(from)});
}

void Translator::translate_call(InstId id) {
  const Inst& inst = function_[id];
  if (inst.has(kForwardsVarargs)) {
    emit({.op = Opcode::Rare, .rare = session_.arena().make<RareOperation>(Inst{Op::VarargCount})});
  }
  Arena& arena = session_.arena();
  const Signature& signature = (*routine_.module)[inst.signature()];
  CallSite& site = *arena.make<CallSite>(CallSite{.shape = shape_of(signature), .signature = &signature});
  SmallVector<CallSite::Argument, 16> arguments;
  for (const Value given : function_.list(inst)) {
    const Value value = survey_.resolve(given);
    const Reg reg = value.is_inst() || value.is_slot() ? use(value) : 0;
    for (u32 half = 0; half < register_count(function_.type_of(given)); ++half) {
      const Register* const constant = reg ? nullptr : arena.make<Register>(word_of(value, half), u64{0});
      arguments.push_back(reg ? CallSite::Argument{~u64{0}, reg + half * kRegisterSize}
                              : CallSite::Argument{0, reinterpret_cast<u64>(constant)});
    }
  }
  site.arguments = arena.copy(arguments);
  for (const AbiValue& result : signature.results) site.result_registers += register_count(result.type);
  if (inst.op == Op::Invoke) {
    const BlockId pad = function_.successors(inst.block)[1];
    site.handlers = handlers_of(pad);
    site.landing = static_cast<Distance>(edge_to(inst.block, pad));
  }

  Code code{.op = Opcode::CallAny, .site = &site};
  if (const Value callee = survey_.resolve(inst.args[0]); callee.is_global()) {
    site.name = (*routine_.module)[callee.global()].name;
    // The child of vfork would run in the parent's frames.
    site.fixed_target = site.name == "vfork" ? reinterpret_cast<u64>(&fork) : word_of(callee);
    Routine* const routine = session_.routine_at(site.fixed_target);
    if (routine && routine->shape == site.shape) {
      code.op = Opcode::Call;
      site.routine = routine;
    } else if (!routine && inst.has(kReturnsTwice) && site.name != "vfork" && site.fixed_target) {
      code.op = Opcode::CallReturningTwice;
      code.a = add_registers(kJumpPointRegisters);
    } else if (!routine) {
      site.model = find_model(site.fixed_target, signature);
    }
  } else {
    code.a = use(callee);
  }
  const auto is_copied = [](const AbiValue& operand) { return operand.place == AbiValue::Place::StackCopy; };
  if (is_tail_call(function_, inst) && code.is_call() && std::ranges::none_of(signature.operands, is_copied)) {
    code.op = Opcode::CallInPlace;
  }
  code.d = signature.results.size() > 1 ? home_of(id) : define(id);
  emit(code);
}

const Handlers* Translator::handlers_of(BlockId block) {
  const Pad& pad = function_.pads[function_[function_.after_phis(block)].imm];
  SmallVector<Handlers::Catch> catches;
  for (const GlobalId type : pad.catches) {
    const u64 type_info = type ? word_of(type) : 0;
    catches.push_back({type_info, selector_of(type_info)});
  }
  SmallVector<u64> allowed;
  for (const GlobalId type : pad.allowed) allowed.push_back(word_of(type));
  Arena& arena = session_.arena();
  return arena.make<Handlers>(arena.copy(catches), arena.copy(allowed), pad.has_filter, pad.is_cleanup);
}

i32 Translator::selector_of(u64 type_info) {
  const auto index = static_cast<u32>(std::ranges::find(caught_types_, type_info) - caught_types_.begin());
  if (index == caught_types_.size()) caught_types_.push_back(type_info);
  return static_cast<i32>(index) + 1;
}

void Translator::translate_return(const Inst& inst) {
  const std::span<const Value> values = function_.list(inst);
  u32 count = 0;
  for (const Value value : values) count += register_count(function_.type_of(value));
  if (count == 0) {
    emit({.op = Opcode::ReturnImm, .detail = 1, .imm = static_cast<i64>(kUninitializedPattern)});
  } else if (count > 1) {
    Reg next = add_registers(count);
    const Code code{.op = Opcode::ReturnSeveral, .a = next, .b = count};
    for (const Value value : values) {
      move(next, value, function_.type_of(value));
      next += register_count(function_.type_of(value)) * kRegisterSize;
    }
    emit(code);
  } else if (const std::optional<u64> known = known_word(values[0])) {
    emit({.op = Opcode::ReturnImm, .imm = static_cast<i64>(*known)});
  } else {
    emit({.op = Opcode::Return, .a = use(values[0])});
  }
}

// The results of a call are in place already. An output of assembly that does nothing is the input that it is tied to.
void Translator::translate_result(InstId id) {
  const Inst& inst = function_[id];
  const Inst& producer = function_[inst.args[0].inst()];
  if (producer.op != Op::Asm) return;
  const std::span<const AsmOperand> operands = function_.asms[producer.imm]->operands;
  Value input = function_.list(producer)[inst.imm];
  for (u32 index = 0; index < operands.size(); ++index) {
    const std::string_view constraint = operands[index].constraint;
    if (constraint == std::to_string(inst.imm) || constraint == "[" + std::string(operands[inst.imm].name) + "]") {
      input = function_.list(producer)[index];
    }
  }
  const Type type = function_.type_of(input);
  move(home_of(id), input, size_of(type) < size_of(inst.type) ? type : inst.type);
  if (register_count(inst.type) == 1 && size_of(type) > size_of(inst.type)) {
    emit({.op = Opcode::Truncate, .spare = spare_bits(inst.type), .d = home_of(id), .a = home_of(id)});
  }
}

void Translator::emit_rare(InstId id) {
  RareOperation& operation = *session_.arena().make<RareOperation>(function_[id]);
  Inst& inst = operation.inst;
  if (!routine_.checks_values && has_trait(inst.op, kPure)) inst.flags &= ~kNoSignedWrap;
  for (u32 index = 0; index < operand_count(inst.op); ++index) {
    operation.types[index] = function_.type_of(inst.args[index]);
    operation.operands[index] = use(inst.args[index]);
  }
  emit({.op = rare_opcode(operation),
        .d = inst.type == Type::Void ? discarded_ : define(id),
        .a = operation.operands[0],
        .b = operation.operands[1],
        .rare = &operation});
}

}  // namespace quern::run::interpreter
