// Gives the operands of inline assembly their places. Fixed registers are handed out first, then those of small
// classes.
#include <charconv>

#include "base/format.h"
#include "base/parse_number.h"
#include "codegen/inline_asm.h"

namespace quern::codegen {
namespace {

using Kind = AsmPlace::Kind;
using ir::AsmOperand;

constexpr int kSmallClassSize = 8;

std::string_view without_prefix(std::string_view name) {
  return name.substr(name.starts_with('%') || name.starts_with('#'));
}

// A value as another plus a constant.
std::pair<ir::Value, i64> split_address(const ir::Function& function, ir::Value value) {
  u64 offset = 0;
  while (value.is_inst() && function[value.inst()].op == ir::Op::Add && function[value.inst()].args[1].is_constant()) {
    offset += function.integer_value(function[value.inst()].args[1]);
    value = function[value.inst()].args[0];
  }
  return {value, static_cast<i64>(offset)};
}

class Planner {
 public:
  Planner(const Emitter& emitter, const ir::Inst& inst, RegSet reserved)
      : emitter_(emitter),
        machine_(emitter.machine),
        dialect_(emitter.asm_dialect()),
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
  void place_in_memory(u32 index);
  bool is_immediate(const AsmOperand& operand, ir::Value value) const;
  Register take_register(const Request& request);

