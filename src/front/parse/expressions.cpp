// Expressions, by precedence climbing.
#include "front/sema/expressions.h"

#include "diag/front_diags.h"
#include "front/literals/literals.h"
#include "front/parse/operator_tokens.h"
#include "front/parse/parser.h"
#include "front/sema/initializers.h"
#include "front/sema/library.h"
#include "front/sema/statements.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

// A chain of members or calls is read in a loop, but later stages recurse over it.
void check_chain(Sema& s, u32 length, SourceLoc loc) {
  if (length > limits::kChainLength) s.diags.fatal(loc, Diag::ChainTooLong, limits::kChainLength);
}

Expr* apply_suffix(Sema& s, const Literal& literal, std::string_view number = {}) {
  if (literal.user_suffix.empty()) return literal.expr;
  if (!number.empty()) number.remove_suffix(literal.user_suffix.size());
  return build_user_literal(s, literal.expr, number, literal.user_suffix, literal.expr->loc);
}

}  // namespace

Expr* Parser::parse_expression() { return parse_operators(parse_cast(), precedence::kComma); }
Expr* Parser::parse_assignment() { return parse_operators(parse_cast(), precedence::kAssignment); }
Expr* Parser::parse_conditional() { return parse_operators(parse_cast(), precedence::kConditional); }

// The binary operator at the current token, if the expression goes on with one.
inline const OperatorToken& Parser::binary_operator() const {
  const OperatorToken& token = operator_token(kind());
  if (!s.cxx || token.precedence == precedence::kNone) return token;
  // A `...` after an operator belongs to a fold.
  const bool is_shift = starts_shift(*at_);
  if ((is(TokenKind::Greater) && !greater_is_operator_) || peek(1 + is_shift).is(TokenKind::Ellipsis))
    return operator_token(TokenKind::Eof);
  return is_shift ? operator_token(TokenKind::GreaterGreater) : token;
}

Expr* Parser::parse_operators(Expr* left, u8 lowest_precedence) {
  for (u32 calls = 0;; check_chain(s, calls += left->kind == ExprKind::Call, left->loc)) {
    const OperatorToken& token = binary_operator();
    if (token.precedence < lowest_precedence) return left;
    if (token.binary == Operator::Shr && is(TokenKind::Greater)) advance();
    const SourceLoc where = advance();
    if (token.precedence == precedence::kConditional) {
      Expr* if_true = nullptr;
      if (!is(TokenKind::Colon)) {
        const ScopedValue nested(greater_is_operator_, true);
        if_true = parse_expression();
      } else {
        note_extension(s, where, "'?:' with no middle operand");
      }
      Expr* if_false = !expect(TokenKind::Colon) ? s.make_error(where)
                       : s.cxx                   ? parse_assignment()
                                                 : parse_conditional();
      left = build_conditional(s, left, if_true, if_false, where);
    } else if (!accept(TokenKind::Embed)) {
      // Assignment groups to the right.
      const bool is_assignment = token.precedence == precedence::kAssignment;
      const u8 right_precedence = token.precedence + !is_assignment;
      Expr* right = is_assignment && s.cxx && is(TokenKind::LBrace) ? parse_braces() : parse_cast();
      if (binary_operator().precedence >= right_precedence) right = parse_operators(right, right_precedence);
      left = build_binary(s, token.binary, left, right, where);
    }
  }
}

Expr* Parser::parse_cast() {
  s.check_stack(loc());
  if (is(TokenKind::Identifier) && !s.cxx) return parse_postfix(parse_identifier());
  const bool is_cast = is(TokenKind::LParen) && (s.cxx ? starts_type_id(peek(), true) : starts_specifiers(peek()));
  return is_cast ? parse_cast_or_compound_literal() : parse_unary();
}

