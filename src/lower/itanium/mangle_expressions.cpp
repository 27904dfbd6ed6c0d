// The mangling of expressions in the signatures of templates. They are written in the form that the user gave them, so
// what the checker added to a part that is not dependent is left out.
#include "ast/builtins.h"
#include "ast/dependent_expr.h"
#include "base/name.h"
#include "base/stack.h"
#include "lower/itanium/mangler.h"

namespace quern::lower {
namespace {

constexpr std::string_view kOperatorCodes[] = {
#define OPERATOR(name, spelling, mangling) mangling,
#include "ast/operators.def"
};

// The operator of a name like `operator+`, or None.
Operator named_operator(std::string_view name) {
  constexpr std::string_view kKeyword = "operator";
  if (!name.starts_with(kKeyword)) return Operator::None;
  const auto* found =
      std::find(std::begin(kOperatorSpellings), std::end(kOperatorSpellings), name.substr(kKeyword.size()));
  return found == std::end(kOperatorSpellings) ? Operator::None : static_cast<Operator>(found - kOperatorSpellings);
}

}  // namespace

void Mangler::put_operator(Operator op) { put(kOperatorCodes[static_cast<u8>(op)]); }

void Mangler::put_floating(QualType type, u128 bits) {
  put('L');
  put_type(type.unqualified());
  for (u64 digit = type->size * 2; digit-- > 0;) put("0123456789abcdef"[(bits >> (digit * 4)) & 15]);
  put('E');
}

void Mangler::put_expressions(std::span<Expr* const> list) {
  for (const Expr* expr : list) {
    if (expr) put_expression(*expr);
  }
}

void Mangler::put_expression(const Expr& expr) {
  check_nesting();
  switch (expr.kind) {
  case ExprKind::Dependent: return put_dependent(expr.as<DependentExpr>());
  case ExprKind::Integer: return put_literal(expr.type, expr.as<IntegerExpr>().value());
  case ExprKind::Floating: return put_floating(expr.type, expr.as<FloatingExpr>().value.bits());
  case ExprKind::Variable: {
    const Variable& variable = *expr.as<VariableExpr>().variable;
    return variable.is_parameter_object ? put_parameter_object(variable) : put_entity(variable);
  }
  case ExprKind::Function: return put_entity(*expr.as<FunctionExpr>().function);
  case ExprKind::MemberAddress: put("ad"); return put_entity(*expr.as<MemberAddressExpr>().member);
  case ExprKind::This: return put("fpT");
  case ExprKind::Braces:
    put("il");
    put_expressions(expr.as<BracesExpr>().items);
    return put('E');
  case ExprKind::Member:
    if (const Expr& object = *expr.as<MemberExpr>().object;
        object.kind == ExprKind::Deref && object.as<UnaryExpr>().operand->kind == ExprKind::Integer) {
      return put_entity(*expr.as<MemberExpr>().field);
    }
    put("dt");
    put_expression(*expr.as<MemberExpr>().object);
    return put_unqualified_name(*expr.as<MemberExpr>().field, 0);
  case ExprKind::Convert:
    if (expr.is_explicit) {
      put("cv");
      put_type(expr.type);
    }
    [[fallthrough]];
  case ExprKind::Temporary:
  case ExprKind::FullExpression: return put_expression(*expr.as<UnaryExpr>().operand);
  case ExprKind::Unary:
    if (const Expr& operand = *expr.as<UnaryExpr>().operand;
        expr.op == Operator::Negate && operand.kind == ExprKind::Floating) {
      return put_floating(expr.type, (-operand.as<FloatingExpr>().value).bits());
    }
    [[fallthrough]];
  case ExprKind::Deref:
  case ExprKind::AddressOf:
    put_operator(expr.kind == ExprKind::Unary   ? expr.op
                 : expr.kind == ExprKind::Deref ? Operator::Deref
                                                : Operator::AddressOf);
    return put_expression(*expr.as<UnaryExpr>().operand);
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::PointerOffset:
  case ExprKind::Comma:
    put_operator(expr.kind == ExprKind::Comma ? Operator::Comma : expr.op);
    put_expression(*expr.as<BinaryExpr>().left);
    return put_expression(*expr.as<BinaryExpr>().right);
  case ExprKind::Conditional:
    put("qu");
    put_expression(*expr.as<ConditionalExpr>().condition);
    put_expression(*expr.as<ConditionalExpr>().if_true);
    return put_expression(*expr.as<ConditionalExpr>().if_false);
  case ExprKind::Call:
    put("cl");
    put_expression(*expr.as<CallExpr>().callee);
    put_expressions(expr.as<CallExpr>().args);
    return put('E');
  case ExprKind::Bytes:
    put('L');
    put_type(expr.type);
    return put('E');
  default:
    // A new object, like `T()`.
    put("cv");
    put_type(expr.type);
    put('_');
    if (expr.kind == ExprKind::Construct) put_expressions(expr.as<ConstructExpr>().args);
    return put('E');
  }
}

void Mangler::put_dependent(const DependentExpr& expr) {
  const std::span<Expr* const> operands = expr.operands;
  const auto cast = [&](std::string_view code) {
    put(code);
    put_type(expr.operand_type);
  };
  const auto query = [&](std::string_view of_type, std::string_view of_expression) {
    operands.empty() ? cast(of_type) : put(of_expression);
  };
  switch (expr.form) {
  case Form::Argument: return put_argument_expression(expr.operand_type);
  case Form::FunctionParam: return put_function_parameter(expr);
  case Form::This: return put("fpT");
  case Form::Local:
  case Form::Name: return put_unresolved_name(expr);
  case Form::Member:
  case Form::Destructor:
    put(expr.op == Operator::Arrow ? "pt" : "dt");
    put_expression(*operands[0]);
    return expr.form == Form::Member ? put_unresolved_name(expr) : cast("dn");
  case Form::Unary:
    put_operator(expr.op);
    if (expr.op == Operator::Increment || expr.op == Operator::Decrement) put('_');
    break;
  case Form::Binary: put_operator(expr.op); break;
  case Form::Conditional: put("qu"); break;
  case Form::Call:
    put("cl");
    put_expressions(operands);
    return put('E');
  case Form::CStyleCast: cast("cv"); break;
  case Form::StaticCast: cast("sc"); break;
  case Form::DynamicCast: cast("dc"); break;
  case Form::ConstCast: cast("cc"); break;
  case Form::ReinterpretCast: cast("rc"); break;
  case Form::Construct:
    cast(expr.has_braces ? "tl" : "cv");
    if (!expr.has_braces && operands.size() == 1) break;
    if (!expr.has_braces) put('_');
    put_expressions(expr.has_braces ? operands[0]->as<BracesExpr>().items : operands);
    return put('E');
  case Form::Sizeof: query("st", "sz"); break;
  case Form::Alignof: query("at", "az"); break;
  case Form::Typeid: query("ti", "te"); break;
  case Form::Noexcept: put("nx"); break;
  case Form::SizeofPack: {
    if (!operands.empty()) {
      put("sZ");
      break;
    }
    const std::span<const TemplateArg> counted = expr.operand_type->as<PackType>().elements;
    const bool is_one_pack = counted.size() == 1 && counted[0]->kind == TypeKind::Expansion &&
                             counted[0].pointee()->kind == TypeKind::Parameter;
    put(is_one_pack ? "sZ" : "sP");
    if (is_one_pack) return put_parameter(counted[0].pointee()->as<ParameterType>());
    for (const TemplateArg argument : counted) put_argument(argument);
    return put('E');
  }
  case Form::Expansion: put("sp"); break;
  case Form::Fold:
    if (operands[0] && operands[1]) {
      put(operands[0]->traits & kUnexpandedPack ? "fR" : "fL");
    } else {
      put(operands[0] ? "fr" : "fl");
    }
    put_operator(expr.op);
    break;
  case Form::New: return put_new(expr);
  case Form::Delete:
    if (expr.is_global) put("gs");
    put_operator(expr.op);
    break;
  case Form::Throw: put(operands.empty() || !operands[0] ? "tr" : "tw"); break;
  case Form::Builtin:
    put('u');
    put_source_name(builtin_info(static_cast<Builtin>(expr.index)).name);
    if (expr.template_args) {
      for (const TemplateArg argument : expr.template_args->elements) put_argument(argument);
    }
    for (const Expr* operand : operands) {
      put('X');
      put_expression(*operand);
      put('E');
    }
    return put('E');
  case Form::Requires:
    put("rq");
    put_expressions(operands);
    return put('E');
  case Form::ExpressionRequirement:
    put('X');
    put_expression(*operands[0]);
    if (expr.has_parens) put('N');
    return expr.operand_type ? cast("R") : void();
  case Form::TypeRequirement: return cast("T");
  case Form::NestedRequirement: put('Q'); break;
  case Form::Opaque: return put("u6opaqueE");
  }
  put_expressions(operands);
}

void Mangler::put_unresolved_name(const DependentExpr& expr) {
  if (expr.operand_type) {
    put("sr");
    put_type(expr.operand_type);
  }
  const Name* name = expr.name ? expr.name : expr.decl ? expr.decl->name : nullptr;
  if (expr.conversion_type) {
    put("oncv");
    put_type(expr.conversion_type);
  } else if (const Operator op = named_operator(name->text()); op != Operator::None) {
    put("on");
    put_operator(op);
  } else {
    put_source_name(name->text());
  }
  if (expr.template_args) put_arguments(expr.template_args);
}

// The level counts the parameter lists that have been entered since the parameter's own was closed.
void Mangler::put_function_parameter(const DependentExpr& expr) {
  const i64 level = i64{parameter_depth_} - function_depth_ + expr.level + 1;
  put('f');
  if (level > 0) {
    put('L');
    put_number(level - 1);
  }
  put('p');
  put_index(expr.index);
}

void Mangler::put_new(const DependentExpr& expr) {
  const Expr* count = expr.operands[expr.index];
  const std::span<Expr* const> arguments = expr.operands.subspan(expr.index + 1);
  if (expr.is_global) put("gs");
  put_operator(count ? Operator::NewArray : Operator::New);
  put_expressions(expr.operands.first(expr.index));
  put('_');
  if (count) {
    put('A');
    put_expression(*count);
    put('_');
  }
  put_type(expr.operand_type);
  if (expr.has_braces) return put_expressions(arguments);
  if (expr.has_parens) put("pi");
  put_expressions(arguments);
  put('E');
}

}  // namespace quern::lower
