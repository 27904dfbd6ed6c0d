// C++ declarations: telling their kinds apart, and the simple ones.
#include "diag/cxx_diags.h"
#include "front/parse/parser.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/immediate.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/definitions.h"
#include "front/sema/statements.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool is_word(const Token& token, std::string_view word) {
  return token.is(TokenKind::Identifier) && token.name->text() == word;
}

}  // namespace

void Parser::parse_cxx_declaration() {
  s.check_stack(loc());
  const ScopedValue extension(s.is_extension, s.is_extension);
  while (accept(TokenKind::KwExtension)) s.is_extension = true;
  switch (kind()) {
  case TokenKind::Semicolon: return void(advance());
  case TokenKind::KwAsm: return parse_file_asm();
  case TokenKind::KwUsing: return parse_using(nullptr);
  case TokenKind::KwNamespace: return parse_namespace();
  case TokenKind::KwTemplate: return parse_template_declaration();
  case TokenKind::KwExport:
  case TokenKind::Identifier:
    if (!starts_module_declaration()) break;
    s.diags.fatal(loc(), Diag::ModulesNotSupported);
  case TokenKind::KwInline:
    if (peek().is(TokenKind::KwNamespace)) return parse_namespace();
    break;
  case TokenKind::KwExtern:
    if (peek().is(TokenKind::StringLiteral)) return parse_linkage_specification();
    if (peek().is(TokenKind::KwTemplate)) return parse_template_declaration();
    break;
  case TokenKind::KwStaticAssert: {
    if (s.scope->kind != ScopeKind::Class || !s.in_template()) return parse_static_assert();
    StaticAssert& assertion = s.make_decl<StaticAssert>(nullptr, loc(), s.context());
    const Token* begin = at_;
    is_checked_at_once(assertion) ? parse_static_assert() : skip_statement();
    assertion.text = defer_in_place(begin);
    return add_member(s, s.context()->as<Record>(), assertion);
  }
  default: break;
  }
  parse_simple_declaration(nullptr);
}

bool Parser::starts_module_declaration() {
  if (s.scope->kind != ScopeKind::Namespace || s.language.year < 2020) return false;
  return is(TokenKind::KwExport) || ((is_word(*at_, "module") || is_word(*at_, "import")) && !at_->name->global &&
                                     !peek().is(TokenKind::ColonColon) && name_at(at_).lookup.empty());
}

// The heads of a function that has `auto` among its parameters.
void Parser::add_invented_head(TemplateHeads& heads, const Declarator& declarator) {
  if (declarator.spec->heads) heads = *declarator.spec->heads;
  const TemplateHead* own = own_head(&heads, declarator.entered);
  if (!own || own->params.empty())
    heads.list.push_back({{}, nullptr, static_cast<u16>(s.template_depth - 1), declarator.loc});
  heads.list.back().params = s.arena.copy(invented_params_);
}

Declaration Parser::describe_declaration(const DeclSpec& spec, Declarator& declarator, Scope& scope) {
  DeclSpec typed;
  const FunctionKind kind = declarator.id ? declarator.id->kind : FunctionKind::Ordinary;
  const bool is_typeless =
      kind != FunctionKind::Ordinary && kind != FunctionKind::Operator && kind != FunctionKind::LiteralOperator;
  // g++ still takes `main()` for `int main()`.
  const bool is_bare_main =
      !spec.has_type && declarator.name && declarator.name->text() == "main" && declarator.function_part();
  if (is_bare_main) s.report(declarator.loc, Diag::ImplicitInt, declarator.name);
  if (is_typeless == spec.has_type && !is_bare_main)
    s.report(declarator.loc, is_typeless ? Diag::ResultTypeNotAllowed : Diag::DeclarationNeedsType, declarator.name);
  if (is_typeless)
    typed.type = kind == FunctionKind::Conversion       ? declarator.id->type
                 : kind == FunctionKind::DeductionGuide ? s.types.auto_type()
                                                        : s.types.void_type();
  const u32 first_bound = s.pending_bounds.size();
  const QualType type = type_of_declarator(s, is_typeless ? typed : spec, declarator);
  if (s.pending_bounds.size() != first_bound) declare_pending_bounds(s, first_bound);

  Context* context = declarator.entered ? declarator.entered : scope.context;
  if (kind == FunctionKind::Destructor && !spec.is_friend && context->is<Record>()) {
    const QualType named = declarator.id->type;
    if (named != context->as<Record>().type && !named->is_dependent())
      s.report(declarator.loc, Diag::DestructorNameDiffers, named, context);
  }
  if (spec.is_friend && declarator.id && declarator.id->qualifier.context) context = declarator.id->qualifier.context;
  return {spec,
          declarator,
          type,
          scope,
          *context,
          own_head(spec.heads, declarator.entered),
          scope.kind == ScopeKind::Class ? access_ : Access::Public};
}

