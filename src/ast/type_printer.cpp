// Prints a type as a declaration would spell it: the specifiers, then a declarator built from the inside out.
#include "ast/type_printer.h"

#include "ast/builtins.h"
#include "ast/constant_parts.h"
#include "ast/dependent_expr.h"
#include "ast/template_decl.h"
#include "base/name.h"

namespace quern {
namespace {

// How many types and expressions one text spells out: nested template arguments can double them at each level.
constexpr u32 kMaxParts = 250;

constexpr std::string_view kBasicNames[] = {
    "<error>",
    "void",
    "std::nullptr_t",
    "bool",
    "char",
    "signed char",
    "unsigned char",
    "char8_t",
    "char16_t",
    "char32_t",
    "wchar_t",
    "short",
    "unsigned short",
    "int",
    "unsigned int",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "__int128",
    "unsigned __int128",
    "enum",
    "_Float16",
    "float",
    "_Float32",
    "_Float32x",
    "double",
    "_Float64",
    "_Float64x",
    "long double",
    "_Float128",
};
static_assert(std::size(kBasicNames) == static_cast<u8>(TypeKind::Float128) + 1);

std::string qualifier_words(Qualifiers qualifiers) {
  std::string words;
  for (const auto& [bit, word] : {std::pair{kAtomic, " _Atomic"}, std::pair{kConst, " const"},
                                  std::pair{kVolatile, " volatile"}, std::pair{kRestrict, " restrict"}}) {
    if (qualifiers & bit) words += word;
  }
  return words;
}

// Whether `actual` is what the default argument `pattern` gives with these arguments.
bool is_default(TemplateArg pattern, TemplateArg actual, TemplateArgs args) {
  if (pattern == actual) return true;
  if (const auto* parameter = pattern->try_as<ParameterType>()) {
    return parameter->index < args->elements.size() &&
           args->elements[parameter->index].with(pattern.qualifiers()) == actual;
  }
  const auto* specialization = pattern->try_as<SpecializationType>();
  const Instance* instance = actual->is_record() ? actual.record()->instance : nullptr;
  if (!specialization || !instance || !instance->primary) return false;
  const auto* name = specialization->name->try_as<TemplateNameType>();
  const auto patterns = specialization->args->elements;
  const auto actuals = instance->args->elements;
  return name && name->decl == instance->primary &&
         std::equal(patterns.begin(), patterns.end(), actuals.begin(), actuals.end(),
                    [&](TemplateArg a, TemplateArg b) { return is_default(a, b, args); });
}

class Printer {
 public:
  explicit Printer(bool is_cxx, const Template* names = nullptr) : is_cxx_(is_cxx), names_(names) {}

  std::string declare(QualType type, std::string declarator = {});
  std::string name(const Decl& decl);
  std::string list(std::span<const TemplateArg> items);
  std::string arguments(std::span<const TemplateArg> items) { return "<" + list(items) + ">"; }
  std::string parameters(const FunctionType& function);

 private:
  std::string specifier(QualType type);
  std::string indirection(QualType type, const std::string& declarator);
  std::string bound(const ArrayType& array);
  std::string tag(const Tag& tag);
  std::string own_name(const Decl& decl);
  std::string value(const ValueType& value);
  std::string constant(const ConstantPart& part);
  std::string parameter(const ParameterType& parameter) const;
  std::string expression(const Expr* expr);
  std::string expressions(std::span<Expr* const> exprs);
  std::string operand(const Expr* expr);
  std::string dependent(const DependentExpr& node);
  std::string written_name(const DependentExpr& node);

