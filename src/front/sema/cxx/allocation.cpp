// `new` and `delete` ([expr.new], [expr.delete]), and the choice of their allocation and deallocation functions.
#include "ast/destroying_delete.h"
#include "diag/cxx_diags.h"
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/expression_state.h"
#include "front/sema/cxx/members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool is_overaligned(const Sema& s, QualType type) {
  return (s.language.cxx_at_least(2017) || s.options.aligned_new) && align_of(type) > s.target.biggest_alignment;
}

bool is_alignment_type(QualType type) {
  const Enum* enumeration = type.enumeration();
  return enumeration && enumeration->name && enumeration->name->text() == "align_val_t" && is_in_std(*enumeration);
}

void declare_allocator(Sema& s, Operator op, std::span<const QualType> params) {
  const bool is_new = op == Operator::New || op == Operator::NewArray;
  const QualType type = s.types.function(is_new ? s.types.void_pointer() : s.types.void_type(), params);
  Function& function = make_function(s, operator_name(s, op), type, *s.global, {});
  function.function_kind = FunctionKind::Operator;
  function.op = op;
  function.is_implicit = true;
  function.visibility = Visibility::Default;
  function.throws = is_new ? Throws::May : Throws::Never;
  bind_member(s, *s.global, function).sequence = 0;
}

// `extra` is std::align_val_t, or null.
void declare_allocators(Sema& s, QualType extra) {
  const FreshPosition position(s);
  const auto declare = [&](Operator op, SmallVector<QualType> params) {
    if (extra) params.push_back(extra);
    declare_allocator(s, op, params);
  };
  for (const Operator op : {Operator::New, Operator::NewArray}) declare(op, {s.types.size_type()});
  for (const Operator op : {Operator::Delete, Operator::DeleteArray}) {
    declare(op, {s.types.void_pointer()});
    if (s.language.cxx_at_least(2014) || s.options.sized_deallocation)
      declare(op, {s.types.void_pointer(), s.types.size_type()});
  }
}

// <new> declares the aligned forms. Without it, they are declared with a type that has the same name and no binding.
QualType alignment_type(Sema& s) {
  if (const Decl* declared = find_in_std(s, "align_val_t"); declared && declared->is<Enum>())
    return declared->as<Enum>().type;
  QualType& own = expression_state(s).alignment_type;
  if (own) return own;
  const FreshPosition position(s);
  Enum& enumeration = s.make_decl<Enum>(s.names.intern("align_val_t"), {},
                                        &s.make_decl<Namespace>(s.names.intern("std"), {}, s.global));
  enumeration.underlying = enumeration.promoted = s.types.size_type();
  enumeration.is_scoped = enumeration.has_fixed_type = true;
  s.types.make_type_of(enumeration);
  TypeTable::complete(enumeration, s.types.size_type()->size, s.types.size_type()->alignment);
  declare_allocators(s, enumeration.type);
  return own = enumeration.type;
}

// In the class of the object, and failing that in the global namespace.
bool look_up_operator(Sema& s, Operator op, QualType type, bool is_global, Lookup& lookup, SourceLoc loc) {
  Name* name = operator_name(s, op);
  Record* record = type.base_element().record();
  if (record && record->info && record->is_complete && !is_global) lookup_qualified(s, *record, name, lookup);
  if (lookup.empty()) {
    declare_global_allocators(s);
    if (is_overaligned(s, type)) alignment_type(s);
    lookup = {};
    lookup_qualified(s, *s.global, name, lookup);
  }
  return check_unambiguous(s, lookup, name, loc);
}

struct UsualForm {
  bool takes_size;
  bool takes_alignment;
};

std::optional<UsualForm> usual_form(Sema& s, const Decl& decl) {
  const Function* function = decl.try_as<Function>();
  if (!function || function->signature().flags.is_variadic || function->signature().params.empty()) return std::nullopt;
  std::span<const QualType> rest = function->signature().params.subspan(1 + is_destroying_delete(*function));
  const bool takes_size = !rest.empty() && rest[0] == s.types.size_type();
  rest = rest.subspan(takes_size);
  const bool takes_alignment = !rest.empty() && is_alignment_type(rest[0]);
  return rest.size() == takes_alignment ? std::optional(UsualForm{takes_size, takes_alignment}) : std::nullopt;
}

