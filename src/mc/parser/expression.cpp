// Precedence climbing over the text of a statement. The arithmetic itself is in evaluate.cpp.
#include "mc/parser/expression.h"

#include "mc/x86_64/machine.h"
#include "mc/x86_64/registers.h"

namespace quern::mc {

i64 ExpressionParser::constant() {
  scanner_.peek();
  const char* start = scanner_.position();
  const Value value = assembly_.evaluate(expression());
  if (!value.is_constant()) throw SyntaxError{"the value of this expression must be known here", start};
  return value.constant;
}

i64 ExpressionParser::constant_in(i64 least, i64 most, std::string_view what) {
  const char* start = scanner_.position();
  const i64 value = constant();
  if (value < least || value > most) throw SyntaxError{format("{} must be from {} to {}", what, least, most), start};
  return value;
}

std::optional<u128> ExpressionParser::wide_literal() {
  if (!is_digit(scanner_.peek())) return std::nullopt;
  const std::string_view text = scanner_.word();
  if (scanner_.at_end() || scanner_.peek() == ',') return literal(text);
  scanner_.go_to(text.data());
  return std::nullopt;
}

ExpressionParser::Infix ExpressionParser::peek_operator() {
  const char first = scanner_.peek();
  if (first == '\0' || first == ',') return {};
  const char second = scanner_.at(1);
  switch (first) {
  case '+': return {kSum, Operator::Add};
  case '-': return {kSum, Operator::Subtract};
  case '*': return syntax == Syntax::Intel ? peek_intel_operator() : Infix{kProduct, Operator::Multiply};
  case '/': return {kProduct, Operator::Divide};
  case '%': return {kProduct, Operator::Remainder};
  case '^': return {kBitwise, Operator::Xor};
  case '&': return second == '&' ? Infix{kLogicalAnd, Operator::LogicalAnd, 2} : Infix{kBitwise, Operator::And};
  case '|': return second == '|' ? Infix{kLowest, Operator::LogicalOr, 2} : Infix{kBitwise, Operator::Or};
  case '!': return second == '=' ? Infix{kComparison, Operator::NotEqual, 2} : Infix{kBitwise, Operator::OrNot};
  case '=': return second == '=' ? Infix{kComparison, Operator::Equal, 2} : Infix{};
  case '<':
    if (second == '<') return {kProduct, Operator::ShiftLeft, 2};
    if (second == '>') return {kComparison, Operator::NotEqual, 2};
    return second == '=' ? Infix{kComparison, Operator::LessEqual, 2} : Infix{kComparison, Operator::Less};
  case '>':
    if (second == '>') return {kProduct, Operator::ShiftRight, 2};
    return second == '=' ? Infix{kComparison, Operator::GreaterEqual, 2} : Infix{kComparison, Operator::Greater};
  default: return syntax == Syntax::Intel && is_name_start(first) ? peek_intel_operator() : Infix{};
  }
}

ExpressionParser::Infix ExpressionParser::peek_intel_operator() {
  const char* start = scanner_.position();
  if (scanner_.accept('*')) {
    scanner_.accept('%');
    const bool scales_register = bool(x86_64::find_register(scanner_.word()));
    scanner_.go_to(start);
    return scales_register ? Infix{} : Infix{kProduct, Operator::Multiply};
  }
  constexpr std::pair<std::string_view, Infix> kWords[] = {
      {"shl", {kProduct, Operator::ShiftLeft, 3}}, {"shr", {kProduct, Operator::ShiftRight, 3}},
      {"mod", {kProduct, Operator::Remainder, 3}}, {"and", {kBitwise, Operator::And, 3}},
      {"or", {kBitwise, Operator::Or, 2}},         {"xor", {kBitwise, Operator::Xor, 3}},
  };
  for (const auto& [word, infix] : kWords) {
    if (equal_ignoring_case(scanner_.peek_word(), word)) return infix;
  }
  return {};
}

Value ExpressionParser::binary(Precedence least) {
  Value left = unary();
  for (Infix infix; (infix = peek_operator()).precedence >= least;) {
    scanner_.advance(infix.length);
    left = assembly_.apply(infix.op, left, binary(static_cast<Precedence>(infix.precedence + 1)));
  }
  return left;
}

[[gnu::always_inline]] inline Value ExpressionParser::primary() {
  const char first = scanner_.peek();
  if (is_digit(first)) return number_or_local_label();
  if (is_name_start(first) || first == '"') return named();
  if (scanner_.accept('\'')) {
    const u8 character = scanner_.character();
    if (scanner_.at(0) == '\'') scanner_.advance();
    return {character};
  }
  if (!scanner_.accept('(')) scanner_.fail_expecting("an expression");
  const Value value = expression();
  scanner_.expect(')');
  return value;
}

Value ExpressionParser::unary() {
  check_nesting(scanner_);
  const char first = scanner_.peek();
  if (first == '-' || first == '+' || first == '~' || first == '!') {
    scanner_.advance();
    const Value operand = unary();
    if (first == '+') return operand;
    if (first == '-' && operand.is_constant()) return {wrapping_negate(operand.constant)};
    if (first == '!') return assembly_.apply(Operator::And, assembly_.apply(Operator::Equal, operand, {}), {1});
    return assembly_.apply(Operator::Subtract, {first == '~' ? -1 : 0}, operand);
  }
  Value value = primary();
  if (scanner_.accept('@')) [[unlikely]] {
    const std::string_view name = scanner_.word();
    value.modifier = x86_64::find_modifier(name);
    if (value.modifier == Modifier::None || assembly_.machine.arch != Arch::X86_64)
      throw SyntaxError{format("unknown suffix '@{}'", name), name.data()};
  }
  return value;
}

Value ExpressionParser::named() {
  ++names_read;
  const bool is_quoted = scanner_.peek() == '"';
  const std::string_view name = scanner_.name();
  if (!is_quoted && (name == "." || (syntax == Syntax::Intel && name == "$")))
    return {.symbol = assembly_.make_label()};
  if (!is_quoted && syntax == Syntax::Intel && equal_ignoring_case(name, "not"))
    return assembly_.apply(Operator::Subtract, {-1}, unary());
  const Value value{.symbol = assembly_.intern(name, true)};
  if (assembly_.symbol(value.symbol).state != Symbol::State::Equated || scanner_.peek() == '@') return value;
  if (const auto formula = formulas_.find(value.symbol.index); formula != formulas_.end())
    return read_formula(formula->second);
  const Value known = assembly_.evaluate(value);
  return known.is_constant() ? known : value;
}

Value ExpressionParser::read_formula(std::string_view text) {
  constexpr u64 kMostBytes = 16 << 20;
  formula_bytes_read_ += text.size();
  if (formula_bytes_read_ > kMostBytes)
    scanner_.fail("symbols from .eqv stand for more than {} MiB of text", kMostBytes >> 20);
  const std::string_view rest(scanner_.position(), scanner_.end());
  scanner_.reset(text);
  const Value value = expression();
  scanner_.reset(rest);
  return value;
}

u128 ExpressionParser::literal(std::string_view text) {
  std::string_view digits = text;
  u32 base = 10;
  const char marker = text.size() > 2 && text[0] == '0' ? to_lower(text[1]) : '\0';
  if (syntax == Syntax::Intel && to_lower(text.back()) == 'h') {
    base = 16;
    digits.remove_suffix(1);
  } else if (marker == 'x' || marker == 'b') {
    base = marker == 'x' ? 16 : 2;
    digits.remove_prefix(2);
  } else if (text[0] == '0') {
    base = 8;
  }
  // The suffixes of C come along with constants from headers.
  while (digits.size() > 1 && (to_lower(digits.back()) == 'u' || to_lower(digits.back()) == 'l'))
    digits.remove_suffix(1);
  u128 value = 0;
  for (const char c : digits) {
    if (digit_value(c) >= base) throw SyntaxError{format("'{}' is not a number", text), text.data()};
    if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit_value(c), &value)) {
      throw SyntaxError{"the number does not fit in 128 bits", text.data()};
    }
  }
  return value;
}