Expr* Parser::parse_cast_or_compound_literal() {
  const u32 first_bound = s.pending_bounds.size();
  const SourceLoc where = advance();
  // C23 allows these before the type of a compound literal.
  Storage storage = Storage::Automatic;
  bool has_storage_class = false, is_constexpr = false;
  for (; is(TokenKind::KwStatic) || is(TokenKind::KwConstexpr) || is(TokenKind::KwRegister) ||
         is(TokenKind::KwThreadLocal);
       advance()) {
    if (!is(TokenKind::KwRegister))
      storage = std::max(storage, is(TokenKind::KwThreadLocal) ? Storage::Thread : Storage::Static);
    is_constexpr |= is(TokenKind::KwConstexpr);
    has_storage_class = true;
  }
  const TypeName name = parse_type_name();
  const QualType type = name.type;
  if (!expect_closing(TokenKind::RParen)) return s.make_error(where);
  if (is(TokenKind::LBrace)) note_feature(s, where, "a compound literal", 1999, kNever);
  if (s.cxx && is(TokenKind::LBrace)) return parse_postfix(parse_construction(type, where));
  if (s.cxx)
    return evaluate_bounds_before(s, first_bound, build_cxx_cast(s, Form::CStyleCast, type, parse_cast(), where));
  if (has_storage_class && !is(TokenKind::LBrace)) report_missing(TokenKind::LBrace);
  if (!is(TokenKind::LBrace)) return evaluate_bounds_before(s, first_bound, build_cast(s, type, parse_cast(), where));
  Expr* literal = build_compound_literal(s, is_constexpr ? type.with(kConst) : type, name.alignment, parse_braces(),
                                         storage, where);
  return parse_postfix(evaluate_bounds_before(s, first_bound, literal));
}

Expr* Parser::parse_unary() {
  if (s.cxx) {
    if (Expr* expr = parse_cxx_unary()) return expr;
  }
  if (const Operator op = operator_token(kind()).prefix; op != Operator::None) {
    const SourceLoc where = advance();
    return build_unary(s, op, parse_cast(), where);
  }
  switch (kind()) {
  case TokenKind::KwSizeof:
  case TokenKind::KwAlignof:
  case TokenKind::KwGnuAlignof: return parse_measurement();
  case TokenKind::KwExtension: {
    const ScopedValue extension(s.is_extension, true);
    advance();
    return parse_cast();
  }
  case TokenKind::AmpAmp: {
    const SourceLoc where = advance();
    Name* name = expect_identifier();
    return name ? build_label_address(s, name, where) : s.make_error(where);
  }
  default: return parse_postfix(s.cxx ? parse_cxx_primary() : parse_primary());
  }
}

// sizeof or alignof.
Expr* Parser::parse_measurement() {
  s.check_stack(loc());
  const bool is_sizeof = is(TokenKind::KwSizeof);
  if (is(TokenKind::KwAlignof) && s.is_pedantic) {
    note_keyword(s, *at_);
    if (!peek().is(TokenKind::LParen) || !starts_type_id(peek(2)))
      note_extension(s, loc(), "the alignment of an expression");
  }
  const SourceLoc where = advance();
  const ScopedValue unevaluated(s.is_unevaluated, true);
  const ScopedValue outer_cleanups(s.needs_cleanups, false);
  const u32 first_bound = s.pending_bounds.size();
  const auto measure = [&](auto operand) {
    return evaluate_bounds_before(s, first_bound,
                                  is_sizeof ? build_sizeof(s, operand, where) : build_alignof(s, operand, where));
  };
  if (!is(TokenKind::LParen) || !starts_type_id(peek())) return measure(parse_unary());
  const SourceLoc open = advance();
  const TypeName name = parse_type_name();
  if (!expect_closing(TokenKind::RParen)) return s.make_error(where);
  if (is(TokenKind::LBrace) && !s.cxx)
    return measure(
        parse_postfix(build_compound_literal(s, name.type, name.alignment, parse_braces(), Storage::Automatic, open)));
  return measure(name);
}

