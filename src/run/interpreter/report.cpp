#include "run/interpreter/report.h"

#include <unistd.h>

#include <atomic>
#include <cstdio>

#include "base/file_line.h"
#include "base/format.h"
#include "base/printable.h"
#include "debug/records.h"
#include "object/demangle.h"
#include "run/interpreter/activation.h"
#include "run/interpreter/session.h"
#include "run/interpreter/translate.h"

namespace quern::run::interpreter {
namespace {

constexpr u32 kMaxShownFrames = 24;

struct SourcePlace {
  std::string_view file;
  u32 line = 0;
};

std::string text_of(SourcePlace place) { return format("{}:{}", printable(place.file), place.line); }
std::string bytes(u64 count) { return format("{} byte{}", count, count == 1 ? "" : "s"); }

std::string text_of(Access access, u64 size) {
  return format("{} of {}", access == Access::Read ? "read" : "write", bytes(size));
}

SourcePlace place_in(const ir::Module& module, u64 file, u64 line) {
  if (!module.debug || file >= module.debug->files.size()) return {};
  return {module.debug->files[file], static_cast<u32>(line)};
}

// A variable or a function, as the debug records have it.
struct Declared {
  std::string_view name;
  SourcePlace place;

  Declared(const ir::Module& module, u32 entry) {
    if (!module.debug || entry == 0) return;
    u64 file = 0, line = 0;
    for (const debug::Attribute& attribute : (*module.debug)[debug::EntryId(entry)].attributes()) {
      if (attribute.key == debug::Key::Name && attribute.kind == debug::Attribute::Kind::Text) name = attribute.text();
      if (attribute.key == debug::Key::File) file = attribute.number;
      if (attribute.key == debug::Key::Line) line = attribute.number;
    }
    place = place_in(module, file, line);
  }

  std::string where() const { return place.line ? ", declared at " + text_of(place) : ""; }
};

// An operation, and what it was translated from.
class Origin {
 public:
  explicit Origin(const Code* pc) : pc_(pc), routine_(Session::instance().routine_of(pc)) {}

  explicit operator bool() const { return routine_ != nullptr; }
  const Routine& routine() const { return *routine_; }
  const ir::Function& function() const { return *routine_->function; }
  const ir::Inst& inst() const { return function()[routine_->origins[pc_ - routine_->code.data()]]; }
  std::string function_name() const { return printable(object::demangle((*routine_->module)[function().global].name)); }

  SourcePlace place() const { return routine_ ? place_of(inst().location) : SourcePlace(); }

  // One line for each function that is under way here, those inlined and a native callee included.
  void append_frames(std::string& out) const {
    if (!routine_) return;
    if (pc_->is_call() && pc_->site->fixed_target && !Session::instance().routine_at(pc_->site->fixed_target)) {
      append_format(out, "    in {}\n", printable(object::demangle(pc_->site->name)));
    }
    ir::LocationIndex location = inst().location;
    for (; location != 0 && function().locations[location].inlined_at != 0;
         location = function().locations[location].inlined_at) {
      append_format(out, "    in {} at {}\n", inlined_name(function().locations[location]),
                    text_of(place_of(location)));
    }
    const SourcePlace place = place_of(location);
    append_format(out, "    in {}{}\n", function_name(), place.line ? " at " + text_of(place) : "");
  }

 private:
  SourcePlace place_of(ir::LocationIndex index) const {
    if (function().locations.size() <= ir::kOpeningLocation) return {};
    const ir::Location& location = function().locations[index ? index : ir::kOpeningLocation];
    return place_in(*routine_->module, location.file, location.line);
  }

  std::string inlined_name(const ir::Location& location) const {
    const ir::Module& module = *routine_->module;
    debug::EntryId scope(location.scope);
    while (module.debug && scope && (*module.debug)[scope].tag != debug::Tag::Function)
      scope = (*module.debug)[scope].parent;
    const std::string_view name = Declared(module, scope ? scope.index : 0).name;
    return name.empty() ? "an inlined function" : printable(name);
  }

