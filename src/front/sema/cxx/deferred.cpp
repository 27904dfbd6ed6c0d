#include "front/sema/cxx/deferred.h"

#include "diag/cxx_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/captures.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/state.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/definitions.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

// How a declaration came from a pattern; null if it did not.
const Instance* origin_of(const Decl& decl) {
  const auto own_or_templates = [](const Instance* own, const Template* described) {
    return own ? own : described ? described->instance : nullptr;
  };
  switch (decl.kind) {
  case DeclKind::Function: {
    const Function& function = decl.as<Function>();
    return own_or_templates(function.instance, function.info ? function.info->described_template : nullptr);
  }
  case DeclKind::Record:
    return own_or_templates(decl.as<Record>().instance, decl.as<Record>().info->described_template);
  case DeclKind::Variable: return decl.as<Variable>().instance;
  case DeclKind::Field: return decl.as<Field>().instance ? decl.as<Field>().instance : origin_of(*decl.parent);
  default: return nullptr;
  }
}

const Decl* pattern_of(const Instance& origin) {
  return origin.pattern && origin.pattern->is<Template>() ? origin.pattern->as<Template>().pattern : origin.pattern;
}

// The pattern that a definition would be taken from.
const Decl* defining_pattern(const Decl& decl) {
  const Instance* origin = origin_of(decl);
  return origin && origin->kind != InstanceKind::ExplicitSpecialization ? pattern_of(*origin) : nullptr;
}

const Function* find_definition(const Function& function) {
  const Decl* at = &function;
  while (at && !(at->as<Function>().info && at->as<Function>().info->body)) at = defining_pattern(*at);
  return at ? &at->as<Function>() : nullptr;
}

// Enters the scope in which deferred text was written, as `owner` sees it: each template parameter names its argument,
// and each class pattern is the instance.
class EnteredText {
 public:
  EnteredText(Sema& s, const Deferred& text, const Decl& owner, SourceLoc point) : s_(s), fresh_(s), text_(text) {
    s.check_stack(point);
    if (!owner.is_templated) collect_levels(owner);
    if (!levels_.empty()) instantiating_.emplace(s, owner, point);
    s.horizon = text.horizon;
    s.template_depth = text.template_depth - levels_.size();
    const Function* function = owner.try_as<Function>();
    Context* lexical =
        function && function->info->friend_of && !function->owner() ? function->info->friend_of : owner.parent;
    enter(*text.scope, owner.is<Record>() ? const_cast<Record*>(&owner.as<Record>()) : lexical);
  }
  EnteredText(Sema& s, const Deferred& text, Levels levels, Context& lexical)
      : s_(s), fresh_(s), text_(text), levels_(levels) {
    s.horizon = text.horizon;
    enter(*text.scope, &lexical);
  }
  EnteredText(const EnteredText&) = delete;
  ~EnteredText() {
    while (s_.scope != s_.file_scope) close_scope(s_);
  }

  // Binds the names that the text gave the function's parameters, and returns the variables that they name.
  std::span<Variable*> bind_parameters(Function& function, ScopeKind kind);

 private:
  void collect_levels(const Decl& owner);
  void enter(const Scope& written, Context* lexical);
  Decl& bound_form(Decl& decl);

  Sema& s_;
  FreshPosition fresh_;
  const Deferred& text_;
  SmallVector<TemplateArgs, 4> levels_;
  std::optional<Instantiating> instantiating_;
};

void EnteredText::collect_levels(const Decl& owner) {
  for (const Decl* at = &owner; at && levels_.size() < text_.template_depth;) {
    const Instance* origin = origin_of(*at);
    if (!origin && at->parent->is<Record>()) origin = origin_of(*owner.parent);
    // A friend that is only declared has its text in the class.
    const Function* function = origin ? nullptr : at->try_as<Function>();
    if (function && function->info->friend_of) origin = origin_of(*function->info->friend_of);
    if (!origin) break;
    for (auto level = origin->levels.rbegin(); level != origin->levels.rend(); ++level) levels_.insert(0, *level);
    at = pattern_of(*origin);
  }
  QUERN_CHECK(levels_.size() == text_.template_depth);
}

