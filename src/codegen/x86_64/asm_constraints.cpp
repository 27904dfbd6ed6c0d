// Gives the operands of inline assembly their places. Fixed registers are handed out first, then those of small
// classes.
#include <charconv>

#include "base/format.h"
#include "codegen/x86_64/inline_asm.h"

namespace quern::codegen::x86_64 {
namespace {

using Kind = AsmPlace::Kind;
using ir::AsmOperand;

constexpr RegSet kByteRegs = reg_set(Reg::Rax, Reg::Rbx, Reg::Rcx, Reg::Rdx);
constexpr RegSet kLegacyRegs = 0xff & kGeneralRegs;

// The registers that one constraint letter allows. `next` is the letter after it.
RegSet letter_registers(char letter, char next, ir::Type type) {
  switch (letter) {
  case 'a': return bit(Reg::Rax);
  case 'b': return bit(Reg::Rbx);
  case 'c': return bit(Reg::Rcx);
  case 'd': return bit(Reg::Rdx);
  case 'S': return bit(Reg::Rsi);
  case 'D': return bit(Reg::Rdi);
  case 'A': return reg_set(Reg::Rax, Reg::Rdx);
  case 'Q': return kByteRegs;
  case 'R': return kLegacyRegs;
  case 'U': return kGeneralRegs & kCallerSavedRegs;
  case 'r':
  case 'q':
  case 'l':
  case 'g':
  case 'p': return kGeneralRegs;
  case 'x':
  case 'v': return kVectorRegs;
  case 'X': return is_word(type) ? kGeneralRegs : kVectorRegs;
  case 'Y': return next == 'z' ? bit(Reg::Xmm0) : next == 'k' ? 0 : kVectorRegs;
  default: return 0;
  }
}

std::optional<Condition> find_condition(std::string_view name) {
  using enum Condition;
  constexpr std::pair<std::string_view, Condition> kNames[] = {{"o", O}, {"b", B},   {"c", B},   {"ae", Ae}, {"e", E},
                                                               {"z", E}, {"be", Be}, {"a", A},   {"s", S},   {"p", P},
                                                               {"l", L}, {"ge", Ge}, {"le", Le}, {"g", G}};
  const bool is_negated = name.starts_with('n');
  for (const auto& [known, condition] : kNames) {
    if (name.substr(is_negated) == known) return is_negated ? negate(condition) : condition;
  }
  return {};
}

// For a general or vector register, in any width.
std::optional<Reg> find_register(std::string_view name) {
  constexpr std::string_view kStems[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  const auto number_in = [](std::string_view digits) {
    u32 number = ~0u;
    return std::from_chars(digits.begin(), digits.end(), number).ptr == digits.end() ? number : ~0u;
  };
  if (name.size() > 3 && name.substr(1, 2) == "mm" && name[0] >= 'x' && number_in(name.substr(3)) < 16)
    return xmm(number_in(name.substr(3)));
  if (name.size() > 1 && name[0] == 'r' && name[1] <= '9') {
    const u32 number = number_in(name.substr(1, name.find_first_of("bwd") - 1));
    return number >= 8 && number < 16 ? std::optional(gpr(number)) : std::nullopt;
  }
  for (u32 number = 0; number < 8; ++number) {
    const std::string stem(kStems[number]);
    const bool is_byte =
        number < 4 ? name == stem.substr(0, 1) + 'l' || name == stem.substr(0, 1) + 'h' : name == stem + 'l';
    if (is_byte || name == stem || name == 'e' + stem || name == 'r' + stem) return gpr(number);
  }
  return {};
}

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.starts_with('%') || name.starts_with('#'));
}

// State that generated code keeps nothing in across a statement.
bool is_harmless_clobber(std::string_view name) {
  constexpr std::string_view kNames[] = {"memory", "cc", "flags", "fpsr", "fpcr", "dirflag", "redzone", "st"};
  const auto is_numbered = [&](std::string_view stem) {
    return name.size() > stem.size() && name.starts_with(stem) &&
           name.find_first_not_of("0123456789)", stem.size()) == name.npos;
  };
  return std::find(std::begin(kNames), std::end(kNames), name) != std::end(kNames) || is_numbered("st(") ||
         is_numbered("mm") || is_numbered("k") || is_numbered("xmm") || is_numbered("ymm") || is_numbered("zmm");
}

class Planner {
 public:
  Planner(const Emitter& emitter, const ir::Inst& inst, RegSet reserved)
      : emitter_(emitter),
        statement_(*emitter.function->asms[inst.imm]),
        values_(emitter.function->list(inst)),
        reserved_(reserved) {}

  AsmPlan run();