// [expr.delete]p10. Null if there is none.
const Found* choose_usual(Sema& s, const Lookup& lookup, QualType type, bool knows_size, bool may_destroy = false) {
  const Found* best = nullptr;
  int best_score = -1;
  for (const Found& found : lookup.found) {
    const std::optional<UsualForm> form = usual_form(s, *found.decl);
    const bool destroys = form && is_destroying_delete(found.decl->as<Function>());
    if (!form || (destroys && !may_destroy)) continue;
    const int score = 4 * destroys + 2 * (form->takes_alignment == is_overaligned(s, type)) +
                      (form->takes_size == (knows_size && !lookup.naming_class));
    if (score > best_score) best = &found, best_score = score;
  }
  return best;
}

Function* use_deallocator(Sema& s, const Lookup& lookup, const Found& found, SourceLoc loc) {
  if (lookup.naming_class && !check_access(s, *lookup.naming_class, *lookup.found_in, found, nullptr, loc))
    return nullptr;
  Function& function = found.decl->as<Function>();
  return use_function(s, function, loc) ? &function : nullptr;
}

Function* find_usual_deallocator(Sema& s, Operator op, QualType type, bool is_global, bool knows_size, SourceLoc loc) {
  Lookup lookup;
  if (!look_up_operator(s, op, type, is_global, lookup, loc)) return nullptr;
  if (const Found* found = choose_usual(s, lookup, type, knows_size, true))
    return use_deallocator(s, lookup, *found, loc);
  s.report(loc, Diag::NoUsualDeallocator, type, operator_name(s, op));
  return nullptr;
}

// Itanium C++ ABI, 2.7: the length is kept if deleting the array has to know it.
bool needs_cookie(Sema& s, QualType element, SourceLoc loc) {
  const Record* record = element.base_element().record();
  if (!record || !record->is_complete) return false;
  if (!record->has_trivial_destructor) return true;
  Lookup lookup;
  if (!look_up_operator(s, Operator::DeleteArray, element, false, lookup, loc) || !lookup.naming_class) return false;
  const Found* usual = choose_usual(s, lookup, element, false);
  return usual && usual_form(s, *usual->decl)->takes_size;
}

// What frees the storage if the initializer throws; null if nothing does.
Function* matching_deallocator(Sema& s, const NewExpr& expr, bool is_global) {
  Lookup lookup;
  if (!look_up_operator(s, expr.count ? Operator::DeleteArray : Operator::Delete, expr.allocated, is_global, lookup,
                        expr.loc))
    return nullptr;
  if (expr.placement.empty()) {
    const Found* usual = choose_usual(s, lookup, expr.allocated, !expr.count || expr.has_cookie);
    return usual ? use_deallocator(s, lookup, *usual, expr.loc) : nullptr;
  }
  const FunctionType& allocator = expr.allocator->signature();
  SmallVector<QualType> params(allocator.params);
  params[0] = s.types.void_pointer();
  const QualType wanted = s.types.function(s.types.void_type(), params, {.is_variadic = allocator.flags.is_variadic});
  for (const bool takes_templates : {false, true}) {
    for (const Found& found : lookup.found) {
      if (found.decl->is<Template>() != takes_templates) continue;
      Function* function = takes_templates ? deduce_for_type(s, found.decl->as<Template>(), nullptr, wanted, expr.loc)
                                           : &found.decl->as<Function>();
      if (function && function->type == wanted) return use_deallocator(s, lookup, {function, found.access}, expr.loc);
    }
  }
  return nullptr;
}

// Sets the allocator and its arguments. False after an error.
bool choose_allocator(Sema& s, NewExpr& expr, const NewSyntax& syntax) {
  const SourceLoc loc = expr.loc;
  const Operator op = expr.count ? Operator::NewArray : Operator::New;
  Lookup lookup;
  if (!look_up_operator(s, op, expr.allocated, syntax.is_global, lookup, loc)) return false;
  OverloadsExpr* set = make_overloads(s, lookup, operator_name(s, op), loc);
  set->is_qualified = true;
  SmallVector<Expr*> args{s.make_integer(s.types.size_type(), size_of(expr.allocated), loc)};
  args.append(syntax.placement);
  if (is_overaligned(s, expr.allocated)) {
    args.insert(1, s.make_integer(alignment_type(s), align_of(expr.allocated), loc));
    expr.passes_alignment = select_function(s, *set, args).outcome != Selection::Outcome::NoViable;
    if (!expr.passes_alignment) args.erase(1);
  }
  const Expr* call = build_call(s, set, args, loc);
  if (call->is_error()) return false;
  expr.allocator = call->as<CallExpr>().callee->as<FunctionExpr>().function;
  expr.placement = call->as<CallExpr>().args.subspan(1 + expr.passes_alignment);
  const std::span<const QualType> params = expr.allocator->signature().params;
  // A template's signature is not known where it is declared.
  if (call->type != s.types.void_pointer() || params.empty() || params[0] != s.types.size_type())
    return s.report(loc, Diag::BadSignature, expr.allocator->name, expr.allocator->type), false;
  const bool is_in_place = !lookup.naming_class && params.size() == 2 && params[1] == s.types.void_pointer();
  expr.may_return_null = !is_in_place && is_noexcept(s, *expr.allocator);
  expr.has_cookie = expr.count && !is_in_place && needs_cookie(s, expr.allocated, loc);
  const bool may_be_left_unfinished = s.language.exceptions || (s.function && s.function->function->coroutine);
  if (expr.initializer && may_be_left_unfinished && !is_in_place)
    expr.deallocator = matching_deallocator(s, expr, syntax.is_global);
  return true;
}