Value ExpressionParser::number_or_local_label() {
  // Most numbers are short and decimal.
  constexpr u32 kSafeDigits = 18;
  i64 decimal = 0;
  u32 length = 0;
  for (; length < kSafeDigits && is_digit(scanner_.at(length)); ++length)
    decimal = decimal * 10 + (scanner_.at(length) - '0');
  if (!is_name_character(scanner_.at(length)) && (length == 1 || scanner_.at(0) != '0')) {
    scanner_.advance(length);
    return {decimal};
  }

  const std::string_view text = scanner_.word();
  if (text.size() == length + 1 && (text.back() == 'b' || text.back() == 'f')) {
    ++names_read;
    LocalLabel& label = local_label(text.substr(0, length));
    if (text.back() == 'b' && !label.previous)
      throw SyntaxError{format("local label '{}' is not defined", text), text.data()};
    if (text.back() == 'f' && !label.next) label.next = assembly_.make_internal(assembly_.arena().copy_string(text));
    return {.symbol = text.back() == 'b' ? label.previous : label.next};
  }
  const u128 value = literal(text);
  if (value >> 64) throw SyntaxError{"the number does not fit in 64 bits", text.data()};
  return {static_cast<i64>(value)};
}

ExpressionParser::LocalLabel& ExpressionParser::local_label(std::string_view digits) {
  while (digits.size() > 1 && digits[0] == '0') digits.remove_prefix(1);
  u32& index = local_label_numbers_.insert(digits, &assembly_.arena()).value;
  if (index == NameMap::kAbsent) {
    index = local_labels_.size();
    local_labels_.push_back({});
  }
  return local_labels_[index];
}

void ExpressionParser::define_local_label(std::string_view digits) {
  LocalLabel& label = local_label(digits);
  label.previous = label.next ? std::exchange(label.next, {}) : assembly_.make_internal(".Llocal");
  assembly_.define(label.previous);
}

}  // namespace quern::mc
