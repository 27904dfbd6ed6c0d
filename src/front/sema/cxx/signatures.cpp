// What the language asks of the parameters of operators and other special functions.
#include "ast/destroying_delete.h"
#include "diag/cxx_diags.h"
#include "front/sema/cxx/declarations.h"
#include "front/sema/cxx/deferred.h"

namespace quern {

namespace {

bool is_unchecked(QualType type) { return type->traits & (kDependent | kHasError); }

bool has_defaults(const Function& function) {
  return std::any_of(function.params.begin(), function.params.end(),
                     [](const Variable* param) { return has_default_argument(*param); });
}

// [basic.stc.dynamic]
void check_allocator(Sema& s, const Function& function) {
  const FunctionType& type = function.signature();
  const QualType pointer = s.types.void_pointer();
  const bool allocates = function.op <= Operator::NewArray;
  const bool fits = type.result == (allocates ? pointer : s.types.void_type()) && !type.params.empty() &&
                    (is_destroying_delete(function) || type.params[0] == (allocates ? s.types.size_type() : pointer) ||
                     is_unchecked(type.params[0]));
  if (!fits && !is_unchecked(type.result)) s.report(function.loc, Diag::BadSignature, function.name, function.type);
}

// Tells unary from binary operators, and checks the operands ([over.oper]).
void check_operator(Sema& s, Function& function) {
  const std::span<const QualType> params = function.signature().params;
  const bool has_pack =
      std::any_of(params.begin(), params.end(), [](QualType type) { return type->kind == TypeKind::Expansion; });
  Operator& op = function.op;
  if (op >= Operator::New) return check_allocator(s, function);
  if (has_pack) return;
  const std::size_t operands = params.size() + (function.owner() != nullptr);
  if (operands == 1) {
    op = op == Operator::Add      ? Operator::Plus
         : op == Operator::Sub    ? Operator::Negate
         : op == Operator::Mul    ? Operator::Deref
         : op == Operator::BitAnd ? Operator::AddressOf
                                  : op;
  }
  if (operands == 2)
    op = op == Operator::Increment ? Operator::PostIncrement : op == Operator::Decrement ? Operator::PostDecrement : op;
  const bool is_unary = op >= Operator::Arrow && op <= Operator::Decrement;
  const bool needs_this =
      op == Operator::Assign || (op >= Operator::Subscript && op <= Operator::Arrow) || function.owner();
  const auto may_be_class = [](QualType type) {
    type = type.non_reference();
    return type->is_record() || type->is_enum() || (type->traits & (kDependent | kHasError));
  };
  // C++23 has these, and newer versions of libstdc++ use them in C++20 too.
  const bool may_be_static = function.owner() && (op == Operator::Call || op == Operator::Subscript);
  if (needs_this && !function.has_this && !may_be_static) {
    s.report(function.loc, Diag::OperatorMustBeMember, function.name);
  } else if (op != Operator::Call && operands != (is_unary ? 1 : 2)) {
    s.report(function.loc, Diag::OperatorOperandCount, function.name);
  } else if ((op != Operator::Call && (has_defaults(function) || function.signature().flags.is_variadic)) ||
             ((op == Operator::PostIncrement || op == Operator::PostDecrement) && params.back() != s.types.int_type() &&
              !is_unchecked(params.back()))) {
    s.report(function.loc, Diag::BadSignature, function.name, function.type);
  } else if (!function.owner() && std::none_of(params.begin(), params.end(), may_be_class)) {
    s.report(function.loc, Diag::OperatorNeedsClass, function.name);
  }
}

// [over.literal]
bool fits_literal_operator(Sema& s, const Function& function, const TemplateHead* head) {
  const std::span<const QualType> params = function.signature().params;
  if (function.owner() || has_defaults(function) || function.signature().flags.is_variadic) return false;
  if (head && !head->params.empty()) {
    const bool takes_object = s.language.year >= 2020 && head->params.size() == 1 && head->params[0]->value_type;
    return params.empty() && (takes_object || (head->params.back()->is_pack && head->params.size() <= 2));
  }
  const auto is_character = [](QualType type) {
    return type->kind == TypeKind::Char || type->between(TypeKind::Char8, TypeKind::WChar);
  };
  const auto is_text = [&](QualType type) {
    return type->is_pointer() && type.pointee().qualifiers() == kConst && is_character(type.pointee());
  };
  if (params.size() == 2) return is_text(params[0]) && params[1] == s.types.size_type();
  return params.size() == 1 &&
         (params[0]->kind == TypeKind::ULongLong || params[0]->kind == TypeKind::LongDouble ||
          is_character(params[0]) || (is_text(params[0]) && params[0].pointee()->kind == TypeKind::Char));
}

}  // namespace

void check_signature(Sema& s, Function& function, const TemplateHead* head) {
  const FunctionType& type = function.signature();
  bool fits = true;
  switch (function.function_kind) {
  case FunctionKind::Operator: return check_operator(s, function);
  case FunctionKind::LiteralOperator: fits = fits_literal_operator(s, function, head); break;
  case FunctionKind::Conversion:
  case FunctionKind::Destructor: fits = function.has_this && !type.flags.is_variadic; break;
  case FunctionKind::Constructor:
    // It would need itself to receive its argument.
    fits = head || !function.owner() || type.params.empty() || type.params[0] != function.owner()->type ||
           (function.params.size() > 1 && !has_default_argument(*function.params[1]));
    break;
  default: break;
  }
  if (!fits) s.report(function.loc, Diag::BadSignature, function, function.type);
}

}  // namespace quern