Expr* convert_count(Sema& s, Expr* count) {
  count = convert_to_integer(s, count);
  if (count->is_error()) return count;
  if (!is_integral(count->type)) return s.error(count->loc, Diag::BadAllocationCount, "is not an integer");
  const std::optional<i128> known = fold_integer(s, count);
  if (known && *known < 0) return s.error(count->loc, Diag::BadAllocationCount, "is negative");
  return known ? s.make_integer(s.types.size_type(), *known, count->loc)
               : convert_scalar(s, count, s.types.size_type());
}

// Also sets the count, if only the initializer gives it.
Expr* initialize_array(Sema& s, NewExpr& expr, const Initializer& init) {
  const SourceLoc loc = expr.loc;
  const InitTarget target{InitTarget::Kind::New};
  const QualType unbounded = s.types.unbounded_array_of(expr.allocated);
  const bool is_list = init.style == InitStyle::DirectList;
  if (!is_list && !init.args.empty() && s.language.year < 2020) return s.error(loc, Diag::ArrayNewWithArguments);
  const bool has_items = is_list ? !init.args[0]->as<BracesExpr>().items.empty() : !init.args.empty();
  const bool is_counted = expr.count && expr.count->kind == ExprKind::Integer;
  std::span<InitListExpr::Element> elements;
  if (has_items) {
    QualType array = is_counted ? s.types.array_of(expr.allocated, expr.count->as<IntegerExpr>().low) : unbounded;
    Expr* listed = initialize_cxx(s, array, init, target);
    const bool is_whole = is_counted || !expr.count;
    if (!expr.count)
      expr.count = s.make_integer(s.types.size_type(), listed->is_error() ? 0 : array->as<ArrayType>().count, loc);
    if (is_whole || listed->kind != ExprKind::InitList) return listed;
    elements = listed->as<InitListExpr>().elements;
  }
  if (!expr.count) return s.error(loc, Diag::BadAllocationCount, "is missing");
  QualType element = expr.allocated;
  Expr* no_items =
      s.make_expr<BracesExpr>(ExprKind::Braces, Category::PRValue, s.types.basic(TypeKind::Overloads), loc);
  const Initializer rest =
      is_list ? Initializer{InitStyle::Copy, {&no_items, 1}, loc} : Initializer{init.style, {}, loc};
  Expr* filler = initialize_cxx(s, element, rest, target);
  if (!filler || filler->is_error()) return filler;
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, unbounded, loc, elements,
                                   filler->kind == ExprKind::Zero ? nullptr : filler);
}

Expr* dependent_new(Sema& s, const NewSyntax& syntax, SourceLoc loc) {
  DependentExpr node = dependent_node(Form::New, loc);
  node.operand_type = syntax.has_empty_bound ? s.types.unbounded_array_of(syntax.type) : syntax.type;
  node.is_global = syntax.is_global;
  node.has_parens = syntax.initializer.style == InitStyle::Direct;
  node.has_braces = syntax.initializer.style == InitStyle::DirectList;
  node.index = syntax.placement.size();
  SmallVector<Expr*> operands(syntax.placement);
  operands.push_back(syntax.count);
  operands.append(syntax.initializer.args);
  return make_dependent(s, node, operands);
}

}  // namespace

void declare_global_allocators(Sema& s) {
  if (!std::exchange(s.cxx_state->has_declared_allocators, true)) declare_allocators(s, {});
}

