// Adds up the type specifiers of one declaration: `unsigned long const int`.
#pragma once

#include "front/sema/sema.h"
#include "pp/token.h"

namespace quern {

class TypeKeywords {
 public:
  // False if the token is not a keyword of a fundamental type.
  bool add(TokenKind keyword);
  // A typedef, tag or typeof.
  void add(QualType type) {
    is_invalid_ |= !is_empty();
    named_ = type;
  }

  bool is_empty() const { return !named_ && base_ == TokenKind::Identifier && !has_modifier(); }
  QualType resolve(Sema& s, SourceLoc loc) const {
    return named_ && !is_invalid_ && !has_modifier() ? named_ : combine(s, loc);
  }

 private:
  enum class Sign : u8 { None, Signed, Unsigned };

  bool has_modifier() const { return sign_ != Sign::None || longs_ || is_short_ || is_complex_; }
  QualType combine(Sema& s, SourceLoc loc) const;
  std::optional<TypeKind> real_kind() const;

  QualType named_;
  TokenKind base_ = TokenKind::Identifier;
  Sign sign_ = Sign::None;
  u8 longs_ = 0;
  bool is_short_ = false;
  bool is_complex_ = false;
  bool is_invalid_ = false;
};

// Whether TypeKeywords::add takes it.
bool is_type_keyword(TokenKind kind);

}  // namespace quern
