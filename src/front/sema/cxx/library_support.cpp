// The builtins behind <source_location>, <coroutine> and the layout queries of <type_traits>.
#include "ast/type_printer.h"
#include "diag/front_diags.h"
#include "front/sema/builtin_call.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/lookup.h"
#include "front/sema/cxx/state.h"
#include "front/sema/declarations.h"

namespace quern {

namespace {

// std::source_location::__impl: the names of the file and the function, then the line and the column.
Record* source_location_record(Sema& s) {
  Decl* outer = find_in_std(s, "source_location");
  Lookup lookup;
  if (outer && outer->is<Record>()) lookup_qualified(s, outer->as<Record>(), s.names.intern("__impl"), lookup);
  Record* record = lookup.single() ? lookup.single()->try_as<Record>() : nullptr;
  if (!record || record->fields.size() != 4 || !record->bases.empty() || record->is_union()) return nullptr;
  const auto fits = [](const Field* field) {
    return !field->is_bit_field &&
           (field->index < 2 ? field->type->is_pointer()
                             : field->type == field->record().fields[2]->type && field->type->is_integer());
  };
  return std::all_of(record->fields.begin(), record->fields.end(), fits) ? record : nullptr;
}

Expr* describe_location(BuiltinCall& call) {
  Sema& s = call.s;
  const QualType result = s.types.pointer_to(s.types.void_type().with(kConst));
  const CallSite* site = consult_call_site(s);
  Record* record = source_location_record(s);
  if (!record && (s.is_unevaluated || s.in_template())) return s.make_integer(result, 0, call.loc);
  if (!record) return s.error(call.loc, Diag::Undeclared, "std::source_location");

  const Function* function = site ? site->caller : s.current_function();
  const PresumedLoc place = s.sources.presumed(site ? site->loc : call.loc);
  const QualType number = record->fields[2]->type;
  const InitListExpr::Element members[] = {{0, 1, call.string(place.file)},
                                           {1, 1, call.string(function ? pretty_function_name(*function) : "")},
                                           {2, 1, s.make_integer(number, place.line, call.loc)},
                                           {3, 1, s.make_integer(number, place.column, call.loc)}};
  Expr* value = s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, record->type, call.loc,
                                          s.nodes.copy(std::span(members)), nullptr);
  Variable& object = define_unnamed_static(s, record->type.with(kConst), value, call.loc);
  object.is_constexpr = true;
  return convert_scalar(s, call.unary(Operator::AddressOf, refer_to_variable(s, object, call.loc)), result);
}

// A coroutine's frame starts with the functions that resume and destroy it; the first is null once it is done.
Expr* use_frame(BuiltinCall& call) {
  Sema& s = call.s;
  const QualType address = s.types.void_pointer();
  if (!call.takes(1) || !call.convert(0, address)) return call.failed();
  const QualType entry = s.types.pointer_to(s.types.function(s.types.void_type(), {&address, 1}));
  Expr* frame = call.share(call.args[0]);
  Expr* function = call.binary(Operator::Subscript, convert_scalar(s, frame, s.types.pointer_to(entry)),
                               call.integer(call.builtin == Builtin::CoroDestroy));
  if (call.builtin == Builtin::CoroDone) return call.unary(Operator::LogicalNot, function);
  return build_call(s, function, {&frame, 1}, call.loc);
}

// (address, alignment, from promise): the promise follows those two functions.
Expr* find_promise(BuiltinCall& call) {
  Sema& s = call.s;
  const QualType address = s.types.void_pointer();
  if (!call.takes(3) || !call.convert(0, address) || !call.require_constant(1, 1, i64{1} << 28) ||
      !call.require_constant(2, 0, 1)) {
    return call.failed();
  }
  const i128 distance = std::max<i128>(2 * size_of(address), call.args[1]->as<IntegerExpr>().value());
  Expr* bytes = convert_scalar(s, call.args[0], s.types.pointer_to(s.types.char_type()));
  const bool is_from_promise = call.args[2]->as<IntegerExpr>().value() != 0;
  return convert_scalar(s, call.binary(Operator::Add, bytes, call.integer(is_from_promise ? -distance : distance)),
                        address);
}

Record* standard_layout_owner(Sema& s, const Expr& member) {
  const QualType owner = member.type->as<MemberPointerType>().owner;
  return !member.type.pointee()->is_function() && is_standard_layout(s, owner) ? owner.record() : nullptr;
}

Expr* points_to(BuiltinCall& call, Expr* member, Field& field) {
  Expr* wanted = call.s.make_expr<MemberAddressExpr>(ExprKind::MemberAddress, Category::PRValue, member->type, call.loc,
                                                     &field, field.offset);
  return call.binary(Operator::Equal, member, wanted);
}

Expr* compare_layouts(BuiltinCall& call) {
  Sema& s = call.s;
  const bool is_pair = call.builtin == Builtin::IsCorrespondingMember;
  if (!call.takes(is_pair ? 2 : 1)) return call.failed();
  for (u32 index = 0; index < call.args.size(); ++index) {
    if (!call.require(index, &Type::is_member_pointer, "a pointer to a member")) return call.failed();
  }
  Expr *first = call.share(call.args[0]), *second = is_pair ? call.share(call.args[1]) : first;
  Expr* result = s.make_bool(false, call.loc);
  const Record *a = standard_layout_owner(s, *first), *b = standard_layout_owner(s, *second);
  if (!a || !b || a->fields.empty() || (is_pair && (a->is_union() || b->is_union()))) return result;
  if (!is_pair) return points_to(call, first, *a->fields[0]);

  for (u32 index = 0; index < std::min(a->fields.size(), b->fields.size()); ++index) {
    Field &x = *a->fields[index], &y = *b->fields[index];
    const QualType types[] = {x.type, y.type};
    const bool are_alike = x.bit_width == y.bit_width && x.offset == y.offset &&
                           x.has(Attr::NoUniqueAddress) == y.has(Attr::NoUniqueAddress) &&
                           integer_constant(s, evaluate_trait(s, Builtin::IsLayoutCompatible, types, call.loc)) == 1;
    if (!are_alike) break;
    if (x.is_bit_field || x.type.type() != first->type.pointee().type()) continue;
    Expr* both = call.binary(Operator::LogicalAnd, points_to(call, first, x), points_to(call, second, y));
    result = call.binary(Operator::LogicalOr, result, both);
  }
  return result;
}

}  // namespace

Expr* check_library_support_builtin(BuiltinCall& call) {
  switch (call.builtin) {
  case Builtin::SourceLocation: return call.takes(0) ? describe_location(call) : call.failed();
  case Builtin::CoroDone:
  case Builtin::CoroResume:
  case Builtin::CoroDestroy: return use_frame(call);
  case Builtin::CoroPromise: return find_promise(call);
  case Builtin::IsCorrespondingMember:
  case Builtin::IsPointerInterconvertibleWithClass: return compare_layouts(call);
  default: return nullptr;
  }
}

}  // namespace quern
