// A recursive-descent parser that checks each construct as soon as it has read it. Each file of this folder holds one
// part of the grammar.
//
// After a syntax error the parser is "recovering": it reports no further syntax error until it has found the end of
// the statement or declaration.
#pragma once

#include "ast/builtins.h"
#include "ast/dependent_expr.h"
#include "front/parse/token_stream.h"
#include "front/sema/declarations.h"
#include "front/sema/pragmas.h"
#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

struct AttributeInfo;
class TypeKeywords;

using ExprList = SmallVector<Expr*, 8>;

class Parser {
 public:
  Parser(Sema& sema, TokenStream& stream) : s(sema), stream_(stream) {}

  void parse_unit();

 private:
  // Which specifiers may appear.
  enum class Specifiers : u8 { Declaration, Parameter, Member, TypeName };

  // parser.cpp

  TokenKind kind() const { return at_->kind; }
  bool is(TokenKind other) const { return at_->kind == other; }
  const Token& peek(u32 ahead = 1) const { return at_[ahead]; }
  SourceLoc loc() const { return at_->loc; }
  SourceLoc advance() {
    const SourceLoc passed = at_->loc;
    if (++at_ == limit_) [[unlikely]] {
      refill();
    }
    return passed;
  }
  bool accept(TokenKind other) {
    if (!is(other)) return false;
    advance();
    return true;
  }
  bool expect(TokenKind other) { return accept(other) || report_missing(other); }
  // On failure this skips to the closing token, if there is one in this statement.
  bool expect_closing(TokenKind closing) { return accept(closing) || recover_closing(closing); }
  Name* expect_identifier();
  Pragmas::State pragma_state() const { return s.pragmas->state_at(stream_.position(at_)); }

  void refill();
  bool report_missing(TokenKind expected);
  // `what` is like "an expression".
  void report_expected(std::string_view what);
  bool recover_closing(TokenKind closing);
  // Passes a bracketed group, or one token of any other kind.
  void skip_group();
  // Reads the `;` that ends a statement or declaration, and ends any recovery.
  void end_statement() {
    if (!accept(TokenKind::Semicolon)) recover_statement();
    is_recovering_ = false;
  }
  void recover_statement();

  // attributes.cpp

  bool starts_attribute() const {
    return is(TokenKind::KwAttribute) || (is(TokenKind::LBracket) && peek().is(TokenKind::LBracket));
  }
  void parse_attributes(Attributes& attributes) {
    while (starts_attribute()) parse_attribute_list(attributes);
  }
  void parse_attribute_list(Attributes& attributes);
  void parse_standard_attributes(Attributes& attributes);
  void parse_attribute(Attributes& attributes, Name* name, SourceLoc where);
  void parse_attribute_arguments(Attributes& attributes, const AttributeInfo& info);
  void parse_alignas(Attributes& attributes);
  u16 parse_priority();
  Function* parse_cleanup_function();
  void parse_asm_label(Attributes& attributes);
  std::string_view parse_text();

  // specifiers.cpp

  bool starts_type_name(const Token& token);
  bool starts_specifiers(const Token& token);
  QualType type_named(Name* name, const Decl** decl = nullptr);
  void parse_specifiers(DeclSpec& spec, Specifiers allowed);
  bool parse_declaration_specifier(DeclSpec& spec);
  bool parse_named_type(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed);
  void parse_typeof(DeclSpec& spec, TypeKeywords& keywords);
  Qualifiers parse_qualifiers(Attributes& attributes);
  TypeName parse_type_name();

  // tags.cpp

  void parse_record_specifier(DeclSpec& spec);
  void parse_member_declaration(RecordBody& body);
  void parse_enum_specifier(DeclSpec& spec);
  TagUse use_of_tag(const DeclSpec& spec) const;

  // declarators.cpp

  void parse_declarator(Declarator& declarator);
  void parse_direct_declarator(Declarator& declarator);
  bool starts_nested_declarator(const Declarator& declarator);
  void parse_array_part(Declarator& declarator);
  void parse_function_part(Declarator& declarator);
  void parse_parameters(DeclaratorPart& part, SmallVector<Variable*, 8>& params);
  void parse_parameter_names(SmallVector<Variable*, 8>& params);

  // declarations.cpp

  bool starts_declaration();
  void parse_external_declaration();
  void parse_declaration();
  void parse_init_declarator(const DeclSpec& spec, Declarator& declarator);
  void parse_function_definition(const DeclSpec& spec, Declarator& declarator);
  void parse_old_style_declarations(DeclaratorPart& list);
  void parse_static_assert();
  Expr* parse_initializer() { return is(TokenKind::LBrace) ? parse_braces() : parse_assignment(); }
  Expr* parse_braces();
  std::span<const BracesExpr::Designator> parse_designators();
  u64 parse_designator_index();

  // statements.cpp

  BlockStmt* parse_block();
  // `last_expression` is set to that of the last statement, if that is an expression statement.
  void parse_block_items(Expr** last_expression = nullptr);
  bool parse_labels();
  bool starts_keyword_statement() const;
  Stmt* parse_statement();
  Stmt* parse_substatement();
  Stmt* parse_loop_body();
  Expr* parse_parenthesized_condition();
  Stmt* parse_if();
  Stmt* parse_switch();
  Stmt* parse_while();
  Stmt* parse_do();
  Stmt* parse_for();
  Stmt* parse_goto();
  Stmt* parse_return();
  Expr* parse_statement_expression(SourceLoc where);

  // asm.cpp

  Stmt* parse_asm_statement();
  std::span<AsmStmt::Operand> parse_asm_operands();
  void parse_file_asm();

  // expressions.cpp

  Expr* parse_expression();
  Expr* parse_assignment();
  Expr* parse_conditional();
  Expr* parse_operators(Expr* left, u8 lowest_precedence);
  Expr* parse_cast();
  Expr* parse_cast_or_compound_literal();
  Expr* parse_unary();
  Expr* parse_measurement();
  Expr* parse_postfix(Expr* operand);
  Expr* parse_primary();
  Expr* parse_identifier();
  Expr* parse_string();
  void parse_arguments(ExprList& args);

  // builtins.cpp

  Expr* parse_builtin(Builtin builtin);
  Expr* parse_offsetof(SourceLoc where);
  Expr* parse_choose_expr();
  Expr* parse_generic_selection();

  Sema& s;
  TokenStream& stream_;
  const Token* at_ = nullptr;
  const Token* limit_ = nullptr;
  bool is_recovering_ = false;
  // Standard attributes in a block are read before it is known whether a declaration follows them.
  Attributes leading_attributes_;
  u64 leading_attributes_end_ = 0;
};

}  // namespace quern
