// Turns the tokens of literals into expressions. What is wrong with one is reported here, and gives an Error node.
#pragma once

#include "ast/expr.h"
#include "ast/type_table.h"
#include "pp/literals.h"

namespace quern {

struct Literal {
  Expr* expr;
  // C++: when this is not empty, `expr` is the argument for a cooked literal operator (so a number is an unsigned long
  // long or a long double), and a number's raw text is its spelling without this many bytes at the end.
  std::string_view user_suffix;
};

// Each function allocates from the arena that it is given.
class LiteralBuilder {
 public:
  LiteralBuilder(LiteralDecoder& decoder, TypeTable& types, const LanguageOptions& language, Diagnostics& diags)
      : decoder_(decoder), types_(types), language_(language), diags_(diags) {}

  // An Integer, a Floating, or a MakeComplex for an imaginary number.
  Literal number(const Token& token, Arena& arena);
  Literal character(const Token& token, Arena& arena);
  // Adjacent strings, as one Bytes lvalue.
  Literal string(std::span<const Token> pieces, Arena& arena);
  // Adjacent strings as UTF-8 with no terminator, for asm, attributes, linkage and static_assert. The text lasts as
  // long as the preprocessor. A prefix or suffix is an error.
  std::string_view text(std::span<const Token> pieces);

 private:
  Expr* integer(const NumberLiteral& number, SourceLoc loc, Arena& arena);
  Expr* floating(const NumberLiteral& number, SourceLoc loc, Arena& arena);
  TypeKind integer_kind(const NumberLiteral& number, SourceLoc loc);
  QualType character_type(LiteralEncoding encoding) const;

  LiteralDecoder& decoder_;
  TypeTable& types_;
  const LanguageOptions& language_;
  Diagnostics& diags_;
};

}  // namespace quern
