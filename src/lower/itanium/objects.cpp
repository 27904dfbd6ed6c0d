// Finding one's way in class objects: base classes, virtual calls, dynamic types and pointers to members.
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

constexpr i64 kTypeInfoSlot = -kPointerSize;
constexpr i64 kOffsetToTopSlot = -2 * kPointerSize;

// Whether the glvalue is known to be a complete object of its static type.
bool is_complete_object(const Expr& expr) {
  if (expr.kind == ExprKind::Variable) return !expr.as<VariableExpr>().variable->type->is_reference();
  if (expr.kind == ExprKind::Member) return !expr.as<MemberExpr>().field->type->is_reference();
  return expr.kind == ExprKind::Temporary;
}

// The last argument of __dynamic_cast (2.9.7), which only makes it faster.
class CastHint {
 public:
  static i64 find(const Record& from, const Record& to) {
    constexpr i64 kUnknown = -1, kNotPublicBase = -2, kSeveralPublicBases = -3;
    if (!to.virtual_bases.empty()) return kUnknown;
    CastHint hint;
    hint.visit(from, to, 0);
    return hint.count_ == 0 ? kNotPublicBase : hint.count_ == 1 ? hint.offset_ : kSeveralPublicBases;
  }

 private:
  void visit(const Record& sought, const Record& record, i64 offset) {
    if (&record == &sought) {
      ++count_;
      offset_ = offset;
    }
    for (const Base& base : record.bases) {
      if (base.access == Access::Public && base.record().is_dynamic) visit(sought, base.record(), offset + base.offset);
    }
  }

  u32 count_ = 0;
  i64 offset_ = 0;
};

}  // namespace

Value FunctionLowering::load_vtable(Value object) {
  return b_.load(kPointer, object, 0, {0, types_.vtable_pointer_class()});
}

Value FunctionLowering::load_from_vtable(Value vtable, i64 offset) {
  return b_.load(kPointer, vtable, offset, {0, types_.vtable_pointer_class()});
}

Value FunctionLowering::virtual_function(Value object, const Function& function, Variant variant) {
  return load_from_vtable(load_vtable(object), unit_.class_tables().slot_offset(function, variant));
}

// A ToBase or ToDerived of an address that is not null. `from` is the class that it points to.
Value FunctionLowering::convert_address(Value object, const PathConvertExpr& expr, QualType from) {
  const i64 offset = expr.offset;
  if (expr.conversion == Conversion::ToDerived) return b_.offset(object, -offset);
  if (!expr.virtual_base) return b_.offset(object, offset);
  const Record& record = *from.record();
  if (record.is_final || (expr.is_glvalue() && is_complete_object(*expr.operand))) {
    return b_.offset(object, virtual_base_offset(record, *expr.virtual_base) + offset);
  }
  return apply_adjustment(object, {offset, unit_.class_tables().virtual_base_slot(record, *expr.virtual_base)}, true);
}

Place FunctionLowering::locate_class_conversion(const ConvertExpr& expr) {
  const Expr& operand = *expr.operand;
  const Place object = locate(operand);
  if (expr.conversion == Conversion::DynamicCast) {
    const Value result = dynamic_cast_pointer(address(object), *operand.type.record(), expr.type);
    when(
        b_.compare(Cond::Eq, result, word(0)), [&] { call_library("__cxa_bad_cast", IrType::Void, {}, ir::kNoReturn); },
        ir::kUnlikely);
    return pointee_place(result, expr.type);
  }
  const auto& path = expr.as<PathConvertExpr>();
  if (expr.conversion == Conversion::ToBase && !path.virtual_base) return advance(object, path.offset);
  return {convert_address(address(object), path, operand.type), expr.type.record()->non_virtual_alignment};
}