Decl& EnteredText::bound_form(Decl& decl) {
  const auto* param = decl.is<TemplateParam>() ? decl.as<TemplateParam>().arg->try_as<ParameterType>() : nullptr;
  if (!param || param->depth >= levels_.size()) return decl;
  TemplateParam& bound = *s_.nodes.make<TemplateParam>(decl.as<TemplateParam>());
  bound.is_templated = false;
  bound.arg = levels_[param->depth]->elements[param->index];
  if (param->is_pack) bound.arg = s_.types.bound_pack(&bound.arg->as<PackType>());
  return bound;
}

// `lexical` is what the innermost class scope of `written` stands for, if that is a pattern.
void EnteredText::enter(const Scope& written, Context* lexical) {
  if (!written.parent) return;
  const bool is_class = written.kind == ScopeKind::Class;
  const bool is_replaced = is_class && written.context->is_templated && !levels_.empty();
  enter(*written.parent, is_class && lexical->parent ? lexical->parent : lexical);
  const bool has_own_context = !written.is_local() || written.kind == ScopeKind::Function;
  Scope& scope = open_scope(s_, written.kind, is_replaced ? lexical : has_own_context ? written.context : nullptr);
  scope.directives = written.directives;
  while (scope.directives && scope.directives->local_sequence >= text_.local_horizon)
    scope.directives = scope.directives->next;
  if (&written == text_.scope && (written.kind == ScopeKind::Prototype || written.kind == ScopeKind::Function)) return;
  SmallVector<const Binding*, 8> bindings;
  for (const Binding* binding = written.newest; binding; binding = binding->previous_in_scope) {
    if (binding->sequence < text_.local_horizon) bindings.push_back(binding);
  }
  while (!bindings.empty()) {
    const Binding& binding = *bindings.pop_back();
    bind(s_, scope, bound_form(*binding.decl)).is_using = binding.is_using;
  }
}

std::span<Variable*> EnteredText::bind_parameters(Function& function, ScopeKind kind) {
  Scope& scope = *s_.scope;
  scope.kind = kind;
  if (kind == ScopeKind::Function) scope.context = &function;
  if (levels_.empty()) {
    SmallVector<Decl*, 8> named;
    for (const Binding* binding = text_.scope->newest; binding; binding = binding->previous_in_scope)
      named.push_back(binding->decl);
    while (!named.empty()) bind(s_, scope, *named.pop_back());
    return text_.params;
  }
  const std::span<Variable*> params = s_.nodes.make_array<Variable*>(function.params.size());
  const auto is_pack = [](const Variable* param) { return param->type->kind == TypeKind::Expansion; };
  const bool has_one_pack = std::count_if(text_.params.begin(), text_.params.end(), is_pack) == 1;
  u32 next = 0;
  for (const Variable* written : text_.params) {
    const QualType pattern = is_pack(written) ? written->type.pointee() : written->type;
    const u32 count = !is_pack(written) ? 1
                      : has_one_pack    ? params.size() + 1 - text_.params.size()
                                        : expansion_length(s_, pattern, levels_);
    // Those of a template argument count, but not those that only another declaration wrote.
    const bool has_own_qualifiers = pattern->kind >= TypeKind::Parameter;
    for (u32 i = next; i < next + count; ++i) {
      Variable& param = *(params[i] = s_.nodes.make<Variable>(*function.params[i]));
      param.name = written->name;
      param.loc = written->loc;
      param.parent = &function;
      param.attrs = written->attrs;
      param.is_templated = false;
      if (!param.type->is_reference())
        param.type = function.signature().params[i].with(pattern.qualifiers() |
                                                         (has_own_qualifiers ? param.type.qualifiers() : 0));
    }
    if (written->name && is_pack(written)) {
      ParamPack& pack = s_.make_decl<ParamPack>(written->name, written->loc, &function);
      pack.elements = params.subspan(next, count);
      bind(s_, scope, pack);
    } else if (written->name) {
      bind(s_, scope, *params[next]);
    }
    next += count;
  }
  // A generic lambda's own parameters may be packs that were expanded when it was read.
  for (const Binding* binding = text_.scope->newest; binding; binding = binding->previous_in_scope) {
    const ParamPack* written = binding->decl->try_as<ParamPack>();
    if (!written) continue;
    ParamPack& pack = s_.make_decl<ParamPack>(written->name, written->loc, &function);
    if (!written->elements.empty())
      pack.elements = params.subspan(written->elements[0]->discriminator, written->elements.size());
    for (Binding& element : ScopeBindings(scope, pack.name)) element.is_hidden = true;
    bind(s_, scope, pack);
  }
  return params;
}

