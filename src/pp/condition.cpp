// The constant expressions of #if (C23 6.10.2), in which every integer is intmax_t or uintmax_t.
#include <limits>

#include "base/stack.h"
#include "diag/pp_diags.h"
#include "pp/core.h"

namespace quern {

namespace {

struct Value {
  u64 bits = 0;
  bool is_unsigned = false;

  i64 as_signed() const { return static_cast<i64>(bits); }
  bool is_negative() const { return !is_unsigned && as_signed() < 0; }
};

enum Precedence : u8 { kNotBinary, kComma, kConditional };

u8 precedence_of(TokenKind kind) {
  switch (kind) {
  case TokenKind::Comma: return kComma;
  case TokenKind::Question: return kConditional;
  case TokenKind::PipePipe: return 3;
  case TokenKind::AmpAmp: return 4;
  case TokenKind::Pipe: return 5;
  case TokenKind::Caret: return 6;
  case TokenKind::Amp: return 7;
  case TokenKind::EqualEqual:
  case TokenKind::ExclaimEqual: return 8;
  case TokenKind::Less:
  case TokenKind::LessEqual:
  case TokenKind::Greater:
  case TokenKind::GreaterEqual: return 9;
  case TokenKind::LessLess:
  case TokenKind::GreaterGreater: return 10;
  case TokenKind::Plus:
  case TokenKind::Minus: return 11;
  case TokenKind::Star:
  case TokenKind::Slash:
  case TokenKind::Percent: return 12;
  default: return kNotBinary;
  }
}

}  // namespace

class ConditionEvaluator {
 public:
  explicit ConditionEvaluator(PreprocessorCore& core) : core_(core) {}

  std::optional<i64> evaluate(TokenKind terminator, Name** guard) {
    advance();
    const bool starts_with_not = token_.is(TokenKind::Exclaim);
    const Value value = parse_binary(kComma);
    if (!token_.is(terminator)) {
      const bool is_operand = token_.kind <= TokenKind::CharLiteral || token_.is(TokenKind::LParen);
      fail(is_operand ? Diag::MissingBinaryOperator : Diag::InvalidInCondition);
    }
    if (has_failed_) return std::nullopt;
    // The three reads are of `!`, `defined` and the end of the line.
    if (guard && starts_with_not && read_count_ == 3 && !saw_macro_) *guard = tested_name_;
    return value.as_signed();
  }

 private:
  void advance() {
    if (has_failed_) return;
    ++read_count_;
    core_.next_unexpanded(token_);
    if (!token_.is_word() || !token_.name->macro) return;
    saw_macro_ = true;
    core_.expand_from(token_);
  }

  // Reports the first error only, and makes the parser wind down.
  Value fail(const DiagInfo& diag) {
    const bool is_end = token_.is(TokenKind::EndOfLine) || token_.is(TokenKind::EndOfList);
    if (!has_failed_) core_.diags_.report(token_.loc, diag, is_end ? "end of line" : token_.spelling());
    return give_up();
  }
  Value give_up() {
    has_failed_ = true;
    token_.kind = TokenKind::EndOfList;
    return {};
  }

  Value parse_binary(u8 least_precedence);
  Value parse_conditional(Value condition);
  Value parse_unary();
  Value parse_primary();
  Value parse_defined();
  Value number_value();
  Value apply(const Token& operation, Value left, Value right);
  Value shift(const Token& operation, Value left, Value right);
  Value checked(const Token& operation, i128 exact, bool is_unsigned);

