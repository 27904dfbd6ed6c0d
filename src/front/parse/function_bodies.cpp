// C++ function bodies and lambdas, and the text that waits to be parsed.
#include "base/activity.h"
#include "diag/cxx_diags.h"
#include "diag/templates_diags.h"
#include "front/parse/parser.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/statements.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool is_local(const Decl& decl) {
  const Context* context = decl.parent;
  while (context->is<Record>()) context = context->parent;
  return context->is<Function>();
}

// `Bases(args)...` in an instance: the type and the arguments are expanded in step.
void expand_member_initializer(Sema& s, const WrittenMemberInit& pattern, SmallVector<WrittenMemberInit, 8>& out,
                               SourceLoc loc) {
  ArgList types;
  expand_pack(s, pattern.type, types, loc);
  const u32 first = out.size();
  for (const QualType type : types)
    out.push_back({nullptr, type, {pattern.initializer.style, s.nodes.copy(pattern.initializer.args), loc}});
  for (u32 position = 0; position < pattern.initializer.args.size(); ++position) {
    Expr* arg = pattern.initializer.args[position];
    if (!(arg->traits & kUnexpandedPack)) continue;
    ExprList values;
    expand_pack(s, arg, values, loc);
    for (u32 i = 0; i < types.size(); ++i)
      out[first + i].initializer.args[position] =
          i < values.size() ? values[i] : s.error(loc, Diag::PacksDifferInLength);
  }
}

}  // namespace

Deferred* Parser::defer_in_place(const Token* begin) {
  return s.arena.make<Deferred>(begin, at_, s.scope, std::min(s.horizon, s.next_sequence), s.next_sequence,
                                s.template_depth, s.has_c_linkage);
}

Deferred* Parser::defer(const Token* begin, std::span<Variable*> params) {
  Deferred* text = defer_in_place(begin);
  text->params = params;
  if (class_depth_ != 0) {
    text->horizon = s.horizon;
    class_texts_.push_back(text);
  }
  return text;
}

// The user's own code is always checked in full.
bool Parser::is_checked_at_once(const Decl& decl) const {
  if (s.options.parse_everything || is_local(decl)) return true;
  if (decl.is_templated) return !s.sources.is_system_header(decl.loc);
  const auto* function = decl.try_as<Function>();
  if (function && function->is_extern_inline) return !s.sources.is_system_header(decl.loc);
  return !s.sources.is_toolchain_header(decl.loc);
}

void Parser::define_function(Function* function, DeclaratorPart& part) {
  const Token* begin = at_;
  skip_function_body();
  if (std::exchange(is_recovering_, false)) return end_statement();
  if (!function) return;
  {
    const ScopedValue in_parameters(s.scope, part.scope);
    function->info->body = defer(begin, part.params);
    function->info->body->exception_list = part.exception_list;
  }
  check_deferred_parts(*function);
}

// Parses a function's default arguments, noexcept condition and body, or a member's initializer, if that should not
// wait.
void Parser::check_deferred_parts(Decl& decl) {
  Function* function = decl.try_as<Function>();
  const auto has_default = [](const Variable* param) { return param->deferred != nullptr; };
  if (function && !function->info->body && !function->info->noexcept_condition &&
      std::none_of(function->params.begin(), function->params.end(), has_default))
    return;
  if (class_depth_ != 0) return void(class_members_.push_back(&decl));
  const bool is_checked = is_checked_at_once(decl);
  if (!function) {
    const ScopedValue cleanups(s.needs_cleanups, false);
    if (is_checked) member_initializer(s, decl.as<Field>(), decl.loc);
    return;
  }
  if (is_checked) {
    const ScopedValue cleanups(s.needs_cleanups, false);
    for (u32 i = 0; i < function->params.size(); ++i) {
      if (has_default(function->params[i])) default_argument(s, *function, i, decl.loc);
    }
    if (function->info->noexcept_condition)
      function->is_templated ? evaluate_noexcept_condition(s, *function) : is_noexcept(s, *function);
  }
  if (!function->info->body) return;
  if (is_checked || (!function->is_templated && !function->is_inline)) {
    parse_deferred_body(s, *function, decl.loc);
  } else if (!function->is_templated) {
    note_deferred_definition(s, *function);
  }
}