// Parses a default argument or member initializer of `owner`, for a use at `point`. It may be needed again while it is
// being parsed; `slot` holds the error until it is done.
template <class Parse>
Expr* parse_once(Sema& s, Expr*& slot, const Decl& owner, SourceLoc point, Parse parse) {
  // Inside another of these, the outer use is the one that counts.
  CallSite* const outer = s.cxx_state->call_site;
  const bool is_nested = outer && !s.function && s.access_context == outer->owner;
  CallSite site{&owner, is_nested ? outer->caller : s.current_function(), is_nested ? outer->loc : point};
  const ScopedValue current(s.cxx_state->call_site, &site);
  if (!slot) {
    slot = s.make_expr<Expr>(ExprKind::Uninitialized, Category::PRValue, s.types.error(), point);
    slot = parse();
  } else if (slot->kind == ExprKind::Uninitialized && slot->type->is_error()) {
    return s.error(point, Diag::UsedInsideItself);
  }
  Expr* value = slot;
  if (site.is_consulted) slot = nullptr;
  if (is_nested) outer->is_consulted |= site.is_consulted;
  // The cleanups are noted as a FullExpression around what is kept.
  s.needs_cleanups |= value->kind == ExprKind::FullExpression;
  return value->kind == ExprKind::FullExpression ? value->as<UnaryExpr>().operand : value;
}

Expr* convert_initializer(Sema& s, QualType type, const Initializer& init, const InitTarget& target) {
  for (const Expr* arg : init.args) {
    if (!check_substituted(s, arg->traits, arg->loc)) return s.make_error(arg->loc);
  }
  if (!check_substituted(s, type->traits & ~kUnexpandedPack, init.loc)) return s.make_error(init.loc);
  if (type->is_dependent() || init.is_dependent())
    return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, s.types.void_type(), init.loc);
  return finish_full_expression(s, initialize_cxx(s, type, init, target));
}

}  // namespace

bool has_deferred_body(const Function& function) { return find_definition(function) != nullptr; }

void parse_deferred_body(Sema& s, Function& function, SourceLoc point) {
  const Function* definition = function.body ? nullptr : find_definition(function);
  if (!definition || function.info->is_being_defined) return;
  // The errors of a template's body are not repeated for each instance.
  if (definition->is_invalid && !(function.type->traits & kHasAuto)) return;
  const Deferred& text = *definition->info->body;
  const ScopedValue being_defined(function.info->is_being_defined, true);
  function.is_defined = true;
  function.is_inline |= definition->is_inline;
  function.attrs |= definition->attrs;
  // A friend template's specialization may be older than its definition.
  for (const Decl* at = &function; at && !function.info->friend_of; at = defining_pattern(*at)) {
    function.info->friend_of = at->as<Function>().info->friend_of;
  }
  EnteredText entered(s, text, function, point);
  s.has_c_linkage = text.has_c_linkage;
  function.params = entered.bind_parameters(function, ScopeKind::Function);
  const u32 errors_before = s.diags.error_count();
  s.cxx_state->reparser->parse_body(function, text);
  if (function.is_templated && s.diags.error_count() != errors_before) function.is_invalid = true;
}

bool has_deferred_definition(const Variable& variable) {
  for (const Decl* at = defining_pattern(variable); at; at = defining_pattern(*at)) {
    if (at->as<Variable>().is_defined) return true;
  }
  return false;
}

void parse_deferred_initializer(Sema& s, Variable& variable, SourceLoc point) {
  const bool is_defined = has_deferred_definition(variable);
  if (variable.is_instantiated) {
    if (!is_defined || variable.is_defined) return;
    variable.is_defined = true;
    return s.definitions->add(variable);
  }
  const Deferred* text = variable.deferred;
  for (const Decl* at = defining_pattern(variable); at && !text; at = defining_pattern(*at))
    text = at->as<Variable>().deferred;
  if (!text && !is_defined) return;
  variable.is_instantiated = true;
  variable.is_defined |= is_defined;
  if (!text) {
    const FreshPosition fresh(s);
    const Instantiating instantiating(s, variable, point);
    s.scope = scope_of(s, *variable.parent);
    return finish_cxx_variable(s, variable, {.loc = variable.loc});
  }
  const EnteredText entered(s, *text, variable, point);
  s.initialized_decl = &variable;
  finish_cxx_variable(s, variable, s.cxx_state->reparser->parse_initializer(*text));
}

