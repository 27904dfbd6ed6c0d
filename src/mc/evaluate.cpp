// The arithmetic of assembly expressions. A sum of a symbol, a negated symbol and a constant is a Value; anything more
// is kept as a formula and worked out when its labels have addresses.
#include "mc/assembly.h"

namespace quern::mc {
namespace {

// As in GNU as, a true comparison is -1 and a shift is unsigned.
i64 calculate(Operator op, i64 left, i64 right) {
  const u64 a = left, b = right;
  switch (op) {
  case Operator::Add: return a + b;
  case Operator::Subtract: return a - b;
  case Operator::Multiply: return a * b;
  case Operator::Divide: return right == -1 ? wrapping_negate(left) : left / right;
  case Operator::Remainder: return right == -1 ? 0 : left % right;
  case Operator::ShiftLeft: return b < 64 ? a << b : 0;
  case Operator::ShiftRight: return b < 64 ? a >> b : 0;
  case Operator::And: return a & b;
  case Operator::Or: return a | b;
  case Operator::Xor: return a ^ b;
  case Operator::OrNot: return a | ~b;
  case Operator::Equal: return -(left == right);
  case Operator::NotEqual: return -(left != right);
  case Operator::Less: return -(left < right);
  case Operator::LessEqual: return -(left <= right);
  case Operator::Greater: return -(left > right);
  case Operator::GreaterEqual: return -(left >= right);
  case Operator::LogicalAnd: return left && right;
  case Operator::LogicalOr: return left || right;
  }
  QUERN_UNREACHABLE("unknown operator");
}

}  // namespace

inline std::optional<i64> Assembly::distance(SymbolId from, SymbolId to) const {
  if (!from || !to) return std::nullopt;
  if (from == to) return 0;
  const Symbol &first = symbols_[from.index], &second = symbols_[to.index];
  if (first.state != Symbol::State::Label || second.state != Symbol::State::Label || first.section != second.section) {
    return std::nullopt;
  }
  if (is_laid_out_) return address_of(second) - address_of(first);
  if (first.position.fragment != second.position.fragment) return std::nullopt;
  return i64{second.position.offset} - first.position.offset;
}

std::optional<Value> Assembly::combine(Operator op, const Value& left, const Value& right) {
  if (left.is_constant() && right.is_constant()) {
    if ((op != Operator::Divide && op != Operator::Remainder) || right.constant != 0) {
      return Value{calculate(op, left.constant, right.constant)};
    }
    error("division by zero");
    return Value{};
  }
  if (op >= Operator::Equal && op <= Operator::GreaterEqual) {
    const auto difference = combine(Operator::Subtract, left, right);
    if (difference && difference->is_constant()) return Value{calculate(op, difference->constant, 0)};
  }
  if (op != Operator::Add && op != Operator::Subtract) return std::nullopt;

  const bool adds = op == Operator::Add;
  SymbolId plus[] = {left.symbol, adds ? right.symbol : right.subtracted};
  SymbolId minus[] = {left.subtracted, adds ? right.subtracted : right.symbol};
  Value sum{.constant = calculate(op, left.constant, right.constant),
            .modifier = std::max(left.modifier, right.modifier),
            .is_weak = left.is_weak || right.is_weak};
  for (SymbolId& to : plus) {
    for (SymbolId& from : minus) {
      const auto known = sum.modifier == Modifier::None ? distance(from, to) : std::nullopt;
      if (!known) continue;
      sum.constant = wrapping_add(sum.constant, *known);
      to = from = {};
    }
  }
  if ((plus[0] && plus[1]) || (minus[0] && minus[1])) return std::nullopt;
  sum.symbol = plus[0] ? plus[0] : plus[1];
  sum.subtracted = minus[0] ? minus[0] : minus[1];
  return sum;
}

void Assembly::set_formula(SymbolId id, Operator op, const Value& left, const Value& right) {
  symbol(id).state = Symbol::State::Equated;
  symbol(id).value = formulas_.size();
  formulas_.push_back({.left = left, .right = right, .location = location, .op = op});
}

Value Assembly::apply(Operator op, const Value& left, const Value& right) {
  if (const auto result = combine(op, left, right)) return *result;
  if (left.modifier != Modifier::None || right.modifier != Modifier::None)
    error("only a constant can be added to a symbol with an @ suffix");
  const SymbolId id = make_internal();
  set_formula(id, op, left, right);
  return {.symbol = id};
}

SymbolId Assembly::as_symbol(const Value& value) {
  const SymbolId id = make_internal();
  set_formula(id, Operator::Add, value, {});
  return id;
}

// A formula that cannot be worked out stands for itself.
Value Assembly::evaluate_symbol(SymbolId id) {
  if (symbol(id).state != Symbol::State::Equated) return {.symbol = id};
  Formula& formula = formulas_[symbol(id).value];
  if (formula.epoch == epoch_) return formula.result;
  const ScopedValue here(location, formula.location);
  if (formula.is_in_progress || is_nested_too_deeply()) {
    if (formula.is_in_progress) {
      error("symbol '{}' is defined in terms of itself", symbol(id).name);
    } else {
      error("definitions of symbols are nested too deeply: the limit is {} MiB of stack",
            limits::kNestingBytes / limits::kMiB);
    }
    formula = {.location = location};
    return {};
  }
  const ScopedValue in_progress(formula.is_in_progress, true);
  const Value left = evaluate(formula.left);
  formula.result = combine(formula.op, left, evaluate(formula.right)).value_or(Value{.symbol = id});
  formula.result.is_weak |= symbol(id).is_weak_reference;
  formula.epoch = epoch_;
  return formula.result;
}

Value Assembly::evaluate(const Value& value) {
  if (value.is_constant()) return value;
  if (value.modifier == Modifier::None) {
    if (const auto known = distance(value.subtracted, value.symbol)) return {wrapping_add(value.constant, *known)};
  }
  Value sum = value.symbol ? evaluate_symbol(value.symbol) : Value{};
  sum.constant = wrapping_add(sum.constant, value.constant);
  if (value.modifier != Modifier::None) sum.modifier = value.modifier;
  return value.subtracted ? combine(Operator::Subtract, sum, evaluate_symbol(value.subtracted)).value_or(value) : sum;
}

}  // namespace quern::mc
