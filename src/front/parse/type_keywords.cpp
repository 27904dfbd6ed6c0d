#include "front/parse/type_keywords.h"

#include "diag/front_diags.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

// The type that a keyword names when it stands alone; Error for any other token.
constexpr TypeKind base_kind(TokenKind keyword) {
  switch (keyword) {
  case TokenKind::KwVoid: return TypeKind::Void;
  case TokenKind::KwBool: return TypeKind::Bool;
  case TokenKind::KwChar: return TypeKind::Char;
  case TokenKind::KwChar8T: return TypeKind::Char8;
  case TokenKind::KwChar16T: return TypeKind::Char16;
  case TokenKind::KwChar32T: return TypeKind::Char32;
  case TokenKind::KwWcharT: return TypeKind::WChar;
  case TokenKind::KwInt: return TypeKind::Int;
  case TokenKind::KwInt128: return TypeKind::Int128;
  case TokenKind::KwFloat: return TypeKind::Float;
  case TokenKind::KwDouble: return TypeKind::Double;
  case TokenKind::KwFloat16: return TypeKind::Float16;
  case TokenKind::KwFloat32: return TypeKind::Float32;
  case TokenKind::KwFloat64: return TypeKind::Float64;
  case TokenKind::KwFloat32x: return TypeKind::Float32x;
  case TokenKind::KwFloat64x: return TypeKind::Float64x;
  case TokenKind::KwFloat80: return TypeKind::LongDouble;
  case TokenKind::KwFloat128: return TypeKind::Float128;
  default: return TypeKind::Error;
  }
}

}  // namespace

bool is_type_keyword(TokenKind kind) { return TypeKeywords().add(kind); }

bool TypeKeywords::add(TokenKind keyword) {
  switch (keyword) {
  case TokenKind::KwSigned:
  case TokenKind::KwUnsigned:
    is_invalid_ |= std::exchange(sign_, keyword == TokenKind::KwSigned ? Sign::Signed : Sign::Unsigned) != Sign::None;
    return true;
  case TokenKind::KwLong: is_invalid_ |= ++longs_ > 2; return true;
  case TokenKind::KwShort: is_invalid_ |= std::exchange(is_short_, true); return true;
  case TokenKind::KwComplex: is_invalid_ |= std::exchange(is_complex_, true); return true;
  default:
    if (base_kind(keyword) == TypeKind::Error) return false;
    is_invalid_ |= std::exchange(base_, keyword) != TokenKind::Identifier || named_;
    return true;
  }
}

std::optional<TypeKind> TypeKeywords::real_kind() const {
  const bool is_unsigned = sign_ == Sign::Unsigned, has_size = longs_ || is_short_;
  if (base_ == TokenKind::Identifier && sign_ == Sign::None && !has_size && is_complex_) return TypeKind::Double;
  const TypeKind base = base_ == TokenKind::Identifier ? TypeKind::Int : base_kind(base_);
  switch (base) {
  case TypeKind::Int:
    if (is_short_) return longs_ ? std::nullopt : std::optional(is_unsigned ? TypeKind::UShort : TypeKind::Short);
    if (longs_ == 1) return is_unsigned ? TypeKind::ULong : TypeKind::Long;
    if (longs_ == 2) return is_unsigned ? TypeKind::ULongLong : TypeKind::LongLong;
    return is_unsigned ? TypeKind::UInt : TypeKind::Int;
  case TypeKind::Char:
    if (has_size) return std::nullopt;
    return sign_ == Sign::None ? TypeKind::Char : is_unsigned ? TypeKind::UChar : TypeKind::SChar;
  case TypeKind::Int128:
    return has_size ? std::nullopt : std::optional(is_unsigned ? TypeKind::UInt128 : TypeKind::Int128);
  default:
    if (base == TypeKind::Double && longs_ == 1 && !is_short_ && sign_ == Sign::None) return TypeKind::LongDouble;
    return has_size || sign_ != Sign::None ? std::nullopt : std::optional(base);
  }
}

QualType TypeKeywords::combine(Sema& s, SourceLoc loc) const {
  if (named_ && named_->is_error()) return named_;
  const std::optional<TypeKind> kind = is_invalid_ || named_ ? std::nullopt : real_kind();
  if (!kind || (is_complex_ && *kind <= TypeKind::Bool)) return s.type_error(loc, Diag::BadTypeSpecifiers);
  const QualType type = is_complex_ ? s.types.complex_of(s.types.basic(*kind)) : s.types.basic(*kind);
  if (s.is_pedantic) check_keyword_type(s, type, loc);
  if (is_complex_ && base_ == TokenKind::Identifier && *kind == TypeKind::Double)
    note_feature(s, loc, "'_Complex' with no type", kNever);
  return type;
}

}  // namespace quern