// Sees what follows the declarator, and reads it unless it is an initializer or a body.
void Parser::parse_declarator_end(Declaration& declaration) {
  const bool is_function = declaration.type->is_function() || declaration.declarator.function_part();
  if (!is_function || declaration.spec.storage == StorageClass::Typedef) {
    if (declaration.scope.kind == ScopeKind::Class && accept(TokenKind::Colon)) {
      declaration.bit_width = parse_conditional();
      parse_attributes(declaration.declarator.attributes);
    }
    declaration.has_initializer = is(TokenKind::Equal) || is(TokenKind::LBrace) || is(TokenKind::LParen);
  } else if (is(TokenKind::LBrace) || is(TokenKind::Colon) || is(TokenKind::KwTry)) {
    declaration.end = FunctionEnd::Body;
  } else if (accept(TokenKind::Equal)) {
    const bool is_zero = is(TokenKind::Number) && at_->spelling() == "0";
    if (!is_zero && !is(TokenKind::KwDefault) && !is(TokenKind::KwDelete))
      return report_expected("'0', 'default' or 'delete'");
    declaration.end = is_zero                    ? FunctionEnd::Pure
                      : is(TokenKind::KwDefault) ? FunctionEnd::Default
                                                 : FunctionEnd::Delete;
    advance();
  }
}

Initializer Parser::parse_cxx_initializer() {
  Initializer init{.loc = loc()};
  ExprList args;
  if (accept(TokenKind::Equal)) {
    init.style = InitStyle::Copy;
    args.push_back(parse_initializer());
  } else if (is(TokenKind::LBrace)) {
    init.style = InitStyle::DirectList;
    args.push_back(parse_braces());
    // The checker expects braces for this style.
    if (args[0]->is_error()) init.style = InitStyle::Copy;
  } else if (is(TokenKind::LParen)) {
    init.style = InitStyle::Direct;
    parse_arguments(args);
  }
  init.args = s.nodes.copy(args);
  return init;
}

void Parser::parse_variable_initializer(Decl* decl) {
  const Token* begin = at_;
  const bool has_initializer = is(TokenKind::Equal) || is(TokenKind::LBrace) || is(TokenKind::LParen);
  Variable* variable = decl ? decl->try_as<Variable>() : nullptr;
  if (!variable || (variable->is_templated && !variable->parent->is<Function>())) {
    if (!has_initializer) return;
    const ScopedValue initialized(s.initialized_decl, variable);
    variable&& is_checked_at_once(*variable) ? void(parse_cxx_initializer()) : skip_initializer();
    if (variable) variable->deferred = defer_in_place(begin);
    if (!decl || !decl->is<Field>()) return;
    decl->as<Field>().deferred = defer(begin);
    class_members_.push_back(decl);
    return;
  }
  // The initializer's first name was looked up before the variable existed.
  if (named_at_ == at_ + 1 && named_.name.name == variable->name) named_at_ = nullptr;
  const ScopedValue initialized(s.initialized_decl, variable);
  if (!has_initializer && variable->instance && variable->instance->kind == InstanceKind::ExplicitSpecialization &&
      !variable->is_defined)
    return;
  if (!has_initializer && (variable->initializer || variable->value)) {
    // The definition of a member that was initialized in its class.
    if (variable->is_defined) s.definitions->add(*variable);
  } else if (has_initializer || (variable->is_defined && !variable->is_instantiated)) {
    variable->is_instantiated = true;
    finish_cxx_variable(s, *variable, parse_cxx_initializer());
  }
}

// Whether `[names]` follows, perhaps after `&` or `&&`.
bool Parser::starts_binding_names() const {
  const Token* at = at_ + (is(TokenKind::Amp) || is(TokenKind::AmpAmp));
  return at->is(TokenKind::LBracket) && at[1].is(TokenKind::Identifier);
}