RValue FunctionLowering::class_conversion(const ConvertExpr& expr) {
  const Expr& operand = *expr.operand;
  const RValue from = value(operand);
  if (expr.conversion == Conversion::DynamicCast) {
    return unless_null(from.first, [&] {
      return dynamic_cast_pointer(from.first, *operand.type.pointee().record(), expr.type.pointee());
    });
  }
  const auto& path = expr.as<PathConvertExpr>();
  if (path.offset == 0 && !path.virtual_base) return from;
  if (expr.type->is_pointer()) {
    const auto convert = [&] { return convert_address(from.first, path, operand.type.pointee()); };
    const bool is_never_null = operand.kind == ExprKind::This || operand.kind == ExprKind::AddressOf;
    return is_never_null ? convert() : unless_null(from.first, convert);
  }
  const Op step = expr.conversion == Conversion::MemberPointerToDerived ? Op::Add : Op::Sub;
  if (from.second) return {from.first, b_.binary(step, from.second, word(path.offset << has_arm_cxx_abi(b_.module())))};
  const Value is_null = b_.compare(Cond::Eq, from.first, word(-1));
  return b_.select(is_null, from.first, b_.binary(step, from.first, word(path.offset)));
}

Value FunctionLowering::dynamic_cast_pointer(Value object, const Record& from, QualType to) {
  if (to->is_void()) return b_.offset(object, load_from_vtable(load_vtable(object), kOffsetToTopSlot));
  return call_library(
      "__dynamic_cast", kPointer,
      {object, unit_.type_info(from.type), unit_.type_info(to), word(CastHint::find(from, *to.record()))});
}

Value FunctionLowering::type_info(const TypeidExpr& expr) {
  if (!expr.operand) return unit_.type_info(expr.queried.unqualified());
  const Value object = address(*expr.operand);
  if (expr.operand->kind != ExprKind::Variable) {
    when(
        b_.compare(Cond::Eq, object, word(0)),
        [&] { call_library("__cxa_bad_typeid", IrType::Void, {}, ir::kNoReturn); }, ir::kUnlikely);
  }
  return load_from_vtable(load_vtable(object), kTypeInfoSlot);
}

// A pointer to a member function holds its address, or its offset in the vtable and a mark (2.3).
RValue FunctionLowering::member_address(const Decl* member, u64 offset) {
  const Function* function = member->try_as<Function>();
  if (!function) return word(offset);
  if (!function->is_virtual) return {unit_.global_of(*function), word(0)};
  const bool is_arm = has_arm_cxx_abi(b_.module());
  return {word(unit_.class_tables().slot_offset(*function, Variant::Complete) + !is_arm), word(is_arm)};
}

Value FunctionLowering::member_pointer_callee(const BinaryExpr& access, Value& object) {
  object = address(*access.left);
  const RValue pointer = value(*access.right);
  const bool is_arm = has_arm_cxx_abi(b_.module());
  object = b_.offset(object, is_arm ? b_.binary(Op::AShr, pointer.second, word(1)) : pointer.second);
  Merge merge;
  BlockId is_virtual, is_direct;
  branch(b_.binary(Op::And, is_arm ? pointer.second : pointer.first, word(1)), is_virtual, is_direct);
  enter(is_virtual);
  if (reachable_) arrive(merge, load_from_vtable(b_.offset(load_vtable(object), pointer.first), is_arm ? 0 : -1));
  enter(is_direct);
  arrive(merge, pointer.first);
  return join(merge, size_type_).first;
}

// An I32. Null pointers are equal whatever their adjustments.
Value TypedBuilder::member_pointers_equal(RValue left, RValue right) {
  Value marks = left.first;
  if (has_arm_cxx_abi(b_.module()))
    marks = b_.binary(Op::Or, marks, b_.binary(Op::And, b_.binary(Op::Or, left.second, right.second), word(1)));
  const Value is_null = b_.compare(Cond::Eq, marks, word(0));
  const Value adjust_alike = b_.binary(Op::Or, is_null, b_.compare(Cond::Eq, left.second, right.second));
  return b_.binary(Op::And, adjust_alike, b_.compare(Cond::Eq, left.first, right.first));
}

}  // namespace quern::lower