void Parser::finish_outermost_class(u32 first_text, u32 first_member) {
  for (Deferred* text : std::span(class_texts_).subspan(first_text))
    text->horizon = std::min(s.horizon, s.next_sequence);
  class_texts_.truncate(first_text);
  const SmallVector<Decl*, 32> members(std::span<Decl* const>(class_members_).subspan(first_member));
  class_members_.truncate(first_member);
  for (Decl* member : members) check_deferred_parts(*member);
}

void Parser::parse_function_body(Function& function) {
  s.pragmas->apply_options(function, pragma_state());
  FunctionState state;
  begin_cxx_function(s, state, function);
  TryStmt* handlers = is(TokenKind::KwTry) ? s.make_stmt<TryStmt>(StmtKind::Try, advance()) : nullptr;
  if (handlers) handlers->region = open_region(s, Region::Kind::Try, nullptr, handlers->loc);
  if (function.function_kind == FunctionKind::Constructor) {
    parse_member_initializers(function);
  } else if (function.function_kind == FunctionKind::Destructor && !s.in_template()) {
    use_subobject_destructors(s, function);
  }
  while (!is(TokenKind::LBrace) && !is(TokenKind::Eof)) report_missing(TokenKind::LBrace), skip_group();
  BlockStmt* block = parse_block(true);
  if (handlers) {
    handlers->body = block;
    state.region = handlers->region->outer;
    parse_handlers(*handlers);
  }
  finish_cxx_function(s, handlers ? static_cast<Stmt*>(handlers) : block);
}

// False after a syntax error. `is_element` says that it is being parsed for one element of an expansion.
bool Parser::parse_member_initializer(Function& constructor, bool is_element,
                                      SmallVector<WrittenMemberInit, 8>& written) {
  if (!starts_name()) return report_expected("a member or base class"), false;
  WrittenMemberInit init;
  const SourceLoc where = loc();
  if (is_plain_name() && !is_element) {
    // A parameter may have the same name as a member or a base.
    ParsedName parsed;
    parsed.name = {.name = expect_identifier(), .loc = where};
    const ScopedValue outside(s.scope, s.scope->parent);
    look_up(parsed, LookupKind::Ordinary, nullptr);
    if (parsed.lookup.empty()) lookup_qualified(s, *constructor.parent, parsed.name.name, parsed.lookup);
    resolve(parsed, nullptr);
    Decl* decl = parsed.lookup.single();
    if (decl && (decl->is<Field>() || decl->is<IndirectField>())) {
      init.member = decl;
    } else if (!s.in_template() || !parsed.lookup.has_dependent_base) {
      init.type = require_type(parsed);
    }
  } else {
    init.type = require_type(take_name());
  }
  if (!is(TokenKind::LParen) && !is(TokenKind::LBrace)) return report_missing(TokenKind::LParen), false;
  const ScopedValue cleanups(s.needs_cleanups, s.needs_cleanups);
  init.initializer = parse_cxx_initializer();
  init.initializer.loc = where;
  const bool is_expansion = !is_element && accept(TokenKind::Ellipsis);
  if (s.in_template() || (init.type && init.type->is_error())) return true;
  is_expansion&& init.type ? expand_member_initializer(s, init, written, where) : void(written.push_back(init));
  return true;
}

void Parser::parse_member_initializers(Function& constructor) {
  SmallVector<WrittenMemberInit, 8> written;
  for (bool goes_on = accept(TokenKind::Colon); goes_on; goes_on = accept(TokenKind::Comma)) {
    if (expand_lambda_item([&] { parse_member_initializer(constructor, true, written); })) continue;
    if (!parse_member_initializer(constructor, false, written)) return;
  }
  if (!s.in_template()) set_member_initializers(s, constructor, written);
}