Expr* Parser::parse_postfix(Expr* operand) {
  for (u32 length = 0;; check_chain(s, ++length, operand->loc)) {
    switch (kind()) {
    case TokenKind::LParen: {
      ExprList args;
      const SourceLoc where =
          operand->kind == ExprKind::Function || operand->kind == ExprKind::Overloads ? operand->loc : loc();
      const Expr* outer = std::exchange(s.callee, operand);
      parse_arguments(args);
      s.callee = outer;
      operand = is_recovering_ || operand->is_error() ? s.make_error(where) : build_call(s, operand, args, where);
      break;
    }
    case TokenKind::LBracket: {
      if (s.cxx && starts_attribute()) return operand;
      const ScopedValue nested(greater_is_operator_, true);
      const SourceLoc where = advance();
      Expr* index = s.cxx && is(TokenKind::LBrace) ? parse_braces() : parse_expression();
      expect_closing(TokenKind::RBracket);
      operand = build_binary(s, Operator::Subscript, operand, index, where);
      break;
    }
    case TokenKind::Period:
    case TokenKind::Arrow: {
      if (s.cxx) {
        operand = parse_cxx_member(operand);
        break;
      }
      const bool is_arrow = is(TokenKind::Arrow);
      const SourceLoc where = advance();
      Name* name = expect_identifier();
      operand = name ? build_c_member(s, operand, is_arrow, name, where) : s.make_error(where);
      break;
    }
    case TokenKind::PlusPlus: operand = build_unary(s, Operator::PostIncrement, operand, advance()); break;
    case TokenKind::MinusMinus: operand = build_unary(s, Operator::PostDecrement, operand, advance()); break;
    default: return operand;
    }
  }
}

// From the `(` to the `)`.
void Parser::parse_arguments(ExprList& args) {
  s.check_stack(loc());
  const ScopedValue nested(greater_is_operator_, true);
  advance();
  if (accept(TokenKind::RParen)) return;
  do {
    if (!is(TokenKind::Embed)) {
      s.cxx ? parse_list_item(args) : void(args.push_back(parse_assignment()));
      continue;
    }
    for (const u8 byte : at_->embed_bytes()) args.push_back(s.make_integer(s.types.int_type(), byte, loc()));
    advance();
  } while (accept(TokenKind::Comma));
  expect_closing(TokenKind::RParen);
}

Expr* Parser::parse_primary() {
  Expr* expr = nullptr;
  switch (kind()) {
  case TokenKind::Identifier: return parse_identifier();
  case TokenKind::StringLiteral: return parse_string();
  case TokenKind::KwGeneric: return parse_generic_selection();
  case TokenKind::LParen: {
    const SourceLoc where = advance();
    expr = is(TokenKind::LBrace) ? parse_statement_expression(where) : parse_expression();
    expect_closing(TokenKind::RParen);
    expr->is_parenthesized = true;
    return expr;
  }
  case TokenKind::Number:
    expr = apply_suffix(s, s.literals->number(*at_, s.nodes), at_->literal_text());
    if (s.is_pedantic && expr->type->is_complex()) note_feature(s, loc(), "an imaginary constant", kNever);
    break;
  case TokenKind::CharLiteral: expr = apply_suffix(s, s.literals->character(*at_, s.nodes)); break;
  case TokenKind::KwTrue:
  case TokenKind::KwFalse: expr = s.make_bool(is(TokenKind::KwTrue), loc()); break;
  case TokenKind::KwNullptr: expr = s.make_integer(s.types.basic(TypeKind::NullPtr), 0, loc()); break;
  case TokenKind::KwFunc:
  case TokenKind::KwFunction:
  case TokenKind::KwPrettyFunction:
    note_keyword(s, *at_);
    expr = build_function_name(s, is(TokenKind::KwPrettyFunction), loc());
    break;
  default: report_expected("an expression"); return s.make_error(loc());
  }
  advance();
  return expr;
}

Expr* Parser::parse_identifier() {
  Name* name = at_->name;
  const Binding* binding = find_visible(name, false);
  if (!binding || binding->decl->is<Function>()) {
    const Builtin builtin = builtin_named(s, name);
    // A declaration of an intrinsic does not hide it.
    if (builtin != Builtin::None && (!binding || builtin_info(builtin).kind == BuiltinKind::Intrinsic))
      return parse_builtin(builtin);
  }
  const SourceLoc where = advance();
  return build_c_name(s, name, binding, where, is(TokenKind::LParen));
}

Expr* Parser::parse_string() {
  s.check_stack(loc());
  SmallVector<Token, 4> pieces;
  for (; is(TokenKind::StringLiteral); advance()) pieces.push_back(*at_);
  return apply_suffix(s, s.literals->string(pieces, s.nodes));
}

}  // namespace quern
