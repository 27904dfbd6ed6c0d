// Deducing a type from an initializer: auto and decltype(auto).
#include "diag/templates_diags.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

// `template<class T>`, for deducing what `auto` stands for.
const Template& invented_template(Sema& s) {
  Template*& invented = template_state(s).invented_template;
  if (invented) return *invented;
  const std::span<TemplateParam*> params = s.arena.make_array<TemplateParam*>(1);
  params[0] = &s.make_decl<TemplateParam>(s.names.intern("auto"), {}, s.global);
  params[0]->arg = s.types.parameter(ParameterKind::Type, 0, 0, false);
  return *(invented = &make_unchecked_template(s, params, 0, s.make_decl<Typedef>(nullptr, {}, s.global)));
}

QualType replace_auto(Sema& s, QualType declared, QualType replacement, SourceLoc loc) {
  Substituter substituter(s, {}, loc);
  substituter.replace_auto(replacement);
  return substituter.type(declared);
}

bool meets_constraint(Sema& s, QualType declared, QualType deduced, SourceLoc loc) {
  while (declared->kind != TypeKind::Auto)
    declared = declared->is_function() ? declared->as<FunctionType>().result : declared.pointee();
  const QualType constraint = declared->as<AutoType>().constraint;
  return !constraint || has_error(deduced) || require_satisfied(s, constraint, deduced, loc);
}

QualType deduce_auto(Sema& s, QualType declared, Expr* value, SourceLoc loc) {
  const bool is_list = value->kind == ExprKind::Braces;
  if (declared->kind == TypeKind::Auto && !is_list && value->kind != ExprKind::Overloads) {
    const QualType deduced = s.types.decay(value->type).unqualified();
    return meets_constraint(s, declared, deduced, loc) ? deduced.with(declared.qualifiers()) : s.types.error();
  }
  const Template& invented = invented_template(s);
  const auto with_element = [&](QualType element) {
    return replace_auto(s, declared, is_list ? initializer_list_of(s, element, loc) : element, loc);
  };
  const QualType p = with_element(invented.params[0]->arg);
  if (has_error(p)) return p;
  Deducer deducer(s, invented, loc);
  if (deducer.match_argument(p, value) && deducer.deduced()[0])
    return meets_constraint(s, declared, deducer.deduced()[0], loc) ? with_element(deducer.deduced()[0])
                                                                    : s.types.error();
  return is_list ? s.type_error(loc, Diag::PlaceholderNotFromList, declared)
                 : s.type_error(loc, Diag::PlaceholderMismatch, declared, value->type);
}

}  // namespace

QualType deduce_placeholder(Sema& s, QualType declared, const Initializer& init, SourceLoc loc) {
  if (std::any_of(init.args.begin(), init.args.end(), [](const Expr* arg) { return arg->is_error(); }))
    return s.types.error();
  if (declared->is_dependent() || init.is_dependent()) return s.types.basic(TypeKind::Unknown);
  const auto* placeholder = declared->try_as<AutoType>();
  if (placeholder && placeholder->deduced_template) {
    return requalify(deduce_class_arguments(s, *placeholder->deduced_template->as<TemplateNameType>().decl, init, loc),
                     declared.qualifiers());
  }
  const std::span<Expr*> args = init.style == InitStyle::DirectList ? init.args[0]->as<BracesExpr>().items : init.args;
  const bool may_be_list = init.style == InitStyle::Copy && !(placeholder && placeholder->is_decltype);
  if (args.size() != 1 || (args[0]->kind == ExprKind::Braces && !may_be_list))
    return s.type_error(loc, Diag::PlaceholderNeedsOneValue, declared);
  if (placeholder && placeholder->is_decltype) {
    const QualType deduced = build_decltype(s, args[0]);
    return meets_constraint(s, declared, deduced, loc) ? deduced : s.types.error();
  }
  Expr* value = placeholder ? resolve_lone_function(s, args[0]) : args[0];
  return value->is_error() ? s.types.error() : deduce_auto(s, declared, value, loc);
}

}  // namespace quern