void Parser::parse_captures(CaptureDefault& by_default, SmallVector<CaptureSyntax, 4>& captures) {
  if (is(TokenKind::Equal) || (is(TokenKind::Amp) && (peek().is(TokenKind::Comma) || peek().is(TokenKind::RBracket)))) {
    by_default = is(TokenKind::Equal) ? CaptureDefault::Copy : CaptureDefault::Reference;
    advance();
    if (!accept(TokenKind::Comma)) return;
  }
  if (is(TokenKind::RBracket)) return;
  do {
    CaptureSyntax capture{.loc = loc()};
    if (is(TokenKind::KwThis) || (is(TokenKind::Star) && peek().is(TokenKind::KwThis))) {
      capture.by_reference = !accept(TokenKind::Star);
      advance();
    } else {
      capture.by_reference = accept(TokenKind::Amp);
      capture.is_expansion = accept(TokenKind::Ellipsis);
      if (!(capture.name = expect_identifier())) return;
      capture.is_expansion |= accept(TokenKind::Ellipsis);
      ExprList values;
      const auto parse_value = [&] { advance(), values.push_back(parse_initializer()); };
      capture.is_expanded = capture.is_expansion && is(TokenKind::Equal) && may_expand_lambdas() &&
                            expand_lambda_pattern(end_of_item(at_), parse_value);
      capture.initializer = capture.is_expanded ? Initializer{InitStyle::Copy, s.nodes.copy(values), capture.loc}
                                                : parse_cxx_initializer();
    }
    captures.push_back(capture);
  } while (accept(TokenKind::Comma));
}

Expr* Parser::parse_lambda() {
  const ScopedValue nested(greater_is_operator_, true);
  // A function's body is parsed again as a whole.
  Deferred* text =
      s.in_template() && (!s.function || !s.function->function->is_templated) ? defer_in_place(at_) : nullptr;
  const SourceLoc where = advance();
  CaptureDefault by_default = CaptureDefault::None;
  SmallVector<CaptureSyntax, 4> captures;
  parse_captures(by_default, captures);
  if (!expect_closing(TokenKind::RBracket)) return s.make_error(where);

  const OpenScope own_scope(s, ScopeKind::Block);
  Record& closure = begin_lambda(s, by_default, captures, where);
  {
    const ScopedValue<Position> outside(s, s);
    const ScopedValue outside_class(class_depth_, 0);
    const ScopedValue outer_params(invented_params_, {});
    const OpenScope head_scope(s, ScopeKind::TemplateParams);
    TemplateHead head{{}, head_scope.get(), s.template_depth, where};
    const QualifiedName id{
        .name = operator_name(s, Operator::Call), .kind = FunctionKind::Operator, .op = Operator::Call, .loc = where};
    DeclSpec spec{.type = s.types.auto_type(), .has_type = true};
    Declarator declarator(DeclaratorUse::TypeName);
    declarator.loc = where;
    declarator.name = id.name;
    declarator.id = &id;
    if (accept(TokenKind::Less)) {
      ++s.template_depth;
      const ScopedValue closes(greater_is_operator_, false);
      do invented_params_.push_back(parse_template_parameter(invented_params_.size()));
      while (!is_recovering_ && accept(TokenKind::Comma));
      expect(TokenKind::Greater);
      head.requires_clause = parse_requires_clause();
    }
    parse_attributes(declarator.attributes);
    if (accept(TokenKind::LParen)) {
      parse_cxx_function_part(declarator, &spec);
      if (is(TokenKind::KwRequires)) parse_trailing_requires_clause(declarator);
    } else {
      declarator.parts.push_back(
          {.kind = DeclaratorPart::Kind::Function, .loc = where, .scope = OpenScope(s, ScopeKind::Prototype).get()});
    }
    DeclaratorPart& part = declarator.parts[0];
    part.flags.this_qualifiers = std::exchange(spec.storage, StorageClass::None) == StorageClass::Mutable ? 0 : kConst;
    QualType type = type_of_declarator(s, spec, declarator);
    // In a template, the lambda may stand in an expansion.
    if (head.depth == 0 && (type->traits & kUnexpandedPack)) type = s.type_error(where, Diag::PackIsNotExpanded);
    if (!is(TokenKind::LBrace) || type->is_error()) {
      is(TokenKind::LBrace) ? skip_braces() : void(report_missing(TokenKind::LBrace));
      return s.make_error(where);
    }
    head.params = s.arena.copy(invented_params_);
    Scope class_scope{.context = &closure, .kind = ScopeKind::Class};
    const Declaration declaration{spec,  declarator,     type,  class_scope,      closure,
                                  &head, Access::Public, false, FunctionEnd::Body};
    Function& call = make_declared_function(s, declaration);
    finish_new_function(s, call, declaration);
    apply_attributes(s, call, spec, declarator);
    call.is_constexpr |= s.language.year >= 2017;
    Decl& declared = head.params.empty() ? static_cast<Decl&>(call) : declare_template(s, head, call);
    {
      const ScopedValue in_own_scope(s.scope, own_scope.get());
      const ScopedValue depth(s.template_depth, head.depth);
      declare_call_operator(s, closure, declared);
    }

    reopen_scope(s, *part.scope);
    part.scope->kind = ScopeKind::Function;
    part.scope->context = &call;
    if (!head.params.empty()) (call.info->body = defer(at_, part.params))->end = after_group(at_);
    s.is_unevaluated = s.needs_cleanups = false;
    s.initialized_decl = s.access_context = nullptr;
    const ScopedValue being_defined(call.info->is_being_defined, true);
    FunctionState* enclosing = s.function;
    parse_function_body(call);
    s.function = enclosing;
    close_scope(s);
  }
  if (text) text->end = at_;
  return finish_lambda(s, closure, text, where);
}

