// The types of literals (C 6.4.4, 6.4.5; C++ [lex.literal]). Their values come from the preprocessor's decoder.
#include "front/literals/literals.h"

#include "ast/type_printer.h"
#include "diag/eval_diags.h"

namespace quern {
namespace {

template <class T>
T* make_node(ExprKind kind, SourceLoc loc, QualType type, Arena& arena) {
  T* node = arena.make<T>();
  node->kind = kind;
  node->loc = loc;
  node->type = type;
  return node;
}

IntegerExpr* make_integer(i128 value, QualType type, SourceLoc loc, Arena& arena) {
  auto* node = make_node<IntegerExpr>(ExprKind::Integer, loc, type, arena);
  node->low = static_cast<u64>(value);
  node->high = high_half(value);
  return node;
}

Expr* make_floating(Real value, QualType type, SourceLoc loc, Arena& arena) {
  auto* node = make_node<FloatingExpr>(ExprKind::Floating, loc, type, arena);
  node->value = value;
  return node;
}

TypeKind floating_kind(NumberSuffix suffix) {
  switch (suffix) {
  case NumberSuffix::Float: return TypeKind::Float;
  case NumberSuffix::Long:
  case NumberSuffix::Float80: return TypeKind::LongDouble;
  case NumberSuffix::Float16: return TypeKind::Float16;
  case NumberSuffix::Float32: return TypeKind::Float32;
  case NumberSuffix::Float64: return TypeKind::Float64;
  case NumberSuffix::Float128: return TypeKind::Float128;
  case NumberSuffix::Float32x: return TypeKind::Float32x;
  case NumberSuffix::Float64x: return TypeKind::Float64x;
  default: return TypeKind::Double;
  }
}

}  // namespace

Literal LiteralBuilder::number(const Token& token, Arena& arena) {
  NumberLiteral number = decoder_.number(token);
  if (!number.is_valid) return {make_node<Expr>(ExprKind::Error, token.loc, types_.error(), arena)};
  // From C++14, `3.0i` is GNU's imaginary number only if no literal operator takes it.
  const std::string_view suffix = number.user_suffix;
  if (number.is_imaginary) number.user_suffix = {};
  Expr* value = number.is_floating ? floating(number, token.loc, arena) : integer(number, token.loc, arena);
  if (!number.is_imaginary) return {value, suffix};

  auto* complex = make_node<BinaryExpr>(ExprKind::MakeComplex, token.loc, types_.complex_of(value->type), arena);
  complex->left = number.is_floating
                      ? make_floating(Real::zero(types_.float_format(value->type)), value->type, token.loc, arena)
                      : make_integer(0, value->type, token.loc, arena);
  complex->right = value;
  return {complex, suffix};
}

Expr* LiteralBuilder::integer(const NumberLiteral& number, SourceLoc loc, Arena& arena) {
  return make_integer(number.value, types_.basic(integer_kind(number, loc)), loc, arena);
}

TypeKind LiteralBuilder::integer_kind(const NumberLiteral& number, SourceLoc loc) {
  if (!number.user_suffix.empty()) return TypeKind::ULongLong;
  // Before C99, a decimal number too could be an unsigned long.
  const bool may_be_unsigned = number.is_unsigned || number.radix != 10;
  const bool is_old = language_.year < 1999;
  if (number.suffix == NumberSuffix::None) {
    if (number.value <= INT32_MAX && !number.is_unsigned) return TypeKind::Int;
    if (number.value <= UINT32_MAX && may_be_unsigned) return TypeKind::UInt;
  }
  const bool is_long_long = number.suffix == NumberSuffix::LongLong;
  if (number.value <= INT64_MAX && !number.is_unsigned) return is_long_long ? TypeKind::LongLong : TypeKind::Long;
  if (may_be_unsigned || (is_old && !is_long_long)) return is_long_long ? TypeKind::ULongLong : TypeKind::ULong;
  diags_.report(loc, Diag::IntegerLiteralIsWide);
  return TypeKind::Int128;
}

Expr* LiteralBuilder::floating(const NumberLiteral& number, SourceLoc loc, Arena& arena) {
  const QualType type = types_.basic(number.user_suffix.empty() ? floating_kind(number.suffix) : TypeKind::LongDouble);
  if (number.suffix == NumberSuffix::Float80 && type->is_binary128) diags_.report(loc, Diag::SuffixOnlyForX86);
  RealStatus status;
  const std::optional<Real> value = Real::parse(types_.float_format(type), number.digits, &status);
  QUERN_CHECK(value.has_value());
  if (status.overflow) diags_.report(loc, Diag::FloatingLiteralOverflow, type_to_string(type, language_.is_cxx()));
  if (status.underflow) diags_.report(loc, Diag::FloatingLiteralUnderflow);
  if (type->kind != TypeKind::Float16 || language_.is_cxx()) return make_floating(*value, type, loc, arena);

  // See has_excess_precision().
  const QualType precise = types_.basic(TypeKind::Float);
  auto* rounded = make_node<ConvertExpr>(ExprKind::Convert, loc, type, arena);
  rounded->conversion = Conversion::Arithmetic;
  rounded->operand =
      make_floating(*Real::parse(types_.float_format(precise), number.digits, &status), precise, loc, arena);
  return rounded;
}

QualType LiteralBuilder::character_type(LiteralEncoding encoding) const {
  switch (encoding) {
  case LiteralEncoding::Wide: return types_.character(TypeKind::WChar);
  case LiteralEncoding::Utf16: return types_.character(TypeKind::Char16);
  case LiteralEncoding::Utf32: return types_.character(TypeKind::Char32);
  case LiteralEncoding::Utf8:
    if (language_.char8) return types_.character(TypeKind::Char8);
    if (language_.c_at_least(2023)) return types_.basic(TypeKind::UChar);
    break;
  case LiteralEncoding::Narrow: break;
  }
  return types_.char_type();
}

Literal LiteralBuilder::character(const Token& token, Arena& arena) {
  const CharLiteral literal = decoder_.character(token);
  QualType type = character_type(literal.encoding);
  if (literal.encoding == LiteralEncoding::Narrow && (literal.is_multichar || language_.is_c())) {
    type = types_.int_type();
  } else if (literal.encoding == LiteralEncoding::Utf8 && language_.is_c()) {
    type = types_.basic(TypeKind::UChar);
  }
  const IntegerFormat format{static_cast<unsigned>(type->size * 8), type->is_signed};
  IntegerExpr* node = make_integer(format.wrap(literal.value), type, token.loc, arena);
  node->is_folded = true;
  return {node, literal.user_suffix};
}

Literal LiteralBuilder::string(std::span<const Token> pieces, Arena& arena) {
  const StringLiteral literal = decoder_.string(pieces);
  const std::size_t size = literal.bytes.size() + literal.unit_size;
  char* bytes = static_cast<char*>(arena.allocate(size, literal.unit_size));
  std::fill_n(std::copy(literal.bytes.begin(), literal.bytes.end(), bytes), literal.unit_size, 0);

  const QualType element = character_type(literal.encoding).with(language_.is_cxx() ? kConst : 0);
  auto* node =
      make_node<BytesExpr>(ExprKind::Bytes, pieces[0].loc, types_.array_of(element, size / literal.unit_size), arena);
  node->category = Category::LValue;
  node->bytes = {bytes, size};
  return {node, literal.user_suffix};
}

std::string_view LiteralBuilder::text(std::span<const Token> pieces) {
  const StringLiteral literal = decoder_.unevaluated_string(pieces);
  if (literal.unit_size == 1 && literal.user_suffix.empty()) return literal.bytes;
  diags_.report(pieces[0].loc, Diag::PlainStringExpected);
  return {};
}

}  // namespace quern
