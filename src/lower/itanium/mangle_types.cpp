// The mangling of types and template arguments.
#include "ast/constant_parts.h"
#include "ast/dependent_expr.h"
#include "base/name.h"
#include "base/stack.h"
#include "lower/itanium/mangler.h"

namespace quern::lower {
namespace {

// Empty for a type that is not fundamental.
constexpr std::string_view fundamental_code(TypeKind kind) {
  switch (kind) {
  case TypeKind::Void: return "v";
  case TypeKind::NullPtr: return "Dn";
  case TypeKind::Bool: return "b";
  case TypeKind::Char: return "c";
  case TypeKind::SChar: return "a";
  case TypeKind::UChar: return "h";
  case TypeKind::Char8: return "Du";
  case TypeKind::Char16: return "Ds";
  case TypeKind::Char32: return "Di";
  case TypeKind::WChar: return "w";
  case TypeKind::Short: return "s";
  case TypeKind::UShort: return "t";
  case TypeKind::Int: return "i";
  case TypeKind::UInt: return "j";
  case TypeKind::Long: return "l";
  case TypeKind::ULong: return "m";
  case TypeKind::LongLong: return "x";
  case TypeKind::ULongLong: return "y";
  case TypeKind::Int128: return "n";
  case TypeKind::UInt128: return "o";
  case TypeKind::Float16: return "DF16_";
  case TypeKind::Float: return "f";
  case TypeKind::Float32: return "DF32_";
  case TypeKind::Float32x: return "DF32x";
  case TypeKind::Double: return "d";
  case TypeKind::Float64: return "DF64_";
  case TypeKind::Float64x: return "DF64x";
  case TypeKind::LongDouble: return "e";
  case TypeKind::Float128: return "g";
  default: return {};
  }
}

const Tag* tag_of(QualType type) {
  return type->is_enum() ? static_cast<const Tag*>(type.enumeration()) : type.record();
}

// Whether the name of a template is written between N and E.
bool is_nested(TemplateArg name) {
  const auto* known = name->try_as<TemplateNameType>();
  if (!known) return name->kind == TypeKind::DependentName;
  const Context* scope = known->decl->parent;
  if (!scope || !scope->parent) return false;
  return !scope->is<Namespace>() || scope->parent->parent || !scope->name || scope->name->text() != "std";
}

// decltype of a name or of a member access asks for a declared type.
bool names_entity(const Expr& expr) {
  if (expr.is_parenthesized) return false;
  if (expr.kind != ExprKind::Dependent) return expr.kind == ExprKind::Variable || expr.kind == ExprKind::Member;
  const Form form = expr.as<DependentExpr>().form;
  return form <= Form::Member && form != Form::This;
}

}  // namespace

void Mangler::put_qualifiers(Qualifiers qualifiers) {
  if (qualifiers & kRestrict) put('r');
  if (qualifiers & kVolatile) put('V');
  if (qualifiers & kConst) put('K');
}

void Mangler::put_type(QualType type) {
  if (type.qualifiers() == 0) {
    if (const std::string_view code = fundamental_code(type->kind); !code.empty()) return put(code);
    if (const auto* placeholder = type->try_as<AutoType>()) {
      if (placeholder->deduced_template) return put_type(placeholder->deduced_template);
      return put(placeholder->is_decltype ? "Dc" : "Da");
    }
    if (type->kind == TypeKind::TemplateName) return put_template_name(type, false);
  }
  if (substitute(type.bits())) return;
  if (type->is_array()) {
    put_array_type(type);
  } else if (type.qualifiers() != 0) {
    put_qualifiers(type.qualifiers());
    put_type(type.unqualified());
  } else if (const Tag* tag = tag_of(type)) {
    if (abbreviate(*tag)) return;
    put_name(*tag);
  } else {
    put_compound_type(*type.type());
  }
  remember(type.bits());
}

void Mangler::put_compound_type(const Type& type) {
  check_nesting();
  const auto wrap = [&](std::string_view code) {
    put(code);
    put_type(type.as<WrapperType>().inner);
  };
  switch (type.kind) {
  case TypeKind::Pointer: return wrap("P");
  case TypeKind::LValueRef: return wrap("R");
  case TypeKind::RValueRef: return wrap("O");
  case TypeKind::Complex: return wrap("C");
  case TypeKind::Expansion: return wrap("Dp");
  case TypeKind::UnderlyingType: return wrap("u17__underlying_type");
  case TypeKind::Function: return put_function_type(type.as<FunctionType>());
  case TypeKind::Parameter: return put_parameter(type.as<ParameterType>());
  case TypeKind::BoundPack: return put_argument(type.as<BoundPackType>().pack);
  case TypeKind::MemberPointer: {
    const auto& member = type.as<MemberPointerType>();
    put('M');
    put_type(member.owner);
    if (!member.inner->is_function()) return put_type(member.inner);
    // The type of a member function belongs to its class: it takes a number, but nothing else matches it.
    put_function_type(member.inner->as<FunctionType>());
    return remember(std::uintptr_t{0});
  }
  case TypeKind::Vector: {
    const auto& vector = type.as<ArrayType>();
    put("Dv");
    if (vector.bound == ArrayBound::Dependent) {
      put('_');
      put_argument_expression(vector.count_argument);
    } else {
      put_number(vector.count);
    }
    return wrap("_");
  }
  case TypeKind::Specialization:
  case TypeKind::DependentName: {
    const auto* specialization = type.try_as<SpecializationType>();
    const bool is_wrapped = !specialization || is_nested(specialization->name);
    if (is_wrapped) put('N');
    put_dependent_name(type);
    if (is_wrapped) put('E');
    return;
  }
  case TypeKind::Decltype: {
    const Expr& expr = *type.as<ExpressionType>().expr;
    put(names_entity(expr) ? "Dt" : "DT");
    put_expression(expr);
    return put('E');
  }
  default: QUERN_UNREACHABLE("a type that has no mangling");
  }
}

void Mangler::put_function_type(const FunctionType& type) {
  put_qualifiers(type.flags.this_qualifiers);
  if (type.noexcept_argument) {
    put("DO");
    put_argument_expression(type.noexcept_argument);
    put('E');
  } else if (type.flags.is_noexcept) {
    put("Do");
  }
  put('F');
  put_signature(type, true);
  if (type.flags.ref_qualifier != RefQualifier::None) put(type.flags.ref_qualifier == RefQualifier::LValue ? 'R' : 'O');
  put('E');
}

void Mangler::put_signature(const FunctionType& type, bool has_result) {
  if (has_result) {
    // Only the outermost result is taken to be a trailing one, which is inside its declarator.
    const ScopedValue trailing(function_depth_, std::max(function_depth_, 1u));
    put_type(type.result);
  }
  const ScopedValue functions(function_depth_, function_depth_ + 1);
  const ScopedValue parameters(parameter_depth_, parameter_depth_ + 1);
  for (const QualType param : type.params) put_type(param);
  if (type.flags.is_variadic) return put('z');
  if (type.params.empty()) put('v');
}

void Mangler::put_array_type(QualType type) {
  const auto& array = type->as<ArrayType>();
  put('A');
  if (array.bound == ArrayBound::Fixed) put_number(array.count);
  if (array.bound == ArrayBound::Dependent) put_argument_expression(array.count_argument);
  put('_');
  put_type(type.element());
}

// A Specialization or DependentName, without the N and E around it.
void Mangler::put_dependent_name(const Type& type) {
  if (const auto* specialization = type.try_as<SpecializationType>()) {
    put_template_name(specialization->name, true);
    // The arguments of a template template parameter stand as they were written.
    const auto* parameter = specialization->name->try_as<ParameterType>();
    const bool is_known =
        parameter && template_ && parameter->index < template_->params.size() && !specialization->is_converted;
    const std::span<TemplateParam*> params =
        is_known ? template_->params[parameter->index]->params : std::span<TemplateParam*>();
    return put_arguments(specialization->args, !params.empty() && params.back()->is_pack ? params.size() - 1 : ~u64{0});
  }
  put_type_prefix(type.as<DependentNameType>().qualifier);
  put_source_name(type.as<DependentNameType>().name->text());
}

void Mangler::put_type_prefix(QualType type) {
  type = type.unqualified();
  if (const Tag* tag = tag_of(type)) return put_prefix(tag);
  if (type->kind != TypeKind::Specialization && type->kind != TypeKind::DependentName) return put_type(type);
  if (substitute(type.bits())) return;
  put_dependent_name(*type.type());
  remember(type.bits());
}

void Mangler::put_template_name(TemplateArg name, bool is_prefix) {
  const auto* known = name->try_as<TemplateNameType>();
  if (!known) return put_type_prefix(name);
  if (substitute(*known->decl)) return;
  const bool is_wrapped = !is_prefix && is_nested(name);
  if (is_wrapped) put('N');
  put_template_prefix(*known->decl, *known->decl, 0);
  if (is_wrapped) put('E');
}

void Mangler::put_parameter(const ParameterType& parameter) {
  put('T');
  put_index(parameter.index);
}

// Those from `first_packed` on are written as one pack.
void Mangler::put_arguments(TemplateArgs args, u64 first_packed) {
  check_nesting();
  const std::span<const TemplateArg> all = args->elements;
  put('I');
  for (const TemplateArg argument : all.first(std::min<u64>(first_packed, all.size()))) put_argument(argument);
  if (first_packed <= all.size()) {
    put('J');
    for (const TemplateArg argument : all.subspan(first_packed)) put_argument(argument);
    put('E');
  }
  put('E');
}

void Mangler::put_argument(TemplateArg argument) {
  if (const auto* pack = argument->try_as<PackType>()) {
    put('J');
    for (const TemplateArg element : pack->elements) put_argument(element);
    return put('E');
  }
  if (kind_of_argument(argument) != ParameterKind::Value) return put_type(argument);
  const auto* value = argument->try_as<ValueType>();
  const auto* expression = argument->try_as<ExpressionType>();
  const bool is_primary = value ? !value->decl || (value->type->is_reference() && value->value == 0 &&
                                                   !SubobjectPath().find_inner(*value->decl, 0, value->type))
                                : expression && expression->expr->kind == ExprKind::Integer;
  if (!is_primary) put('X');
  put_argument_expression(argument);
  if (!is_primary) put('E');
}

void Mangler::put_argument_expression(TemplateArg argument) {
  switch (argument->kind) {
  case TypeKind::Value: {
    const auto& value = argument->as<ValueType>();
    if (value.type->is_floating()) return put_floating(value.type, value.value);
    if (value.type->is_record()) return put_parameter_object(value.decl->as<Variable>());
    if (!value.decl) return put_literal(value.type, value.type->is_integer() ? value.value : 0);
    return put_address(value.type, *value.decl, value.decl->is<Variable>() ? value.value : 0);
  }
  case TypeKind::Parameter: return put_parameter(argument->as<ParameterType>());
  case TypeKind::Expression: return put_expression(*argument->as<ExpressionType>().expr);
  case TypeKind::Expansion: put("sp"); return put_argument_expression(argument.pointee());
  case TypeKind::BoundPack: return put_argument(argument->as<BoundPackType>().pack);
  default: return put_argument(argument);
  }
}

void Mangler::put_literal(QualType type, i128 value, std::string_view type_code) {
  put('L');
  type_code.empty() ? put_type(type.unqualified()) : put(type_code);
  const bool is_negative = type->is_signed && value < 0;
  const u128 magnitude = is_negative ? -static_cast<u128>(value) : value;
  if (is_negative) put('n');
  if (high_half(magnitude) != 0) {
    put(to_decimal(magnitude, false));
  } else if (!type->is_nullptr()) {
    put_number(magnitude);
  }
  put('E');
}

void Mangler::put_entity(const Decl& decl) {
  put("L_Z");
  put_encoding(decl);
  put('E');
}

}  // namespace quern::lower