  PreprocessorCore& core_;
  Token token_;
  Name* tested_name_ = nullptr;
  u32 read_count_ = 0;
  bool is_evaluated_ = true;  // False in an operand that &&, || or ?: passes over.
  bool has_failed_ = false;
  bool saw_macro_ = false;
};

Value ConditionEvaluator::parse_binary(u8 least_precedence) {
  Value left = parse_unary();
  for (u8 precedence; (precedence = precedence_of(token_.kind)) >= least_precedence;) {
    const Token operation = token_;
    advance();
    if (operation.is(TokenKind::Question)) {
      left = parse_conditional(left);
      continue;
    }
    const bool is_decided = left.bits ? operation.is(TokenKind::PipePipe) : operation.is(TokenKind::AmpAmp);
    const ScopedValue evaluated(is_evaluated_, is_evaluated_ && !is_decided);
    const Value right = parse_binary(precedence + 1);
    left = has_failed_ ? Value() : apply(operation, left, right);
  }
  return left;
}

Value ConditionEvaluator::parse_conditional(Value condition) {
  const ScopedValue evaluated(is_evaluated_, is_evaluated_);
  const bool was_evaluated = is_evaluated_;
  is_evaluated_ = was_evaluated && condition.bits;
  const Value if_true = parse_binary(kComma);
  if (!token_.is(TokenKind::Colon)) return fail(Diag::ExpectedColonInCondition);
  advance();
  is_evaluated_ = was_evaluated && !condition.bits;
  const Value if_false = parse_binary(kConditional);
  return {condition.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
}

Value ConditionEvaluator::parse_unary() {
  if (is_nested_too_deeply())
    core_.diags_.fatal(token_.loc, Diag::ConditionTooDeep, limits::kNestingBytes / limits::kMiB);
  const Token operation = token_;
  if (!operation.is(TokenKind::Exclaim) && !operation.is(TokenKind::Minus) && !operation.is(TokenKind::Plus) &&
      !operation.is(TokenKind::Tilde)) {
    const Value value = parse_primary();
    advance();
    return value;
  }
  advance();
  const Value value = parse_unary();
  if (operation.is(TokenKind::Exclaim)) return {!value.bits};
  if (operation.is(TokenKind::Tilde)) return {~value.bits, value.is_unsigned};
  return apply(operation, {}, value);
}

// Stops at the last token of the operand.
Value ConditionEvaluator::parse_primary() {
  switch (token_.kind) {
  case TokenKind::Number: return number_value();
  case TokenKind::CharLiteral: {
    const CharLiteral literal = core_.literals_.character(token_);
    if (literal.encoding == LiteralEncoding::Wide && !core_.target_.wchar_is_signed)
      return {static_cast<u32>(literal.value), true};
    const bool is_unsigned =
        literal.encoding == LiteralEncoding::Wide
            ? core_.language_.short_wchar
            : literal.encoding > LiteralEncoding::Utf8 || (!core_.language_.char_is_signed && !literal.is_multichar);
    return {static_cast<u64>(literal.value), is_unsigned};
  }
  case TokenKind::LParen: {
    advance();
    const Value value = parse_binary(kComma);
    return token_.is(TokenKind::RParen) ? value : fail(Diag::ExpectedParenthesisInCondition);
  }
  case TokenKind::KwTrue: return {1};
  case TokenKind::KwFalse: return {0};
  case TokenKind::EndOfLine:
  case TokenKind::RParen: return fail(Diag::ExpectedValueInCondition);
  default: break;
  }
  if (!token_.is_word())
    return fail(precedence_of(token_.kind) ? Diag::ExpectedValueInCondition : Diag::InvalidInCondition);
  if (token_.name == core_.defined_name_) return parse_defined();
  if (is_evaluated_) core_.diags_.report(token_.loc, Diag::UndefinedInCondition, token_.name);
  return {};
}

Value ConditionEvaluator::parse_defined() {
  core_.next_unexpanded(token_);
  const bool has_parenthesis = token_.is(TokenKind::LParen);
  if (has_parenthesis) core_.next_unexpanded(token_);
  if (!token_.is_word()) return fail(Diag::DefinedWithoutName);
  tested_name_ = token_.name;
  if (has_parenthesis) core_.next_unexpanded(token_);
  if (has_parenthesis && !token_.is(TokenKind::RParen)) return fail(Diag::ExpectedParenthesisInCondition);
  return {is_defined(tested_name_)};
}

Value ConditionEvaluator::number_value() {
  const NumberLiteral literal = core_.literals_.number(token_);
  if (!literal.is_valid) return give_up();
  if (literal.is_floating || literal.is_imaginary || !literal.user_suffix.empty())
    return fail(Diag::NotIntegerInCondition);
  const bool is_huge = literal.value > u64{std::numeric_limits<i64>::max()};
  if (is_huge && !literal.is_unsigned && literal.radix == 10) core_.diags_.report(token_.loc, Diag::HugeInCondition);
  return {literal.value, literal.is_unsigned || is_huge};
}

Value ConditionEvaluator::checked(const Token& operation, i128 exact, bool is_unsigned) {
  if (!is_unsigned && is_evaluated_ && exact != static_cast<i64>(exact)) {
    core_.diags_.report(operation.loc, Diag::OverflowInCondition);
  }
  return {static_cast<u64>(exact), is_unsigned};
}

// As in gcc, a negative count shifts the other way.
Value ConditionEvaluator::shift(const Token& operation, Value left, Value right) {
  const u64 count = std::min<u64>(right.is_negative() ? -right.bits : right.bits, 64);
  const i128 value = left.is_unsigned ? i128{left.bits} : i128{left.as_signed()};
  const bool is_left = operation.is(TokenKind::LessLess) != right.is_negative();
  return checked(operation, is_left ? value << count : value >> count, left.is_unsigned);
}

Value ConditionEvaluator::apply(const Token& operation, Value left, Value right) {
  const bool is_unsigned = left.is_unsigned || right.is_unsigned;
  const i128 a = is_unsigned ? i128{left.bits} : i128{left.as_signed()};
  const i128 b = is_unsigned ? i128{right.bits} : i128{right.as_signed()};
  switch (operation.kind) {
  case TokenKind::Comma: return right;
  case TokenKind::PipePipe: return {a || b};
  case TokenKind::AmpAmp: return {a && b};
  case TokenKind::Pipe: return {left.bits | right.bits, is_unsigned};
  case TokenKind::Caret: return {left.bits ^ right.bits, is_unsigned};
  case TokenKind::Amp: return {left.bits & right.bits, is_unsigned};
  case TokenKind::EqualEqual: return {a == b};
  case TokenKind::ExclaimEqual: return {a != b};
  case TokenKind::Less: return {a < b};
  case TokenKind::LessEqual: return {a <= b};
  case TokenKind::Greater: return {a > b};
  case TokenKind::GreaterEqual: return {a >= b};
  case TokenKind::LessLess:
  case TokenKind::GreaterGreater: return shift(operation, left, right);
  case TokenKind::Plus: return checked(operation, a + b, is_unsigned);
  case TokenKind::Minus: return checked(operation, a - b, is_unsigned);
  case TokenKind::Star: return is_unsigned ? Value{left.bits * right.bits, true} : checked(operation, a * b, false);
  default:
    if (b != 0) return checked(operation, operation.is(TokenKind::Slash) ? a / b : a % b, is_unsigned);
    if (!is_evaluated_) return {0, is_unsigned};
    core_.diags_.report(operation.loc, Diag::DivisionByZeroInCondition);
    return give_up();
  }
}

std::optional<i64> PreprocessorCore::evaluate_condition(TokenKind terminator, Name** guard) {
  return ConditionEvaluator(*this).evaluate(terminator, guard);
}

}  // namespace quern