template <class Parse>
auto DeferredParser::parse(const Deferred& text, Parse parse) {
  Parser parser(sema_, stream_);
  parser.at_ = text.begin;
  parser.limit_ = stream_.limit();
  parser.is_instantiating_ = text.template_depth != sema_.template_depth;
  const auto has = [&](TokenKind kind) {
    return std::any_of(text.begin, text.end, [&](const Token& token) { return token.is(kind); });
  };
  parser.may_expand_lambdas_ = parser.is_instantiating_ && has(TokenKind::Ellipsis) && has(TokenKind::LBracket);
  const auto place = [&] { return parser.describe_position(); };
  const Activity activity("parsing at", &place);
  return parse(parser);
}

void DeferredParser::parse_body(Function& function, const Deferred& text) {
  parse(text, [&](Parser& parser) {
    if (text.exception_list) {
      const ScopedValue list(parser.at_, text.exception_list);
      function.allowed_exceptions = parser.parse_exception_list();
    }
    parser.parse_function_body(function);
  });
}

Initializer DeferredParser::parse_initializer(const Deferred& text) {
  return parse(text, [&](Parser& parser) {
    const Initializer init = parser.parse_cxx_initializer();
    if (parser.at_ != text.end) parser.report_expected("the end of the initializer");
    return init;
  });
}

Expr* DeferredParser::parse_expression(const Deferred& text) {
  return parse(text, [](Parser& parser) { return parser.parse_cxx_primary(); });
}

Expr* DeferredParser::parse_constraint(const Deferred& text) {
  return parse(text, [&](Parser& parser) {
    Expr* constraint = parser.parse_constraint_expression();
    if (parser.at_ != text.end) parser.report_missing(TokenKind::Semicolon);
    return constraint;
  });
}

void DeferredParser::parse_static_assert(const Deferred& text) {
  parse(text, [](Parser& parser) { parser.parse_static_assert(); });
}

}  // namespace quern