 private:
  struct Request {
    RegSet allowed = 0;
    bool before = false;  // the register is in use when the statement starts
    bool after = false;   // and when it ends
    std::optional<u32> tied_to = {};
  };

  [[noreturn]] void fail(std::string message) const { throw CompileError{statement_.source, std::move(message)}; }
  void read_clobbers();
  void classify(u32 index);
  bool is_immediate(const AsmOperand& operand, ir::Value value) const;
  Reg take_register(const Request& request);

  const Emitter& emitter_;
  const ir::InlineAsm& statement_;
  std::span<const ir::Value> values_;
  RegSet reserved_;
  AsmPlan plan_;
  SmallVector<Request> requests_;
  RegSet taken_before_ = 0;
  RegSet taken_after_ = 0;
};

void Planner::read_clobbers() {
  for (const std::string_view clobber : statement_.clobbers) {
    const std::string_view name = without_prefix(clobber);
    if (const std::optional<Reg> reg = find_register(name)) {
      if (bit(*reg) & reserved_) fail(format("'{}' cannot be clobbered here, because the stack frame uses it", name));
      plan_.clobbered |= bit(*reg) & ~bit(Reg::Rsp);
    } else if (!is_harmless_clobber(name)) {
      fail(format("unknown register name '{}' in 'asm'", clobber));
    }
  }
  taken_before_ = taken_after_ = plan_.clobbered | reserved_;
}

bool Planner::is_immediate(const AsmOperand& operand, ir::Value value) const {
  const auto has_any = [&](std::string_view letters) {
    return operand.constraint.find_first_of(letters) != letters.npos;
  };
  if (operand.is_output() || !operand.register_name.empty()) return false;
  const ir::ConstraintKinds kinds = ir::classify_constraint(Arch::X86_64, operand.constraint);
  if (!value.is_constant()) {
    const bool is_absolute = emitter_.module.relocation_model == ir::RelocationModel::Static || !kinds.is_register;
    return symbol_address(*emitter_.function, value) && is_absolute && has_any("isegX");
  }
  if (!is_word(operand.type)) return kinds.is_immediate && !kinds.is_register;
  const i64 number = emitter_.function->integer_value(value);
  const u64 bits = zero_extend(operand.type, number);
  return has_any("inX") || (has_any("eg") && fits_i32(number)) || (has_any("Z") && bits <= UINT32_MAX) ||
         (has_any("I") && bits < 32) || (has_any("J") && bits < 64) || (has_any("K") && fits_i8(number)) ||
         (has_any("L") && (bits == 0xff || bits == 0xffff || bits == UINT32_MAX)) || (has_any("M") && bits < 4) ||
         (has_any("N") && bits < 256) || (has_any("O") && bits < 128);
}

void Planner::classify(u32 index) {
  const AsmOperand& operand = statement_.operands[index];
  const ir::Value value = values_[index];
  const std::string_view constraint = operand.constraint;
  AsmPlace& place = plan_.places[index];
  Request& request = requests_[index];
  if (operand.in_memory) {
    const bool is_direct = value.is_slot() || (value.is_global() && emitter_.is_direct(value.global()));
    place.kind = is_direct ? Kind::Direct : Kind::Indirect;
    // An output's address must last until the statement has written it.
    if (!is_direct) request = {kGeneralRegs, true, operand.is_output()};
    return;
  }
  if (constraint.starts_with("=@cc")) {
    const std::optional<Condition> condition = find_condition(constraint.substr(4));
    if (!condition || !is_word(operand.type)) fail(format("invalid flag output '{}' in 'asm'", constraint));
    place = {.kind = Kind::Flag, .condition = *condition};
    request = {kGeneralRegs, false, true};
    return;
  }
  if (is_immediate(operand, value)) return;
  place.kind = Kind::Register;
  request = {0, operand.is_input() || constraint.find('&') != constraint.npos, operand.is_output()};
  request.tied_to = tied_output(statement_, index);
  if (request.tied_to) {
    if (*request.tied_to >= index || !statement_.operands[*request.tied_to].is_output() ||
        statement_.operands[*request.tied_to].in_memory) {
      fail(format("the constraint '{}' does not name an output in a register", constraint));
    }
    requests_[*request.tied_to].before = true;
    return;
  }
  for (std::size_t at = 0; at < constraint.size(); ++at) {
    request.allowed |=
        letter_registers(constraint[at], at + 1 < constraint.size() ? constraint[at + 1] : '\0', operand.type);
    at += constraint[at] == 'Y';
  }
  const RegSet fitting = operand.type == ir::Type::F80 ? 0 : size_of(operand.type) > 8 ? kVectorRegs : ~RegSet{0};
  request.allowed &= fitting;
  if (!operand.register_name.empty() && request.allowed != 0) {
    const std::optional<Reg> reg = find_register(without_prefix(operand.register_name));
    if (!reg) fail(format("invalid register name '{}'", operand.register_name));
    request.allowed = bit(*reg) & fitting;
  }
  if (request.allowed != 0) return;
  if (constraint.find_first_of("tuf") == constraint.npos || !is_float(operand.type)) {
    fail(format("impossible constraint '{}' in 'asm'", constraint));
  }
  place.kind = Kind::X87;
}

Reg Planner::take_register(const Request& request) {
  const RegSet free = request.allowed & ~(request.before ? taken_before_ : 0) & ~(request.after ? taken_after_ : 0);
  if (free == 0) fail("'asm' operands need more registers than there are, or conflict with the clobbers");
  // Sharing a register between an input and an output is allowed, but hides a missing "&" only while it is avoided.
  const RegSet untouched = free & ~taken_before_ & ~taken_after_;
  const Reg reg = first_reg(untouched & kCallerSavedRegs ? untouched & kCallerSavedRegs : untouched ? untouched : free);
  if (request.before) taken_before_ |= bit(reg);
  if (request.after) taken_after_ |= bit(reg);
  plan_.used |= bit(reg);
  return reg;
}

AsmPlan Planner::run() {
  const u32 count = statement_.operands.size();
  plan_.places.resize(count);
  requests_.resize(count);
  read_clobbers();
  SmallVector<u32> order;
  for (u32 index = 0; index < count; ++index) {
    classify(index);
    if (requests_[index].allowed != 0) order.push_back(index);
  }
  const auto rank = [&](u32 index) {
    return std::pair(std::popcount(requests_[index].allowed), !(requests_[index].before && requests_[index].after));
  };
  std::stable_sort(order.begin(), order.end(), [&](u32 a, u32 b) { return rank(a) < rank(b); });
  for (const u32 index : order) {
    const Reg reg = plan_.places[index].reg = take_register(requests_[index]);
    if (statement_.operands[index].is_output() && !statement_.operands[index].in_memory) plan_.clobbered |= bit(reg);
  }
  for (u32 index = 0; index < count; ++index) {
    if (requests_[index].tied_to) plan_.places[index] = plan_.places[*requests_[index].tied_to];
  }
  if (!statement_.labels.empty()) {
    plan_.exit_reg = take_register({kGeneralRegs, false, true});
    plan_.clobbered |= bit(plan_.exit_reg);
  }
  plan_.used |= plan_.clobbered;
  return plan_;
}

}  // namespace

