// A recursive-descent parser that checks each construct as soon as it has read it. Each file of this folder holds one
// part of the grammar.
//
// After a syntax error the parser is "recovering": it reports no further syntax error until it has found the end of
// the statement or declaration.
#pragma once

#include "ast/builtins.h"
#include "ast/dependent_expr.h"
#include "front/parse/token_stream.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/declarations.h"
#include "front/sema/pragmas.h"
#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

struct AttributeInfo;
struct OperatorToken;
struct WrittenMemberInit;
class TypeKeywords;

using ExprList = SmallVector<Expr*, 8>;

inline bool is_opening(TokenKind kind) {
  return kind == TokenKind::LParen || kind == TokenKind::LBracket || kind == TokenKind::LBrace;
}
inline bool is_closing(TokenKind kind) {
  return kind == TokenKind::RParen || kind == TokenKind::RBracket || kind == TokenKind::RBrace;
}

// The token after a bracketed group, or after one token of any other kind.
const Token* after_group(const Token* at);
// At a `<` after a name: the token after its `>`, or null if it is a comparison.
const Token* after_template_arguments(const Token* at);
// The first `...`, comma, semicolon or closing bracket that is not inside brackets.
const Token* end_of_item(const Token* at, bool ends_at_greater = false);
// While a pattern is parsed for one element, a name that the pattern itself expands or counts still means the pack.
void see_whole_pack(const Token* name, Lookup& lookup);

// A C++ name, or a decltype, with what it means.
struct ParsedName {
  QualifiedName name;
  Lookup lookup;
  QualType type;      // if it is known to name one
  TemplateArg templ;  // if it names a class, alias or variable template, and has no arguments
  const Token* end = nullptr;
  Name* last_qualifier = nullptr;  // the word before the last `::`
  bool is_invalid = false;
  bool is_member_pointer = false;  // only a qualifier, before a `*`
};

class Parser {
 public:
  Parser(Sema& sema, TokenStream& stream) : s(sema), stream_(stream) {}

  void parse_unit();

 private:
  friend class DeferredParser;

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

  std::string describe_position() const;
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
  // Reports the rest of a declaration that cannot stand here, and passes it unread.
  template <class... Args>
  void refuse_declaration(const DiagInfo& diag, const Args&... args) {
    if (!std::exchange(is_recovering_, true)) s.report(loc(), diag, args...);
    end_statement();
  }

  // attributes.cpp