  const bool is_cxx_;
  const Template* const names_;
  u32 budget_ = kMaxParts;
};

std::string Printer::declare(QualType type, std::string declarator) {
  if (!type || budget_ == 0) return "...";
  --budget_;
  for (;;) {
    if (type->is_pointer() || type->is_reference() || type->is_member_pointer()) {
      declarator = indirection(type, declarator);
      type = type.pointee();
      if (type->is_array() || type->is_function()) declarator = "(" + declarator + ")";
    } else if (type->is_array()) {
      declarator += bound(type->as<ArrayType>());
      type = type.element();
    } else if (type->is_function()) {
      declarator += parameters(type->as<FunctionType>());
      type = type->as<FunctionType>().result;
    } else {
      break;
    }
  }
  const std::string words = qualifier_words(type.qualifiers());
  std::string text = (words.empty() ? "" : words.substr(1) + " ") + specifier(type);
  if (declarator.empty()) return text;
  const bool is_tight = declarator[0] == '[' || (is_cxx_ && (declarator[0] == '*' || declarator[0] == '&'));
  return text + (is_tight ? "" : " ") + declarator;
}

std::string Printer::indirection(QualType type, const std::string& declarator) {
  std::string text = type->kind == TypeKind::LValueRef ? "&" : type->kind == TypeKind::RValueRef ? "&&" : "*";
  if (type->is_member_pointer()) text = declare(type->as<MemberPointerType>().owner) + "::*";
  text += qualifier_words(type.qualifiers());
  const bool is_word = !declarator.empty() && std::string_view("*&[(").find(declarator[0]) == std::string_view::npos;
  return text + (is_word && (is_cxx_ || type.qualifiers()) ? " " : "") + declarator;
}

std::string Printer::bound(const ArrayType& array) {
  switch (array.bound) {
  case ArrayBound::Fixed: return "[" + std::to_string(array.count) + "]";
  case ArrayBound::Variable: return "[*]";
  case ArrayBound::Dependent: return "[" + declare(array.count_argument) + "]";
  case ArrayBound::Unknown: break;
  }
  return "[]";
}

std::string Printer::list(std::span<const TemplateArg> items) {
  std::string text;
  for (const TemplateArg item : items) {
    const std::string next = declare(item);
    text += (text.empty() || next.empty() ? "" : ", ") + next;
    if (budget_ == 0) break;
  }
  return text;
}

std::string Printer::parameters(const FunctionType& function) {
  const FunctionFlags flags = function.flags;
  std::string text = list(function.params);
  if (flags.is_variadic) text += text.empty() ? "..." : ", ...";
  if (text.empty() && flags.has_prototype && !is_cxx_) text = "void";
  text = "(" + text + ")" + qualifier_words(flags.this_qualifiers);
  if (flags.ref_qualifier != RefQualifier::None) text += flags.ref_qualifier == RefQualifier::LValue ? " &" : " &&";
  return flags.is_noexcept ? text + " noexcept" : text;
}

std::string Printer::specifier(QualType type) {
  switch (type->kind) {
  case TypeKind::Bool: return is_cxx_ ? "bool" : "_Bool";
  case TypeKind::NullPtr: return is_cxx_ ? "std::nullptr_t" : "nullptr_t";
  case TypeKind::Enum: return tag(*type.enumeration());
  case TypeKind::Record: return tag(*type.record());
  case TypeKind::Complex: return "_Complex " + declare(type.pointee());
  case TypeKind::Vector: {
    const auto& vector = type->as<ArrayType>();
    const std::string count = bound(vector);
    return "__vector(" + count.substr(1, count.size() - 2) + ") " + declare(vector.inner);
  }
  case TypeKind::Value: return value(type->as<ValueType>());
  case TypeKind::TemplateName: return name(*type->as<TemplateNameType>().decl);
  case TypeKind::Pack: return list(type->as<PackType>().elements);
  case TypeKind::Auto: {
    const auto& placeholder = type->as<AutoType>();
    if (placeholder.deduced_template) return declare(placeholder.deduced_template);
    return placeholder.is_decltype ? "decltype(auto)" : "auto";
  }
  case TypeKind::Overloads: return "<overloaded function or braced list>";
  case TypeKind::Unknown: return "<dependent type>";
  case TypeKind::Parameter: return parameter(type->as<ParameterType>());
  case TypeKind::BoundPack: return "{" + list(type->as<BoundPackType>().pack->elements) + "}";
  case TypeKind::Expansion: return declare(type.pointee()) + "...";
  case TypeKind::Specialization: {
    const auto& specialization = type->as<SpecializationType>();
    return declare(specialization.name) + arguments(specialization.args->elements);
  }
  case TypeKind::DependentName: {
    const auto& dependent = type->as<DependentNameType>();
    return declare(dependent.qualifier) + "::" + std::string(dependent.name->text());
  }
  case TypeKind::Decltype: return "decltype(" + expression(type->as<ExpressionType>().expr) + ")";
  case TypeKind::Expression: return expression(type->as<ExpressionType>().expr);
  case TypeKind::UnderlyingType: return "__underlying_type(" + declare(type.pointee()) + ")";
  default: return std::string(kBasicNames[static_cast<u8>(type->kind)]);
  }
}

std::string Printer::tag(const Tag& tag) {
  if (tag.preferred_name) return name(*tag.preferred_name);
  if (is_cxx_ || !tag.name) return name(tag);
  return (tag.is<Enum>() ? "enum " : tag.as<Record>().is_union() ? "union " : "struct ") + name(tag);
}

std::string Printer::own_name(const Decl& decl) {
  if (const auto* function = decl.try_as<Function>()) {
    switch (function->function_kind) {
    case FunctionKind::Constructor: return own_name(*function->parent);
    case FunctionKind::Destructor: return "~" + own_name(*function->parent);
    case FunctionKind::Conversion: return "operator " + declare(function->signature().result);
    case FunctionKind::Operator: return "operator" + std::string(spelling(function->op));
    default: break;
    }
  }
  if (decl.name) return std::string(decl.name->text());
  if (decl.is<Namespace>()) return "{anonymous}";
  const auto* tag = decl.try_as<Tag>();
  if (!tag) return "<anonymous>";
  if (tag->typedef_name) return std::string(tag->typedef_name->text());
  if (tag->is<Enum>()) return "enum <anonymous>";
  const auto& record = tag->as<Record>();
  return record.call_operator ? "<lambda>" : record.is_union() ? "union <anonymous>" : "struct <anonymous>";
}

std::string Printer::name(const Decl& decl) {
  const Context* scope = is_cxx_ ? visible_parent(decl) : nullptr;
  std::string text;
  if (scope && scope->is<Tag>()) {
    text = tag(scope->as<Tag>()) + "::";
  } else if (scope && scope->parent && (scope->is<Namespace>() || decl.is<Tag>())) {
    text = name(*scope) + (scope->is<Function>() ? "()::" : "::");
  }
  text += own_name(decl);

  const Instance* instance = template_instance(decl);
  if (!instance || !instance->primary || !instance->args) return text;
  std::span<const TemplateArg> args = instance->args->elements;
  const std::span<TemplateParam*> params = instance->primary->params;
  while (!args.empty() && args.size() <= params.size()) {
    const TemplateArg fallback = params[args.size() - 1]->default_arg;
    if (!fallback || !is_default(fallback, args.back(), instance->args)) break;
    args = args.first(args.size() - 1);
  }
  return text + arguments(args);
}

std::string Printer::constant(const ConstantPart& part) {
  const QualType type = part.type.unqualified();
  if (!type->is_record() && !type->is_array()) {
    const Relocation* address = part.address();
    ValueType scalar{};
    scalar.type = type;
    scalar.value = address ? address->addend : part.bits();
    if (address)
      scalar.decl =
          address->kind == Relocation::Kind::Variable ? static_cast<Decl*>(address->variable) : address->function;
    return value(scalar);
  }
  const bool is_text = type->is_array() && type.element()->kind == TypeKind::Char;
  std::string text;
  for (const ConstantPart& inner : part.parts()) {
    text += is_text ? std::string(1, static_cast<char>(inner.bits())) : (text.empty() ? "" : ", ") + constant(inner);
  }
  return is_text ? '"' + text + '"' : declare(type) + '{' + text + '}';
}

std::string Printer::value(const ValueType& value) {
  if (value.type->is_record()) return constant({value.decl->as<Variable>().value, value.type});
  if (value.type->is_floating()) {
    const FloatFormat format = value.type->size == 4   ? FloatFormat::Single
                               : value.type->size == 8 ? FloatFormat::Double
                                                       : FloatFormat::X87;
    return Real::from_bits(format, value.value).to_string();
  }
  if (value.decl) {
    std::string text = name(*value.decl);
    SubobjectPath path;
    if (!path.find_inner(*value.decl, value.value, value.type)) return (value.type->is_reference() ? "" : "&") + text;
    // As g++ has it, since libraries cut the names of members out of this text.
    for (const SubobjectPath::Step& step : path.steps) {
      if (step.field && step.field->name) text += '.' + name(*step.field);
      if (!step.field && !step.base) text += '[' + std::to_string(step.index) + ']';
    }
    return value.type->is_reference() ? text : "(& " + text + ')';
  }
  if (!value.type->is_integer()) return "nullptr";
  if (value.type->is_bool()) return value.value ? "true" : "false";
  const std::string number = to_decimal(value.value, value.type->is_signed);
  const Enum* enumeration = value.type.enumeration();
  if (!enumeration) return number;
  for (const Enumerator* enumerator = enumeration->first; enumerator; enumerator = enumerator->next) {
    if (enumerator->value == value.value) return name(*enumerator);
  }
  return "(" + declare(value.type) + ")" + number;
}

std::string Printer::parameter(const ParameterType& parameter) const {
  if (names_ && names_->depth == parameter.depth && parameter.index < names_->params.size()) {
    if (const Name* name = names_->params[parameter.index]->name) return std::string(name->text());
  }
  // A new letter for each level of nesting.
  const char letter = static_cast<char>('T' + std::min<u16>(parameter.depth, 'Z' - 'T'));
  return letter + std::to_string(parameter.index + 1);
}

// Of the checked expressions inside a dependent one, only the simplest are spelled out.
std::string Printer::expression(const Expr* expr) {
  if (!expr || budget_ == 0) return "...";
  --budget_;
  switch (expr->kind) {
  case ExprKind::Integer: return to_decimal(expr->as<IntegerExpr>().value(), expr->type->is_signed);
  case ExprKind::Variable: return name(*expr->as<VariableExpr>().variable);
  case ExprKind::Function: return name(*expr->as<FunctionExpr>().function);
  case ExprKind::Convert: return expression(expr->as<ConvertExpr>().operand);
  case ExprKind::Braces: return "{" + expressions(expr->as<BracesExpr>().items) + "}";
  case ExprKind::Dependent: return dependent(expr->as<DependentExpr>());
  default: return "...";
  }
}

std::string Printer::expressions(std::span<Expr* const> exprs) {
  std::string text;
  for (const Expr* expr : exprs) text += (text.empty() ? "" : ", ") + expression(expr);
  return text;
}

std::string Printer::operand(const Expr* expr) {
  const bool is_loose =
      expr && expr->kind == ExprKind::Dependent &&
      (expr->as<DependentExpr>().form == Form::Binary || expr->as<DependentExpr>().form == Form::Conditional);
  return is_loose ? "(" + expression(expr) + ")" : expression(expr);
}

std::string Printer::written_name(const DependentExpr& node) {
  std::string text = node.operand_type && node.form != Form::Local ? declare(node.operand_type) + "::" : "";
  text += node.decl ? own_name(*node.decl) : node.name ? std::string(node.name->text()) : "...";
  return node.template_args ? text + arguments(node.template_args->elements) : text;
}

std::string Printer::dependent(const DependentExpr& node) {
  const std::string op(spelling(node.op));
  const std::span<Expr* const> operands = node.operands;
  const auto cast = [&](const char* keyword) {
    return keyword + arguments({&node.operand_type, 1}) + "(" + expressions(operands) + ")";
  };
  const auto query = [&](const std::string& keyword) {
    return keyword + "(" + (operands.empty() ? declare(node.operand_type) : expressions(operands)) + ")";
  };
  switch (node.form) {
  case Form::Argument: return declare(node.operand_type);
  case Form::FunctionParam: {
    const Function* function =
        names_ && names_->pattern && node.level == 0 ? names_->pattern->try_as<Function>() : nullptr;
    const Name* name = function && node.index < function->params.size() ? function->params[node.index]->name : nullptr;
    return name ? std::string(name->text()) : "parameter" + std::to_string(node.index + 1);
  }
  case Form::This: return "this";
  case Form::Local:
  case Form::Name: return written_name(node);
  case Form::Member: return operand(operands[0]) + (node.op == Operator::Arrow ? "->" : ".") + written_name(node);
  case Form::Unary:
    return node.op == Operator::PostIncrement || node.op == Operator::PostDecrement ? operand(operands[0]) + op
                                                                                    : op + operand(operands[0]);
  case Form::Binary:
    if (node.op == Operator::Subscript) return operand(operands[0]) + "[" + expression(operands[1]) + "]";
    return operand(operands[0]) + (node.op == Operator::Comma ? "" : " ") + op + " " + operand(operands[1]);
  case Form::Conditional: return operand(operands[0]) + " ? " + operand(operands[1]) + " : " + operand(operands[2]);
  case Form::Call: return operand(operands[0]) + "(" + expressions(operands.subspan(1)) + ")";
  case Form::CStyleCast: return "(" + declare(node.operand_type) + ")" + operand(operands[0]);
  case Form::StaticCast: return cast("static_cast");
  case Form::DynamicCast: return cast("dynamic_cast");
  case Form::ConstCast: return cast("const_cast");
  case Form::ReinterpretCast: return cast("reinterpret_cast");
  case Form::Construct:
    return declare(node.operand_type) + (node.has_braces ? expressions(operands) : "(" + expressions(operands) + ")");
  case Form::Sizeof: return query("sizeof");
  case Form::Alignof: return query("alignof");
  case Form::Noexcept: return query("noexcept");
  case Form::SizeofPack: return query("sizeof...");
  case Form::Expansion: return operand(operands[0]) + "...";
  case Form::Fold:
    return "(" + (operands[0] ? operand(operands[0]) + " " + op + " " : "") + "..." +
           (operands[1] ? " " + op + " " + operand(operands[1]) : "") + ")";
  case Form::Builtin: {
    const std::string types = node.template_args ? list(node.template_args->elements) : "";
    return std::string(builtin_info(static_cast<Builtin>(node.index)).name) + "(" + types + expressions(operands) + ")";
  }
  case Form::Requires: return "requires { ... }";
  default: return "...";
  }
}

// The arguments of the class templates around a declaration, and then its own.
void add_bindings(const Decl& decl, std::string& text) {
  if (decl.parent && !decl.parent->is<Namespace>()) add_bindings(*decl.parent, text);
  const Instance* instance = template_instance(decl);
  if (!instance || !instance->primary || !instance->args) return;
  const std::span<TemplateParam*> params = instance->primary->params;
  for (u32 index = 0; index < std::min(params.size(), instance->args->elements.size()); ++index) {
    const TemplateParam& param = *params[index];
    if (!param.name) continue;
    const std::string name(param.name->text());
    const std::string value = type_to_string(instance->args->elements[index], true);
    text += text.empty() ? " [with " : "; ";
    text += param.value_type ? Printer(true, instance->primary).declare(param.value_type, name) : name;
    text += " = " + (param.is_pack ? "{" + value + "}" : value);
  }
}

}  // namespace

std::string type_to_string(QualType type, bool is_cxx, const Template* names) {
  return Printer(is_cxx, names).declare(type);
}

std::string template_args_to_string(TemplateArgs args) { return Printer(true).arguments(args->elements); }

std::string qualified_name(const Decl& decl) { return Printer(true).name(decl); }

std::string pretty_function_name(const Function& function) {
  std::string bindings;
  add_bindings(function, bindings);
  return declaration_to_string(function, true) + bindings + (bindings.empty() ? "" : "]");
}

std::string declaration_to_string(const Decl& declared, bool is_cxx) {
  const Template* names = declared.try_as<Template>();
  const Decl& decl = names && names->pattern ? *names->pattern : declared;
  Printer printer(is_cxx, names);
  std::string name = printer.name(decl);
  if (const auto* variable = decl.try_as<Variable>()) return printer.declare(variable->type, name);
  if (const auto* field = decl.try_as<Field>()) return printer.declare(field->type, name);
  const auto* function = decl.try_as<Function>();
  if (!function) return name;
  const FunctionKind kind = function->function_kind;
  if (kind == FunctionKind::Constructor || kind == FunctionKind::Destructor || kind == FunctionKind::Conversion) {
    return name + printer.parameters(function->signature());
  }
  return printer.declare(function->type, name);
}

}  // namespace quern