  const Code* pc_;
  const Routine* routine_;
};

std::string source_line(SourcePlace place) {
  const std::string text = read_line_of_file(std::string(place.file).c_str(), place.line);
  constexpr u32 kLongestShown = 200;
  return text.empty() || text.size() > kLongestShown ? "" : format("{:5} | {}\n", place.line, printable(text));
}

const Frame* top_frame() {
  const Frame* top = nullptr;
  for_each_frame([&](const Frame& frame) {
    top = &frame;
    return false;
  });
  return top;
}

[[noreturn]] void stop(std::string_view message, std::string_view notes) {
  // Of several threads, the first one speaks.
  static constinit std::atomic_flag is_stopping;
  while (is_stopping.test_and_set()) pause();

  const SourcePlace place = Origin(top_frame() ? top_frame()->pc : nullptr).place();
  std::string out = format("{}: error: {}\n", place.line ? text_of(place) : "quern", message);
  if (place.line) out += source_line(place);
  u64 depth = 0;
  for_each_frame([&](const Frame& frame) {
    if (depth++ < kMaxShownFrames) Origin(frame.pc).append_frames(out);
    return true;
  });
  if (depth > kMaxShownFrames) append_format(out, "    and {} more calls\n", depth - kMaxShownFrames);
  out += notes;

  // What the program has printed comes first, unless another thread is in the middle of printing.
  if (ftrylockfile(stdout) == 0) fflush_unlocked(stdout);
  if (ftrylockfile(stderr) == 0) fflush_unlocked(stderr);
  for (std::string_view rest = out; !rest.empty();) {
    const ssize_t written = write(STDERR_FILENO, rest.data(), rest.size());
    if (written <= 0) break;
    rest.remove_prefix(written);
  }
  _exit(kFaultStatus);
}

// What an object is, and the notes on its life.
struct Description {
  Extent extent = {};
  std::string name = {};
  std::string history = {};
  std::string_view misuse = {};  // what it is to use it, if it is dead
};

std::string trace_note(std::string_view event, const void* recorded) {
  const auto* const trace = static_cast<const Trace*>(recorded);
  if (!trace || !trace->calls[0]) return format("note: it was {} by native code\n", event);
  std::string note = format("note: it was {} here\n", event);
  for (const Code* const call : trace->calls) Origin(call).append_frames(note);
  return note;
}

std::string operation_note(std::string_view event, const void* operation) {
  if (!operation) return {};
  std::string note = format("note: {}\n", event);
  Origin(static_cast<const Code*>(operation)).append_frames(note);
  return note;
}

std::string slot_name(const Origin& origin, u32 slot, std::string_view size) {
  const Declared variable(*origin.routine().module, slot == kNoSlot ? 0 : origin.function().slots[slot].variable);
  if (variable.name.empty()) {
    return format("{}{} in {}", slot == kNoSlot ? "a parameter" : "an unnamed local object", size,
                  origin.function_name());
  }
  return format("the local variable '{}'{} in {}{}", printable(variable.name), size, origin.function_name(),
                variable.where());
}

Description describe(const Object& object) {
  const std::string size = " of " + bytes(object.size);
  if (object.kind == Object::Kind::Heap) {
    return {object, "a heap block" + size,
            (object.is_live ? "" : trace_note("freed", object.freed)) + trace_note("allocated", object.made),
            object.is_live ? "" : "use after free"};
  }
  const auto* const made = static_cast<const Code*>(object.made);
  Description description{object};
  if (!object.is_live) {
    const bool has_returned = !object.freed || static_cast<const Code*>(object.freed)->op != Opcode::Rare;
    description.misuse = has_returned ? "use after return" : "use after scope";
    description.history =
        operation_note(has_returned ? "its function returned here" : "its scope ended here", object.freed);
  }
  if (object.kind == Object::Kind::Slot) {
    description.name = slot_name(Origin(made), made->a, size);
  } else {
    description.name = object.kind == Object::Kind::Dynamic ? "a stack block" + size : "the arguments of a call";
    description.history += operation_note("it was made here", made);
  }
  return description;
}

Description describe(const StaticVariable& variable) {
  const ir::Module& module = Session::instance().module_of(variable.global.unit);
  const ir::Global& global = module[variable.global.id];
  u32 entry = module.debug ? module.debug->size() - 1 : 0;
  while (entry != 0 && (*module.debug)[debug::EntryId(entry)].symbol != variable.global.id.index) --entry;
  const Declared declared(module, entry);
  const std::string name =
      printable(declared.name.empty() ? object::demangle(global.name) : std::string(declared.name));
  if (entry == 0 && global.linkage == ir::Linkage::Private) {
    return {variable,
            format("{} of {}", global.string_char_size ? "a string literal" : "a constant", bytes(variable.size))};
  }
  return {variable,
          format("the {} variable '{}' of {}{}", global.kind == ir::GlobalKind::ThreadLocal ? "thread-local" : "global",
                 name, bytes(variable.size), declared.where())};
}

// The object whose cell or padding holds the address; one with no name if there is none.
Description describe(u64 address) {
  if (const Object* const object = in_arena(address) ? object_at(address) : nullptr) return describe(*object);
  if (const StaticVariable* const variable = variable_near(address)) return describe(*variable);
  return {};
}

std::string notes_on(std::string_view subject, u64 address, const Description& object) {
  if (object.name.empty()) return format("note: {} {:#x} is in no object\n", subject, address);
  const auto [start, size] = object.extent;
  const std::string relation = address < start           ? bytes(start - address) + " before"
                               : address == start + size ? "just past the end of"
                               : address > start + size  ? bytes(address - start - size) + " past the end of"
                               : address == start        ? "at the start of"
                                                         : bytes(address - start) + " into";
  return format("note: {} is {} {}\n{}", subject, relation, object.name, object.history);
}

[[noreturn]] void stop_at_access(const Description& object, u64 address, u64 size, Access access) {
  const std::string what = text_of(access, size);
  stop(object.misuse.empty() ? "out-of-bounds " + what : format("{}: {}", object.misuse, what),
       notes_on("the address", address, object));
}

// Looks back from the operands of an instruction for a local in a register that has never been set.
std::optional<u32> find_unset_local(const Origin& origin, Frame& frame) {
  constexpr u32 kMaxVisited = 64;
  const ir::Function& function = origin.function();
  SmallVector<const ir::Inst*> found{&origin.inst()};
  for (u32 index = 0; index < found.size() && index < kMaxVisited; ++index) {
    const ir::Inst& inst = *found[index];
    const Reg local =
        inst.op == ir::Op::Load && inst.args[0].is_slot() ? origin.routine().locals[inst.args[0].index()] : 0;
    if (local && frame[local].undefined) return inst.args[0].index();
    if (index != 0 && !has_trait(inst.op, ir::kPure | ir::kHasList)) continue;
    function.for_each_operand(inst, [&](ir::Value value) {
      if (value.is_inst()) found.push_back(&function[value.inst()]);
    });
  }
  return {};
}

// Values do not carry their origins, so this tells what can still be seen of them.
std::string notes_on_uninitialized(const Activation& activation) {
  std::string notes;
  for (Frame* frame = activation.top; frame->routine; frame = frame->caller) {
    const Origin origin(frame->pc);
    const std::optional<u32> slot = origin ? find_unset_local(origin, *frame) : std::nullopt;
    if (!slot) break;
    notes = format("note: the value comes from {}\n", slot_name(origin, *slot, ""));
    const ir::Module& module = *frame->routine->module;
    const debug::EntryId entry(origin.function().slots[*slot].variable);
    if (module.debug && (*module.debug)[entry].tag == debug::Tag::Parameter) continue;
    const Reg local = frame->routine->locals[*slot];
    const Origin read(activation.last_uninitialized_read);
    const bool was_loaded = read && &read.routine() == frame->routine && activation.last_uninitialized_read->d == local;
    if (!was_loaded && (*frame)[local].value == kUninitializedPattern) return notes;
    break;
  }
  if (const u64 address = activation.last_uninitialized) {
    notes += notes_on("the latest uninitialized memory that was read", address, describe(address));
  }
  return notes;
}

bool checks_values() { return top_frame() && top_frame()->routine->checks_values; }

void report_signal(int number, siginfo_t* info, void*) {
  // One that was sent, or that arose in native code alone, is not for the interpreter to explain.
  if (info->si_code <= 0 || !top_frame()) {
    std::signal(number, SIG_DFL);
    std::raise(number);
    return;
  }
  constexpr u64 kNullRange = 64 << 10;
  const auto address = reinterpret_cast<u64>(info->si_addr);
  if (info->si_code == SI_KERNEL) stop("invalid access through a wild pointer", {});
  if (address < kNullRange) stop(format("null dereference: access to address {:#x}", address), {});
  const Description object = describe(address);
  stop(object.name.empty() ? "invalid access to memory" : "write to read-only memory",
       notes_on("the address", address, object));
}

}  // namespace

void report(std::string_view message) { stop(message, {}); }

void report_bad_access(u64 pointer, u64 address, u64 size, Access access) {
  stop_at_access(describe(pointer), address, size, access);
}

void report_bad_thread_local_access(const StaticVariable& variable, u64 address, u64 size, Access access) {
  stop_at_access(describe(variable), std::max(address, variable.start + variable.size), size, access);
}

void report_null_access(u64 address, u64 size, Access access) {
  report(format("null dereference: {} at address {:#x}", text_of(access, size), address));
}

void report_bad_free(u64 address) {
  const Description object = describe(address);
  const bool is_repeated = in_arena(address) && object_at(address) && object_at(address)->kind == Object::Kind::Heap &&
                           object.extent.start == address;
  stop(is_repeated ? "double free" : "invalid free: the pointer is not one that an allocation gave",
       notes_on("the address", address, object));
}

void report_stack_overflow() { report("stack overflow"); }

void report_overflow(ir::Op op, u32 width, i128 a, i128 b) {
  const std::string_view sign = op == ir::Op::Add    ? "+"
                                : op == ir::Op::Sub  ? "-"
                                : op == ir::Op::Mul  ? "*"
                                : op == ir::Op::Shl  ? "<<"
                                : op == ir::Op::SDiv ? "/"
                                                     : "%";
  report(format("signed overflow: {} {} {} does not fit in {} bits", to_decimal(a, true), sign, to_decimal(b, true),
                width));
}

void report_division_by_zero() { report("division by zero"); }

void report_assembly(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\n"), text.size()));
  report(format("the interpreter cannot execute inline assembly: \"{}\"", printable(text.substr(0, text.find('\n')))));
}

void report_uninitialized(UninitializedUse use) {
  constexpr std::string_view kMessages[] = {"branch on an uninitialized value",
                                            "access through an uninitialized pointer or index",
                                            "use of an uninitialized size", "call through an uninitialized pointer",
                                            "an uninitialized value is passed to a library function that needs it"};
  if (!checks_values()) return;
  stop(kMessages[static_cast<u8>(use)], notes_on_uninitialized(*current_activation()));
}

void report_shift(u32 width, i64 count) {
  if (checks_values()) report(format("oversized shift: a value of {} bits is shifted by {}", width, count));
}

void report_faults() {
  struct sigaction action {};
  action.sa_sigaction = report_signal;
  action.sa_flags = SA_SIGINFO | SA_NODEFER | SA_RESETHAND;
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace quern::run::interpreter