Function* find_deallocator(Sema& s, Record& record, SourceLoc loc) {
  return find_usual_deallocator(s, Operator::Delete, record.type, false, true, loc);
}

// [dcl.fct.def.coroutine]p12: it takes the size if one does, and never an alignment.
Function* find_frame_deallocator(Sema& s, Record& promise, SourceLoc loc) {
  Lookup lookup;
  if (!look_up_operator(s, Operator::Delete, promise.type, false, lookup, loc)) return nullptr;
  const Found* best = nullptr;
  for (const Found& found : lookup.found) {
    const std::optional<UsualForm> form = usual_form(s, *found.decl);
    if (form && !form->takes_alignment && !is_destroying_delete(found.decl->as<Function>()) &&
        (!best || form->takes_size))
      best = &found;
  }
  if (best) return use_deallocator(s, lookup, *best, loc);
  s.report(loc, Diag::NoUsualDeallocator, promise.type, operator_name(s, Operator::Delete));
  return nullptr;
}

Expr* build_new(Sema& s, const NewSyntax& syntax, SourceLoc loc) {
  const Initializer& init = syntax.initializer;
  QualType type = syntax.type;
  if (type->traits & kHasError) return s.make_error(loc);
  if (type->is_dependent() || any_dependent(syntax.placement) || init.is_dependent() ||
      (syntax.count && syntax.count->is_dependent())) {
    return dependent_new(s, syntax, loc);
  }
  if (type->traits & kHasAuto) type = deduce_placeholder(s, type, init, loc);
  Expr* count = syntax.count ? convert_count(s, syntax.count) : nullptr;
  if (type->is_error() || (count && count->is_error())) return s.make_error(loc);
  bool is_array = count || syntax.has_empty_bound;
  if (!is_array && type->is_array() && !is_variable_length(type)) {
    const auto& array = type->as<ArrayType>();
    if (array.bound == ArrayBound::Fixed) count = s.make_integer(s.types.size_type(), array.count, loc);
    type = type.element();
    is_array = true;
  }
  if (type->is_reference() || type->is_function() || type->is_void() || is_variable_length(type)) {
    return s.error(loc, Diag::CannotAllocate, type);
  }
  if (!require_complete(s, type, loc, "the new object") || !require_not_abstract(s, type, loc))
    return s.make_error(loc);

  auto* expr = s.make_expr<NewExpr>(ExprKind::New, Category::PRValue, s.types.pointer_to(type), loc, type, count);
  expr->initializer =
      is_array ? initialize_array(s, *expr, init) : initialize_cxx(s, type, init, {InitTarget::Kind::New});
  if ((expr->initializer && expr->initializer->is_error()) || (is_array && !use_destructor(s, type, loc)))
    return s.make_error(loc);
  return choose_allocator(s, *expr, syntax) ? expr : s.make_error(loc);
}

Expr* build_delete(Sema& s, Expr* operand, bool is_array, bool is_global, SourceLoc loc) {
  const Operator op = is_array ? Operator::DeleteArray : Operator::Delete;
  if (operand->is_dependent()) {
    DependentExpr node = dependent_node(Form::Delete, loc);
    node.op = op;
    node.is_global = is_global;
    return make_dependent(s, node, {&operand, 1});
  }
  operand = convert_to_pointer(s, operand);
  if (!operand->type->is_pointer() || operand->type.pointee()->is_function())
    return s.error(loc, Diag::CannotDelete, operand->type);
  const QualType type = operand->type.pointee().unqualified();
  const bool is_whole = !type->is_void() && is_complete(s, type, loc);
  if (!is_whole) s.report(loc, Diag::DeleteOfIncomplete, type);
  if (is_whole && !use_destructor(s, type, loc)) return s.make_error(loc);
  const bool has_cookie = is_array && needs_cookie(s, type, loc);
  const Record* record = type.record();
  // A virtual destructor deletes with what its own class finds.
  const bool is_virtual = is_whole && record && record->destructor && record->destructor->is_virtual && !is_array;
  Function* deallocator = nullptr;
  if (!is_virtual || is_global) {
    deallocator = find_usual_deallocator(s, op, type, is_global, is_array ? has_cookie : is_whole && !is_virtual, loc);
    if (!deallocator) return s.make_error(loc);
  }
  return s.make_unary<DeleteExpr>(ExprKind::Delete, Category::PRValue, s.types.void_type(), loc, operand, deallocator,
                                  is_array, is_global, has_cookie);
}

}  // namespace quern
