#include "lower/itanium/visibility.h"

#include "ast/constant.h"
#include "lower/itanium/mangler.h"

namespace quern::lower {
namespace {

ir::Visibility lowered(Visibility visibility) {
  switch (visibility) {
  case Visibility::Protected: return ir::Visibility::Protected;
  case Visibility::Hidden: return ir::Visibility::Hidden;
  case Visibility::Internal: return ir::Visibility::Internal;
  default: return ir::Visibility::Default;
  }
}

bool is_private_itself(const Decl& decl) {
  if (const auto* function = decl.try_as<Function>()) return function->linkage == Linkage::Internal;
  if (const auto* variable = decl.try_as<Variable>()) return variable->linkage == Linkage::Internal;
  if (decl.is<Namespace>()) return !decl.name && decl.parent;
  // Only the one definition of a function that is not inline can name its local types.
  const Function* function = decl.parent ? decl.parent->try_as<Function>() : nullptr;
  if (function) return function->linkage == Linkage::External;
  const Tag* tag = decl.try_as<Tag>();
  if (!tag || tag->name || tag->typedef_name || !tag->parent || !tag->parent->is<Namespace>()) return false;
  const Decl* context = tag->is<Record>() ? tag->as<Record>().closure_context : nullptr;
  return !context || !context->is<Variable>() || context->as<Variable>().linkage != Linkage::Vague;
}

}  // namespace

ir::Visibility Visibilities::of_symbol(const Decl& decl, bool is_defined) {
  const Function* function = decl.try_as<Function>();
  if (hides_inlines_ && is_defined && function && function->is_inline && decl.visibility == Visibility::Unspecified &&
      !(function->instance && function->instance->kind == InstanceKind::ExplicitInstantiation)) {
    return ir::Visibility::Hidden;
  }
  const Exposure exposure = decl_exposure(decl);
  return is_defined || exposure.is_explicit ? lowered(exposure.visibility) : ir::Visibility::Default;
}

ir::Visibility Visibilities::of_type(QualType type) { return lowered(type_exposure(type).visibility); }

Visibilities::Exposure Visibilities::decl_exposure(const Decl& decl) {
  Exposure exposure{fallback_};
  if (const Context* parent = decl.parent) {
    exposure = parent->is<Tag>() ? type_exposure(parent->as<Tag>().type) : decl_exposure(*parent);
  }
  exposure.is_private |= is_private_itself(decl);
  if (const auto* object = decl.try_as<Variable>(); object && object->is_parameter_object) {
    // It is known by its value, and so is no more visible than its type and what it points at.
    exposure.restrict_to(type_exposure(object->type));
    for (const Relocation& address : object->value->relocations) {
      if (address.kind == Relocation::Kind::Variable && address.variable != object)
        exposure.restrict_to(decl_exposure(*address.variable));
      if (address.kind == Relocation::Kind::Function || address.kind == Relocation::Kind::VirtualMember)
        exposure.restrict_to(decl_exposure(*address.function));
    }
  }
  const Instance* instance = instance_of(decl);
  if (instance && instance->args) exposure.restrict_to(type_exposure(instance->args));
  if (const Function* function = decl.try_as<Function>(); function && !function->has_c_linkage) {
    for (const QualType param : function->signature().params) exposure.is_private |= type_exposure(param).is_private;
  }
  if (decl.visibility != Visibility::Unspecified) {
    exposure.visibility = decl.visibility;
    exposure.is_explicit = true;
  }
  return exposure;
}

Visibilities::Exposure Visibilities::type_exposure(QualType type) {
  if (type->id >= types_.size()) types_.resize(type->id + 1);
  if (types_[type->id].visibility == Visibility::Unspecified) {
    const Exposure exposure = compute_exposure(*type.type());
    types_[type->id] = exposure;
  }
  return types_[type->id];
}

Visibilities::Exposure Visibilities::compute_exposure(const Type& type) {
  Exposure exposure{Visibility::Default};
  const auto add = [&](QualType part) { exposure.restrict_to(type_exposure(part)); };
  if (const auto* wrapper = type.try_as<WrapperType>()) add(wrapper->inner);
  switch (type.kind) {
  case TypeKind::Record: return decl_exposure(*type.as<RecordType>().decl);
  case TypeKind::Enum: return decl_exposure(*type.as<EnumType>().decl);
  case TypeKind::TemplateName: return decl_exposure(*type.as<TemplateNameType>().decl);
  case TypeKind::MemberPointer: add(type.as<MemberPointerType>().owner); break;
  case TypeKind::Function:
    add(type.as<FunctionType>().result);
    for (const QualType param : type.as<FunctionType>().params) add(param);
    break;
  case TypeKind::Pack:
    for (const QualType element : type.as<PackType>().elements) add(element);
    break;
  case TypeKind::Value:
    add(type.as<ValueType>().type);
    if (const Decl* decl = type.as<ValueType>().decl) exposure.restrict_to(decl_exposure(*decl));
    break;
  default: break;
  }
  return exposure;
}

}  // namespace quern::lower