std::span<NamedExpr*> Parser::parse_binding_names(Declarator& declarator) {
  if (DeclaratorPart reference{}; parse_pointer_operator(declarator, reference)) declarator.parts.push_back(reference);
  declarator.loc = advance();
  SmallVector<NamedExpr*, 4> names;
  do {
    const SourceLoc where = loc();
    if (Name* name = expect_identifier()) names.push_back(&s.make_decl<NamedExpr>(name, where, s.context()));
  } while (accept(TokenKind::Comma));
  expect_closing(TokenKind::RBracket);
  declarator.name = names[0]->name;
  return s.arena.copy(names);
}

void Parser::parse_simple_declaration(const TemplateHeads* heads, bool is_extern) {
  Scope& scope = declaration_scope(s);
  // A member's declaration outside its class may use the class's private names before it says which class that is.
  std::optional<DelayedAccess> access;
  if (scope.kind == ScopeKind::Namespace || is(TokenKind::KwFriend)) access.emplace(s);
  const bool ignores_access = heads && (heads->instantiation || heads->list.back().params.empty());
  const auto finish_access = [&](Decl* declared) {
    if (access) ignores_access ? access->abandon() : access->finish(declared);
    access.reset();
  };

  DeclSpec spec{.heads = heads};
  if (leading_attributes_end_ == stream_.position(at_)) spec.attributes = leading_attributes_;
  parse_specifiers(spec, Specifiers::Declaration);
  if (is_extern && spec.storage == StorageClass::None) spec.storage = StorageClass::Extern;
  if (is(TokenKind::Semicolon) || spec.lacks_semicolon) {
    finish_access(spec.tag);
    if (spec.has_type) finish_empty_cxx_declaration(s, spec, access_);
    return end_statement();
  }
  if (spec.defines_tag && heads) return refuse_declaration(Diag::Expected, "';'", "a declarator");
  do {
    const ScopedValue restored(s.scope, s.scope);
    const ScopedValue depth(s.template_depth, s.template_depth);
    const ScopedValue written_heads(spec.heads, spec.heads);
    const ScopedValue outer_params(invented_params_, {});
    Declarator declarator(scope.kind == ScopeKind::Class ? DeclaratorUse::Member : DeclaratorUse::Ordinary);
    declarator.spec = &spec;
    declarator.loc = loc();
    declarator.pragma_visibility =
        scope.kind == ScopeKind::Namespace ? pragma_state().visibility : Visibility::Unspecified;
    parse_attributes(declarator.attributes);
    if (starts_binding_names()) {
      if (heads) return refuse_declaration(Diag::CannotBeTemplate, "a structured binding");
      const std::span<NamedExpr*> names = parse_binding_names(declarator);
      Variable& object = declare_structured_binding(s, describe_declaration(spec, declarator, scope), names);
      finish_structured_binding(s, object, names, parse_cxx_initializer());
      break;
    }
    if (!(declarator.use == DeclaratorUse::Member && is(TokenKind::Colon))) parse_declarator(declarator);
    if (declarator.is_invalid) {
      is_recovering_ = true;
      break;
    }
    TemplateHeads abbreviated;
    if (!invented_params_.empty() && invented_params_.back()->is_implicit) {
      add_invented_head(abbreviated, declarator);
      spec.heads = &abbreviated;
    }
    for (bool goes_on = true; goes_on;) {
      parse_attributes(declarator.attributes);
      if (is(TokenKind::KwRequires)) {
        parse_trailing_requires_clause(declarator);
      } else if (is(TokenKind::KwAsm)) {
        parse_asm_label(declarator.attributes);
      } else if ((goes_on = is_word(*at_, "override") || is_word(*at_, "final"))) {
        (is_word(*at_, "final") ? declarator.is_final : declarator.is_override) = true;
        advance();
      }
    }
    Declaration declaration = describe_declaration(spec, declarator, scope);
    parse_declarator_end(declaration);
    Decl* decl = declaration.type->is_error() && declarator.function_part() ? nullptr : declare_cxx(s, declaration);
    finish_access(decl);
    Function* function = decl ? decl->try_as<Function>() : nullptr;
    if (declaration.end == FunctionEnd::Body) {
      if (!declarator.function_part() || scope.is_local()) return report_missing(TokenKind::Semicolon), end_statement();
      return define_function(function, *declarator.function_part());
    }
    if (function) check_deferred_parts(*function);
    if (!function) parse_variable_initializer(decl);
    if ((spec.is_constinit || spec.is_consteval) && decl) check_constant_specifiers(s, spec, *decl);
  } while (!heads && accept(TokenKind::Comma));
  end_statement();
}

}  // namespace quern