  bool starts_attribute() const {
    return is(TokenKind::KwAttribute) || (is(TokenKind::LBracket) && peek().is(TokenKind::LBracket)) ||
           (is(TokenKind::KwAlignas) && s.cxx);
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
  // `outer` holds the `typeof` or `_Atomic` around the type. In C it learns of a typedef, and so of its alignment.
  TypeName parse_type_name(DeclSpec* outer = nullptr);
  // The same, but it may hold `auto`, or a class template without arguments.
  TypeName parse_type_or_placeholder(DeclSpec* outer = nullptr);

  // tags.cpp

  void parse_record_specifier(DeclSpec& spec);
  void parse_member_declaration(RecordBody& body);
  void parse_enum_specifier(DeclSpec& spec);
  void parse_enumerators(Enum& enumeration, Attributes& attributes);
  TagUse use_of_tag(const DeclSpec& spec) const;

  // declarators.cpp

  void parse_declarator(Declarator& declarator);
  bool parse_pointer_operator(Declarator& declarator, DeclaratorPart& part);
  void parse_direct_declarator(Declarator& declarator);
  bool starts_nested_declarator(const Declarator& declarator);
  void parse_array_part(Declarator& declarator);
  bool parse_bracket_suffix(Declarator& declarator);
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

  BlockStmt* parse_block(bool shares_names = false);
  // `last_expression` is set to that of the last statement, if that is an expression statement.
  void parse_block_items(Expr** last_expression = nullptr);
  bool parse_labels();
  bool starts_keyword_statement() const;
  Stmt* parse_statement();
  Stmt* parse_substatement();
  Stmt* gather(u32 first, SourceLoc where);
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
  const OperatorToken& binary_operator() const;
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

  // What follows is for C++ only. Its tokens never move, so the parser may go back to any.

  // lookahead.cpp

  // Whether `parse` reads what follows without a syntax error, and returns true. It reports and consumes nothing.
  template <class Parse>
  bool would_parse(Parse parse) {
    ErrorTrap trap;
    const ScopedValue quiet(s.trap, &trap);
    const ScopedValue start(at_, at_);
    const ScopedValue recovering(is_recovering_, false);
    const ScopedValue cleanups(s.needs_cleanups, s.needs_cleanups);
    const u32 first_bound = s.pending_bounds.size();
    const bool fits = parse() && !is_recovering_;
    s.pending_bounds.truncate(first_bound);
    named_at_ = nullptr;
    return fits;
  }
  // The token after a type that could start a functional cast; null if there is no such type here.
  const Token* end_of_simple_type();
  bool starts_unknown_type();
  // Where an expression could stand too. A cast is never to a function type.
  bool starts_type_id(const Token& token, bool is_cast = false);
  // In a condition a declaration has an initializer, so `bool(x);` is a cast there.
  bool starts_cxx_declaration(bool is_condition = false);
  bool starts_parameters();
  void skip_braces();
  void skip_function_body();
  void skip_initializer();
  void skip_statement();
  // Inside parentheses: the first of `;` and a `:` of no `?`, or else the closing one.
  const Token* find_clause_end() const;

  // names.cpp

  bool starts_name() const {
    return is(TokenKind::Identifier) || is(TokenKind::ColonColon) || is(TokenKind::KwDecltype);
  }
  // An identifier that is neither a qualifier nor followed by template arguments.
  bool is_plain_name() {
    return is(TokenKind::Identifier) && !peek().is(TokenKind::ColonColon) && !peek().is(TokenKind::Less);
  }
  // Reads the name at `token` without passing it. The result lasts until another name is read.
  ParsedName& name_at(const Token* token);
  ParsedName& take_name();
  void parse_name(ParsedName& out, const Expr* object = nullptr);
  void look_up(ParsedName& out, LookupKind kind, const Expr* object);
  void resolve(ParsedName& out, const Expr* object);
  Qualifier qualifier_named(ParsedName& out);
  void parse_operator_name(QualifiedName& name, const Expr* object);
  void parse_destructor_name(ParsedName& out, const Expr* object);
  QualType parse_decltype();
  // The type that a name must be, as after `typename`.
  QualType require_type(ParsedName& parsed);
  TemplateArgs parse_template_arguments();
  TemplateArg parse_template_argument();

  // cxx_declarators.cpp

  bool parse_cxx_specifier(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed);
  bool parse_cxx_named_type(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed);
  bool names_cxx_type(const Token& token);
  bool is_declarator_name(const ParsedName& parsed);
  void parse_cxx_direct_declarator(Declarator& declarator);
  void parse_declarator_id(Declarator& declarator);
  void parse_cxx_function_part(Declarator& declarator, DeclSpec* lambda_spec = nullptr);
  // Null unless the declarator declares a member that has `this`.
  Record* class_of_this(const Declarator& declarator);
  // With `allows_auto`, each placeholder adds to `invented_params_`.
  void parse_cxx_parameters(DeclaratorPart& part, SmallVector<Variable*, 8>& params, bool allows_auto);
  void invent_parameter(DeclSpec& spec, std::span<Variable*> earlier);
  void parse_explicit(DeclSpec& spec);
  std::span<const QualType> parse_exception_list();
  void parse_exception_specification(DeclaratorPart& part, bool may_defer);
  // Specifiers and pointer operators only, as after `new` and `operator`.
  void parse_type_and_pointers(DeclSpec& spec, Declarator& declarator);

  // cxx_declarations.cpp

  // Any declaration, in any scope.
  void parse_cxx_declaration();
  void parse_simple_declaration(const TemplateHeads* heads, bool is_extern = false);
  Declaration describe_declaration(const DeclSpec& spec, Declarator& declarator, Scope& scope);
  void parse_declarator_end(Declaration& declaration);
  void parse_variable_initializer(Decl* decl);
  Initializer parse_cxx_initializer();
  bool starts_binding_names() const;
  std::span<NamedExpr*> parse_binding_names(Declarator& declarator);
  bool starts_module_declaration();
  void add_invented_head(TemplateHeads& heads, const Declarator& declarator);

  // namespaces.cpp

  void parse_declaration_list();
  void parse_namespace();
  void parse_linkage_specification();
  void parse_using(const TemplateHeads* heads);
  void parse_declarator_of_alias(Declarator& named);

  // templates.cpp

  void parse_template_declaration();
  TemplateHead parse_template_head();
  TemplateParam* parse_template_parameter(u32 index);

  // constraints.cpp
  void parse_concept(const TemplateHeads& heads);
  Expr* parse_constraint_expression();
  Expr* parse_requires_clause();
  void parse_trailing_requires_clause(Declarator& declarator);
  QualType parse_type_constraint();
  bool starts_constrained_placeholder(const Token& token);
  Expr* parse_requirement();
  Expr* parse_requires_expression();

  // classes.cpp

  void parse_cxx_tag(DeclSpec& spec, TypeKeywords& keywords, Specifiers allowed);
  void parse_tag_name(TagSyntax& syntax);
  void parse_class_body(Record& record, Attributes& attributes);
  void parse_bases(Record& record);

  // function_bodies.cpp

  // The text from `begin` to the current token, which sees what has been declared so far.
  Deferred* defer_in_place(const Token* begin);
  // The same, but inside a class it sees the whole class.
  Deferred* defer(const Token* begin, std::span<Variable*> params = {});
  bool is_checked_at_once(const Decl& decl) const;
  void define_function(Function* function, DeclaratorPart& part);
  void check_deferred_parts(Decl& decl);
  void finish_outermost_class(u32 first_text, u32 first_member);
  void parse_function_body(Function& function);
  bool parse_member_initializer(Function& constructor, bool is_element, SmallVector<WrittenMemberInit, 8>& written);
  void parse_member_initializers(Function& constructor);
  Expr* parse_lambda();
  void parse_captures(CaptureDefault& by_default, SmallVector<CaptureSyntax, 4>& captures);

  // cxx_statements.cpp

  Expr* parse_cxx_condition();
  bool starts_cxx_selection();
  void parse_init_statement();
  Stmt* parse_cxx_if();
  Stmt* parse_discardable(bool is_discarded);
  bool starts_range_for();
  Stmt* parse_range_for(u32 first, SourceLoc where);
  Variable* take_condition_variable(u32 first);
  void parse_handlers(TryStmt& statement);
  Stmt* parse_try();

  // cxx_expressions.cpp

  Expr* parse_cxx_primary();
  Expr* parse_id_expression(NameUse use);
  Expr* parse_construction(QualType type, SourceLoc where);
  Expr* parse_cxx_parentheses();
  Expr* parse_cxx_member(Expr* operand);
  Expr* parse_named_cast();
  Expr* parse_typeid();
  Expr* parse_new();
  Expr* parse_throw();
  Expr* parse_trait(Builtin builtin, SourceLoc where);
  // Null if no unary expression that only C++ has starts here.
  Expr* parse_cxx_unary();
  // An initializer or expression, and a `...` after it.
  void parse_list_item(ExprList& items);
  Expr* make_opaque(SourceLoc where);
  Operator parse_fold_operator();

  // expansions.cpp

  struct LambdaPattern {
    SmallVector<Decl*, 4> packs;
    ParamPack* mark;
    u32 length;
  };
  std::optional<LambdaPattern> find_lambda_pattern(const Token* end);
  void begin_element(const LambdaPattern& pattern, u32 index);
  // Calls `parse` for each element of the pattern from the current token to `end`, and passes it. False, with nothing
  // read, if it holds no lambda.
  template <class Parse>
  bool expand_lambda_pattern(const Token* end, Parse parse) {
    const std::optional<LambdaPattern> pattern = find_lambda_pattern(end);
    if (!pattern) return false;
    for (u32 index = 0; index < pattern->length; ++index) {
      const OpenScope scope(s, ScopeKind::Block);
      begin_element(*pattern, index);
      parse();
    }
    at_ = end;
    return true;
  }
  // The same for the next item of a list, with the `...` after it.
  template <class Parse>
  bool expand_lambda_item(Parse parse) {
    const Token* end = may_expand_lambdas() ? end_of_item(at_, !greater_is_operator_) : nullptr;
    return end && end->is(TokenKind::Ellipsis) && expand_lambda_pattern(end, parse) && accept(TokenKind::Ellipsis);
  }
  bool may_expand_lambdas() const { return may_expand_lambdas_ && !s.in_template(); }
  Expr* parse_lambda_in_template();

  Expr* expand_lambda_fold(SourceLoc where);

  Sema& s;
  TokenStream& stream_;
  const Token* at_ = nullptr;
  const Token* limit_ = nullptr;
  bool is_recovering_ = false;
  // Standard attributes in a block are read before it is known whether a declaration follows them.
  Attributes leading_attributes_;
  u64 leading_attributes_end_ = 0;

  bool greater_is_operator_ = true;  // false directly inside template arguments
  bool is_instantiating_ = false;
  bool may_expand_lambdas_ = false;  // this instance's text has a `...` and a `[`
  Access access_ = Access::Public;
  u32 class_depth_ = 0;
  const Token* named_at_ = nullptr;
  ParsedName named_;
  // A function's or lambda's template parameters while it is read: those written, then one for each `auto`.
  SmallVector<TemplateParam*, 2> invented_params_;
  // What waits for the end of the outermost class.
  FlatVector<Deferred*> class_texts_;
  FlatVector<Decl*> class_members_;
};

// Parses deferred text for the checker, each time with a parser of its own.
class DeferredParser final : public Reparser {
 public:
  DeferredParser(Sema& sema, TokenStream& stream) : sema_(sema), stream_(stream) {}

  void parse_body(Function& function, const Deferred& text) override;
  Initializer parse_initializer(const Deferred& text) override;
  Expr* parse_expression(const Deferred& text) override;
  Expr* parse_constraint(const Deferred& text) override;
  void parse_static_assert(const Deferred& text) override;

 private:
  template <class Parse>
  auto parse(const Deferred& text, Parse parse);

  Sema& sema_;
  TokenStream& stream_;
};

}  // namespace quern
