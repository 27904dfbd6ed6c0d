// What the declarations that lookup finds mean as types, templates and qualifiers.
#include "diag/cxx_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/lookup.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

Record* current_instantiation(Sema& s, QualType type) {
  type = type.unqualified();
  if (Record* record = type.record()) return record;
  for (const Scope* scope = s.scope; scope; scope = scope->parent) {
    if (scope->kind == ScopeKind::Class && scope->context->as<Record>().type == type)
      return &scope->context->as<Record>();
  }
  return nullptr;
}

Qualifier qualifier_for(Sema& s, QualType type, SourceLoc loc) {
  type = type.unqualified();
  if (type->is_error()) return {nullptr, type};
  if (Enum* enumeration = type.enumeration()) {
    if (enumeration->instance && !enumeration->first) instantiate_enum(s, *enumeration, loc);
    return {enumeration, type};
  }
  if (type->is_dependent()) return {current_instantiation(s, type), type};
  Record* record = type.record();
  if (!record) return {nullptr, s.type_error(loc, Diag::NotAScope, type)};
  if (!record->is_complete && !record->is_being_defined && !require_complete(s, type, loc, "the qualifier")) {
    return {nullptr, s.types.error()};
  }
  return {record, type};
}

QualType type_of_decl(Sema& s, const Decl& decl) {
  switch (decl.kind) {
  case DeclKind::Record:
  case DeclKind::Enum: return decl.as<Tag>().type;
  case DeclKind::Typedef: return decl.as<Typedef>().type;
  case DeclKind::TemplateParam:
    return decl.as<TemplateParam>().parameter_kind == ParameterKind::Type ? decl.as<TemplateParam>().arg : QualType();
  case DeclKind::Using:
    return decl.as<Using>().is_typename ? s.types.dependent_name(decl.as<Using>().qualifier, decl.name) : QualType();
  default: return {};
  }
}

TemplateArg template_of_decl(Sema& s, Decl& decl) {
  if (Template* templ = decl.try_as<Template>())
    return templ->pattern->is<Function>() ? TemplateArg() : s.types.template_name(templ);
  if (const auto* param = decl.try_as<TemplateParam>())
    return param->parameter_kind == ParameterKind::Template ? param->arg : TemplateArg();
  const Record* record = decl.try_as<Record>();
  if (!record) return {};
  if (record->instance && record->instance->primary) return s.types.template_name(record->instance->primary);
  const auto* pattern = record->type->try_as<SpecializationType>();
  return pattern ? pattern->name : TemplateArg();
}

// Null, with `result` set to a type that stands in, when there is no declaration to give.
Decl* find_member(Sema& s, QualType type, Name* name, bool is_template, SourceLoc loc, QualType& result) {
  const Qualifier qualifier = qualifier_for(s, type, loc);
  result = s.types.error();
  if (qualifier.is_error()) return nullptr;
  Lookup lookup;
  if (qualifier.context) lookup_qualified(s, *qualifier.context, name, lookup);
  if (lookup.empty() && qualifier.is_dependent()) {
    result = s.types.dependent_name(qualifier.type, name, is_template);
    return nullptr;
  }
  if (lookup.empty()) return report_not_found(s, {.qualifier = qualifier, .name = name, .loc = loc}), nullptr;
  if (!check_unambiguous(s, lookup, name, loc)) return nullptr;
  if (lookup.found_in && !check_access(s, *lookup.naming_class, *lookup.found_in, lookup.found[0], nullptr, loc) &&
      s.trap)
    return nullptr;
  return lookup.found[0].decl;
}

QualType member_type(Sema& s, QualType qualifier, Name* name, SourceLoc loc) {
  QualType type;
  const Decl* decl = find_member(s, qualifier, name, false, loc, type);
  if (!decl) return type;
  type = type_of_decl(s, *decl);
  return type ? type : s.type_error(loc, Diag::NotAType, decl);
}

TemplateArg member_template(Sema& s, QualType qualifier, Name* name, SourceLoc loc) {
  TemplateArg result;
  Decl* decl = find_member(s, qualifier, name, true, loc, result);
  if (!decl) return result;
  result = template_of_decl(s, *decl);
  return result ? result : s.type_error(loc, Diag::NotATemplate, decl);
}

}  // namespace quern