std::optional<u32> find_operand(const ir::InlineAsm& statement, std::string_view& text) {
  if (!text.starts_with('[')) {
    u32 number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc()) return {};
    text = {end, text.end()};
    return number;
  }
  const std::size_t close = text.find(']');
  if (close == text.npos) return {};
  const std::string_view name = text.substr(1, close - 1);
  text.remove_prefix(close + 1);
  for (u32 index = 0; index < statement.operands.size(); ++index) {
    if (statement.operands[index].name == name) return index;
  }
  const auto label = std::find(statement.labels.begin(), statement.labels.end(), name);
  if (label == statement.labels.end()) return {};
  return first_label_number(statement) + (label - statement.labels.begin());
}

u32 first_label_number(const ir::InlineAsm& statement) {
  const auto counts_twice = [](const AsmOperand& operand) { return operand.constraint.starts_with('+'); };
  return statement.operands.size() + std::count_if(statement.operands.begin(), statement.operands.end(), counts_twice);
}

std::optional<u32> tied_output(const ir::InlineAsm& statement, u32 index) {
  std::string_view constraint = statement.operands[index].constraint;
  const std::size_t start = constraint.find_first_of("0123456789[");
  if (start == constraint.npos || statement.operands[index].is_output()) return {};
  constraint.remove_prefix(start);
  return find_operand(statement, constraint).value_or(index);
}

std::optional<SymbolAddress> symbol_address(const ir::Function& function, ir::Value value) {
  u64 offset = 0;
  while (value.is_inst() && function[value.inst()].op == ir::Op::Add && function[value.inst()].args[1].is_constant()) {
    offset += function.integer_value(function[value.inst()].args[1]);
    value = function[value.inst()].args[0];
  }
  if (!value.is_global()) return {};
  return SymbolAddress{value.global(), static_cast<i64>(offset)};
}

AsmPlan plan_inline_asm(const Emitter& emitter, const ir::Inst& inst, RegSet reserved) {
  return Planner(emitter, inst, reserved).run();
}

}  // namespace quern::codegen::x86_64