CallSite* consult_call_site(Sema& s) {
  CallSite* site = s.cxx_state->call_site;
  if (!site || s.function || s.access_context != site->owner) return nullptr;
  site->is_consulted = true;
  return site;
}

Expr* default_argument(Sema& s, Function& function, u32 index, SourceLoc point) {
  Variable& param = *function.params[index];
  // A gap among the default arguments has been reported with the declaration.
  if (!has_default_argument(param)) return s.make_error(point);
  return parse_once(s, param.initializer, function, point, [&] {
    const EnteredText entered(s, *param.deferred, function, point);
    s.access_context = &function;
    const InitTarget target{InitTarget::Kind::Argument, nullptr, {Purpose::Kind::Argument, index, &function}};
    return convert_initializer(s, function.signature().params[index],
                               s.cxx_state->reparser->parse_initializer(*param.deferred), target);
  });
}

Expr* member_initializer(Sema& s, Field& field, SourceLoc point) {
  return parse_once(s, field.initializer, field, point, [&] {
    const EnteredText entered(s, *field.deferred, field, point);
    s.this_type = field.record().type;
    s.initialized_decl = s.access_context = &field;
    return convert_initializer(s, field.type, s.cxx_state->reparser->parse_initializer(*field.deferred),
                               {InitTarget::Kind::Member});
  });
}

bool evaluate_noexcept_condition(Sema& s, Function& function) {
  const Deferred& text = *function.info->noexcept_condition;
  EnteredText entered(s, text, function, function.loc);
  entered.bind_parameters(function, ScopeKind::Prototype);
  s.access_context = &function;
  if (function.has_this) s.this_type = lambda_of(&function) ? this_type_in_lambda(function) : function.this_type();
  const TemplateArg value = constant_argument(s, s.cxx_state->reparser->parse_expression(text), s.types.bool_type());
  return value->kind == TypeKind::Value && value->as<ValueType>().value != 0;
}

SmallVector<TemplateParam*, 8> parameters_in_scope(const Deferred& text) {
  SmallVector<TemplateParam*, 8> params;
  for (const Scope* scope = text.scope; scope; scope = scope->parent) {
    if (scope->kind != ScopeKind::TemplateParams) continue;
    for (const Binding* binding = scope->newest; binding; binding = binding->previous_in_scope) {
      TemplateParam* param = binding->sequence < text.local_horizon ? binding->decl->try_as<TemplateParam>() : nullptr;
      if (param && param->arg->kind == TypeKind::Parameter) params.push_back(param);
    }
  }
  return params;
}

Expr* parse_deferred_lambda(Sema& s, const Record& closure, TemplateArgs args, Record* owner, SourceLoc point) {
  const Deferred& text = *closure.info->lambda->text;
  const SmallVector<TemplateParam*, 8> params = parameters_in_scope(text);
  SmallVector<TemplateArgs, 4> levels;
  for (u32 depth = 0; depth < text.template_depth; ++depth) {
    ArgList level;
    for (u32 index = 0; index < params.size(); ++index) {
      const auto& param = params[index]->arg->as<ParameterType>();
      if (param.depth != depth) continue;
      while (level.size() <= param.index) level.push_back(s.types.void_type());
      level[param.index] = args->elements[index];
    }
    levels.push_back(s.types.pack(level));
  }
  s.check_stack(point);
  const EnteredText entered(s, text, levels, owner ? *owner : *closure.parent);
  return s.cxx_state->reparser->parse_expression(text);
}

void parse_deferred_concept(Sema& s, Variable& pattern) {
  const EnteredText entered(s, *pattern.deferred, pattern, pattern.loc);
  pattern.initializer = require_expanded(s, s.cxx_state->reparser->parse_constraint(*pattern.deferred));
}

void check_deferred_assertion(Sema& s, const StaticAssert& assertion, Record& instance) {
  const EnteredText entered(s, *assertion.text, instance, assertion.loc);
  s.cxx_state->reparser->parse_static_assert(*assertion.text);
}

}  // namespace quern