  const Emitter& emitter_;
  const Machine& machine_;
  const AsmDialect& dialect_;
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
    if (const std::optional<Register> reg = dialect_.find_register(name)) {
      if (bit(*reg) & reserved_) fail(format("'{}' cannot be clobbered here, because the stack frame uses it", name));
      plan_.clobbered |= bit(*reg) & ~bit(machine_.stack_pointer);
    } else if (!dialect_.is_harmless_clobber(name)) {
      fail(format("unknown register name '{}' in 'asm'", clobber));
    }
  }
  plan_.demanded = plan_.clobbered;
  taken_before_ = taken_after_ = plan_.clobbered | reserved_;
}

bool Planner::is_immediate(const AsmOperand& operand, ir::Value value) const {
  if (operand.is_output() || !operand.register_name.empty()) return false;
  const ir::ConstraintKinds kinds = ir::classify_constraint(emitter_.module.arch, operand.constraint);
  if (!value.is_constant()) {
    const bool is_absolute = emitter_.module.relocation_model == ir::RelocationModel::Static || !kinds.is_register;
    return symbol_address(*emitter_.function, value) && is_absolute && dialect_.accepts_symbol(operand.constraint);
  }
  if (!is_word(operand.type)) return kinds.is_immediate && !kinds.is_register;
  return dialect_.accepts_number(operand.constraint, operand.type, emitter_.function->integer_value(value));
}

// Operands may outnumber the registers, so where addresses have displacements, those in one object take one at most.
void Planner::place_in_memory(u32 index) {
  AsmPlace& place = plan_.places[index];
  // An output's address must last until the statement has written it.
  const bool is_output = statement_.operands[index].is_output();
  const auto [base, offset] = split_address(*emitter_.function, values_[index]);
  if (dialect_.has_direct_addresses() && Emitter::fits_relocation(offset)) {
    if (base.is_slot() || (base.is_global() && emitter_.is_direct(base.global()))) {
      place = {.kind = Kind::Direct, .offset = static_cast<i32>(offset), .base = base};
      return;
    }
    for (u32 other = 0; other < index; ++other) {
      const auto [other_base, other_offset] = split_address(*emitter_.function, values_[other]);
      if (plan_.places[other].kind != Kind::Indirect || other_base != base || !Emitter::fits_relocation(other_offset))
        continue;
      place = {.kind = Kind::Beside, .neighbour = other, .offset = static_cast<i32>(offset - other_offset)};
      requests_[other].after |= is_output;
      return;
    }
  }
  place.kind = Kind::Indirect;
  requests_[index] = {machine_.general, true, is_output};
}

void Planner::classify(u32 index) {
  const AsmOperand& operand = statement_.operands[index];
  const ir::Value value = values_[index];
  const std::string_view constraint = operand.constraint;
  AsmPlace& place = plan_.places[index];
  Request& request = requests_[index];
  if (operand.in_memory) return place_in_memory(index);
  if (constraint.starts_with("=@cc")) {
    const std::optional<u8> condition = dialect_.find_condition(constraint.substr(4));
    if (!condition || !is_word(operand.type)) fail(format("invalid flag output '{}' in 'asm'", constraint));
    place = {.kind = Kind::Flag, .condition = *condition};
    request = {machine_.general, false, true};
    return;
  }
  if (is_immediate(operand, value)) return;
  place.kind = Kind::Register;
  request = {0, operand.is_input() || constraint.find('&') != constraint.npos, operand.is_output()};
  const RegSet fitting = operand.type == ir::Type::F80 ? 0 : size_of(operand.type) > 8 ? machine_.vector : ~RegSet{0};
  const bool fits_stack = is_float(operand.type) && operand.type != ir::Type::F128;
  request.tied_to = tied_output(statement_, index);
  if (request.tied_to) {
    if (*request.tied_to >= index || !statement_.operands[*request.tied_to].is_output() ||
        statement_.operands[*request.tied_to].in_memory) {
      fail(format("the constraint '{}' does not name an output in a register", constraint));
    }
    Request& output = requests_[*request.tied_to];
    output.before = true;
    output.allowed &= fitting;
    if (plan_.places[*request.tied_to].kind == Kind::Stacked ? !fits_stack : output.allowed == 0)
      fail(format("the input does not fit the register of the output that '{}' names", constraint));
    return;
  }
  request.allowed = dialect_.registers_for(constraint, operand.type) & fitting;
  if (!operand.register_name.empty() && request.allowed != 0) {
    const std::optional<Register> reg = dialect_.find_register(without_prefix(operand.register_name));
    if (!reg) fail(format("invalid register name '{}'", operand.register_name));
    request.allowed = bit(*reg) & fitting;
  }
  if (request.allowed != 0) return;
  if (!dialect_.asks_for_register_stack(constraint) || !fits_stack) {
    fail(format("impossible constraint '{}' in 'asm'", constraint));
  }
  place.kind = Kind::Stacked;
}

Register Planner::take_register(const Request& request) {
  const RegSet free = request.allowed & ~(request.before ? taken_before_ : 0) & ~(request.after ? taken_after_ : 0);
  if (free == 0) fail("'asm' operands need more registers than there are, or conflict with the clobbers");
  // Sharing a register between an input and an output is allowed, but hides a missing "&" only while it is avoided.
  const RegSet untouched = free & ~taken_before_ & ~taken_after_;
  const Register reg = first_reg(untouched & machine_.caller_saved() ? untouched & machine_.caller_saved()
                                 : untouched                         ? untouched
                                                                     : free);
  if (request.before) taken_before_ |= bit(reg);
  if (request.after) taken_after_ |= bit(reg);
  plan_.used |= bit(reg);
  if (std::popcount(request.allowed) <= kSmallClassSize) plan_.demanded |= bit(reg);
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
    const Register reg = plan_.places[index].reg = take_register(requests_[index]);
    if (statement_.operands[index].is_output() && !statement_.operands[index].in_memory) plan_.clobbered |= bit(reg);
  }
  for (u32 index = 0; index < count; ++index) {
    if (requests_[index].tied_to) plan_.places[index] = plan_.places[*requests_[index].tied_to];
  }
  if (!statement_.labels.empty()) {
    plan_.exit_reg = take_register({machine_.general, false, true});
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

u32 register_number(std::string_view digits) {
  u32 number = ~0u;
  return parse_number(digits, number) ? number : ~0u;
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
  const auto [base, offset] = split_address(function, value);
  if (!base.is_global()) return {};
  return SymbolAddress{base.global(), offset};
}

AsmPlan plan_inline_asm(const Emitter& emitter, const ir::Inst& inst, RegSet reserved) {
  return Planner(emitter, inst, reserved).run();
}

}  // namespace quern::codegen
