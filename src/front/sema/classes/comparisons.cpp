// Defaulted comparison operators ([class.compare]).
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/overload/three_way.h"
#include "front/sema/statements.h"
#include "front/sema/templates/template_state.h"
#include "front/sema/types.h"

namespace quern {

namespace {

// Null if the parameters do not name one.
Record* compared_class(const Function& function) {
  const std::span<const QualType> params = function.signature().params;
  return function.has_this ? function.owner() : params.empty() ? nullptr : params[0].non_reference().record();
}

// Builds the comparisons of one function: to see whether they are possible, or for its body.
class Comparer {
 public:
  Comparer(Sema& s, Function& function)
      : s_(s), function_(function), record_(*compared_class(function)), loc_(function.loc) {}

  // Deduces the result, and finds whether anything may throw. False if the function is deleted.
  bool analyze(bool& may_throw);
  void add_statements();

 private:
  Expr* operand(u32 index);
  Expr* compare(Expr* left, Expr* right);
  Expr* order_by_relations(Expr* left, Expr* right, Ordering ordering);
  void add_comparison(Expr* left, Expr* right);
  void add_loop(Expr* left, Expr* right);
  void add_return_if(Expr* condition, Expr* value);
  QualType result() const { return function_.signature().result.unqualified(); }

  Sema& s_;
  Function& function_;
  Record& record_;
  const SourceLoc loc_;
};

Expr* Comparer::operand(u32 index) {
  const QualType type = record_.type.with(kConst);
  if (index != 0 || !function_.has_this)
    return retype(s_, refer_to_variable(s_, *function_.params[index - function_.has_this], loc_), type,
                  Category::LValue);
  return s_.make_dereference(s_.make_this(type, loc_), loc_);
}

Expr* Comparer::order_by_relations(Expr* left, Expr* right, Ordering ordering) {
  const auto test = [&](Operator op, Expr* a, Expr* b) {
    return convert_to_condition(s_, build_binary(s_, op, a, b, loc_));
  };
  Expr *is_equal = test(Operator::Equal, left, right), *is_less = test(Operator::Less, left, right);
  Expr* is_greater = ordering == Ordering::Partial ? test(Operator::Less, right, left) : nullptr;
  if (is_equal->is_error() || is_less->is_error() || (is_greater && is_greater->is_error())) return s_.make_error(loc_);
  return make_ordering(s_, ordering, is_equal, is_less, is_greater, loc_);
}

Expr* Comparer::compare(Expr* left, Expr* right) {
  if (function_.op == Operator::Equal)
    return convert_to_condition(s_, build_binary(s_, Operator::Equal, left, right, loc_));
  const std::optional<Ordering> declared = ordering_of(result());
  if (declared && left->type->is_record() && !has_operator_for(s_, Operator::Spaceship, left, right, loc_))
    return order_by_relations(left, right, *declared);
  Expr* value = build_binary(s_, Operator::Spaceship, left, right, loc_);
  return result()->traits & kHasAuto ? value : build_cxx_cast(s_, Form::StaticCast, result(), value, loc_);
}

bool Comparer::analyze(bool& may_throw) {
  const auto lvalue = [&](QualType type) { return make_declval(s_, s_.types.lvalue_reference_to(type), loc_); };
  if (function_.op != Operator::Equal && function_.op != Operator::Spaceship) {
    Expr* whole = lvalue(record_.type.with(kConst));
    const Expr* value = build_rewritten_comparison(s_, function_.op, whole, whole, loc_);
    may_throw = can_throw(s_, *value);
    return !value->is_error();
  }
  const bool deduces = result()->traits & kHasAuto;
  Ordering weakest = Ordering::Strong;
  for (const Part& part : parts_of(record_, true)) {
    if (part.is_variant || part.type->is_reference()) return false;
    Expr* subobject = lvalue(part.type.with(part.field && part.field->is_mutable ? 0 : kConst));
    const Expr* value = compare(subobject, subobject);
    const std::optional<Ordering> ordering = ordering_of(value->type);
    if (value->is_error() || (deduces && !ordering)) return false;
    may_throw = may_throw || can_throw(s_, *value);
    weakest = std::min(weakest, ordering.value_or(weakest));
  }
  if (!deduces) return true;
  const ScopedValue<ErrorTrap*> untrapped(s_.trap, nullptr);
  const FunctionType& signature = function_.signature();
  function_.info->declared_type = function_.type;
  function_.type = s_.types.function(ordering_type(s_, weakest, loc_), signature.params, signature.flags);
  return true;
}

void Comparer::add_return_if(Expr* condition, Expr* value) {
  condition = finish_condition(s_, condition);
  s_.statements.push_back(s_.make_stmt<IfStmt>(StmtKind::If, loc_, condition, build_return(s_, value, loc_), nullptr));
}

void Comparer::add_loop(Expr* left, Expr* right) {
  const auto add_body = [&](Expr* index) {
    const u32 first = s_.statements.size();
    add_comparison(build_builtin_binary(s_, Operator::Subscript, left, index, loc_),
                   build_builtin_binary(s_, Operator::Subscript, right, index, loc_));
    return finish_block(s_, first, loc_, loc_);
  };
  const CountedLoop loop = begin_counted_loop(s_, left->type->as<ArrayType>().count, loc_);
  loop.loop->body = add_body(loop.index);
  s_.statements.push_back(loop.whole);
}

void Comparer::add_comparison(Expr* left, Expr* right) {
  if (left->type->is_array()) return add_loop(left, right);
  Expr* value = compare(left, right);
  if (function_.op == Operator::Equal) {
    return add_return_if(build_builtin_unary(s_, Operator::LogicalNot, value, loc_), s_.make_bool(false, loc_));
  }
  Variable& order = make_hidden_variable(s_, result(), nullptr, loc_);
  finish_cxx_variable(s_, order, {InitStyle::Copy, {&value, 1}, loc_});
  add_return_if(
      build_binary(s_, Operator::NotEqual, refer_to_variable(s_, order, loc_), make_literal_zero(s_, loc_), loc_),
      refer_to_variable(s_, order, loc_));
}

void Comparer::add_statements() {
  Expr* last = s_.make_bool(true, loc_);
  if (function_.op == Operator::Equal || function_.op == Operator::Spaceship) {
    for (const Base& base : record_.bases)
      add_comparison(refer_to_base(s_, operand(0), base), refer_to_base(s_, operand(1), base));
    const auto add_fields = [&](auto& self, const Record& record, Expr* left, Expr* right) -> void {
      for (Field* field : record.fields) {
        if (field->is_bit_field && !field->name) continue;
        Expr *a = refer_to_field(s_, left, *field, loc_), *b = refer_to_field(s_, right, *field, loc_);
        is_anonymous_member(*field) ? self(self, *field->type.record(), a, b) : add_comparison(a, b);
      }
    };
    add_fields(add_fields, record_, operand(0), operand(1));
  } else {
    last = build_rewritten_comparison(s_, function_.op, operand(0), operand(1), loc_);
  }
  if (function_.op == Operator::Spaceship) {
    last = build_cxx_cast(s_, Form::StaticCast, result(),
                          make_ordering(s_, Ordering::Strong, nullptr, nullptr, nullptr, loc_), loc_);
  }
  s_.statements.push_back(build_return(s_, last, loc_));
}

Function& equality_like(Sema& s, const Function& three_way) {
  const FunctionType& signature = three_way.signature();
  Function& function = make_function(s, operator_name(s, Operator::Equal),
                                     s.types.function(s.types.bool_type(), signature.params, signature.flags),
                                     *three_way.parent, three_way.loc);
  *function.info = *three_way.info;
  function.info->declared_type = {};
  function.info->is_settled_comparison = false;
  function.function_kind = FunctionKind::Operator;
  function.op = Operator::Equal;
  function.access = three_way.access;
  function.has_this = three_way.has_this;
  function.is_virtual = three_way.is_virtual;
  function.is_constexpr = three_way.is_constexpr;
  function.is_consteval = three_way.is_consteval;
  function.throws = three_way.throws;
  function.is_inline = function.is_defined = function.is_defaulted = true;
  return function;
}

}  // namespace

std::string_view comparison_defaulting_obstacle(const Sema& s, const Function& function) {
  if (!s.language.cxx_at_least(2020)) return "comparisons can be defaulted only from C++20";
  if (function.info->described_template) return "it is a template";
  const FunctionType& signature = function.signature();
  if (signature.params.size() + function.has_this != 2) return "it must have two operands";
  if (function.op != Operator::Spaceship && !signature.result->is_bool()) return "it must return bool";
  if (function.has_this &&
      (signature.flags.this_qualifiers != kConst || signature.flags.ref_qualifier == RefQualifier::RValue))
    return "it must be const";
  if (function.is_templated) return {};
  const Record* record = compared_class(function);
  const auto fits = [&](QualType param) {
    if (param->kind == TypeKind::LValueRef) return param.pointee() == record->type.with(kConst);
    return !function.has_this && param == record->type;
  };
  const bool all_fit = record && std::all_of(signature.params.begin(), signature.params.end(), fits) &&
                       signature.params.front() == signature.params.back();
  return all_fit ? "" : "its parameters must be const references to its class";
}

void settle_comparison(Sema& s, Function& function) {
  FunctionInfo& info = *function.info;
  if (info.is_settled_comparison || function.is_templated || function.is_invalid) return;
  const Record* record = compared_class(function);
  if (!record || !is_complete(s, record->type, function.loc)) return;
  info.is_settled_comparison = true;

  bool may_throw = false;
  const Attempt attempt(s, &function);
  s.scope = scope_of(s, *function.parent);
  s.is_unevaluated = true;
  function.is_deleted = !Comparer(s, function).analyze(may_throw) || attempt.failed();
  if (info.is_user_provided) return;
  function.is_constexpr = true;
  if (!info.has_noexcept) function.throws = may_throw ? Throws::May : Throws::Never;
}

Stmt* build_comparison_body(Sema& s, Function& function) {
  const u32 first = s.statements.size();
  Comparer(s, function).add_statements();
  return finish_block(s, first, function.loc, function.loc);
}

void declare_implied_equality(Sema& s, Record& record) {
  SmallVector<Decl*, 2> sources;
  bool has_equality = false;
  const auto note = [&](Decl* member) {
    Decl* declared = member->is<Friend>() ? member->as<Friend>().decl : member;
    has_equality |= member->name == operator_name(s, Operator::Equal) && !member->is<Using>();
    const Function* function = declared ? declared->try_as<Function>() : nullptr;
    if (function && function->op == Operator::Spaceship && function->is_defaulted && !function->is_invalid)
      sources.push_back(member);
  };
  for (Decl* member : record.info->members) note(member);
  for (Friend* declaration = record.info->friends; declaration; declaration = declaration->next) note(declaration);
  if (has_equality) return;

  for (Decl* source : sources) {
    if (source->is<Function>()) {
      add_member(s, record, equality_like(s, source->as<Function>()));
      continue;
    }
    Friend& declaration = *s.arena.make<Friend>(source->as<Friend>());
    declaration.decl = &equality_like(s, declaration.decl->as<Function>());
    declaration.name = declaration.decl->name;
    record.is_templated ? add_member(s, record, declaration) : add_friend(s, record, declaration);
  }
}

}  // namespace quern
