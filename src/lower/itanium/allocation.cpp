// `new` and `delete`, with the cookie that holds the length of an array (Itanium C++ ABI, 2.7).
#include "ast/destroying_delete.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

u64 cookie_size(QualType element) { return std::max<u64>(kPointerSize, align_of(element)); }

u64 listed_count(const NewExpr& expr) { return expr.initializer ? listed_count(*expr.initializer, expr.allocated) : 0; }

}  // namespace

Value FunctionLowering::new_expression(const NewExpr& expr) {
  const QualType type = expr.allocated;
  const u32 alignment = align_of(type);
  const u64 cookie = expr.has_cookie ? cookie_size(type) : 0;
  const Value count = expr.count ? scalar(*expr.count) : Value();
  const Value size = count ? allocation_size(count, size_of(type), cookie, expr) : word(size_of(type));

  const Function& allocator = *expr.allocator;
  const FunctionType& signature = allocator.signature();
  SmallVector<Value> arguments{size};
  if (expr.passes_alignment) arguments.push_back(word(alignment));
  SmallVector<QualType> passed(signature.params);
  for (const Expr* given : expr.placement) {
    if (arguments.size() >= passed.size()) passed.push_back(given->type);
    arguments.push_back(argument(*given, passed[arguments.size()], true));
  }
  if (!reachable_) return word(0);
  const Value storage = emit_call(types_.signature(signature, Hidden::None, passed, signature.flags.is_variadic),
                                  unit_.global_of(allocator), arguments, unit_.call_flags(allocator));

  const auto fill = [&] {
    const Value object = b_.offset(storage, cookie);
    if (cookie != 0) {
      const u64 per_element = size_of(type) / type.base_element()->size;
      b_.store(b_.binary(Op::Mul, count, word(per_element)), object, -kPointerSize);
    }
    if (!expr.initializer) return object;
    u32 depth = 0;
    if (expr.deallocator && may_leave_unfinished()) {
      const auto placement = arena_.copy(std::span(arguments).subspan(1));
      depth = push_deallocation(storage, {expr.deallocator, size, alignment, !expr.placement.empty(), placement},
                                Cleanup::kIfUnfinished);
    }
    // The storage may have held an object of another type a moment ago.
    Place place = pointee_place(object, type);
    if (!expr.placement.empty()) place.flags |= Place::kAliasesAll;
    if (count) {
      initialize_new_array(place, expr, count);
    } else {
      initialize(place, type.unqualified(), *expr.initializer);
    }
    if (depth != 0) cancel_cleanup(depth);
    return object;
  };
  if (!expr.may_return_null || (!expr.initializer && cookie == 0)) return fill();
  const Conditionally conditionally(*this);
  return unless_null(storage, fill);
}

Value FunctionLowering::allocation_size(Value count, u64 element_size, u64 cookie_size, const NewExpr& expr) {
  constexpr u64 kLargestObject = ~u64{0} >> 1;
  const u64 least = listed_count(expr), most = (kLargestObject - cookie_size) / std::max<u64>(element_size, 1);
  const Value is_invalid = b_.compare(Cond::UGt, b_.binary(Op::Sub, count, word(least)), word(most - least));
  const Value size = b_.binary(Op::Add, b_.binary(Op::Mul, count, word(element_size)), word(cookie_size));
  // An allocator that may not throw is given a size that it must fail on.
  if (expr.may_return_null || !has_exceptions_) return b_.select(is_invalid, word(-1), size);
  when(
      is_invalid, [&] { call_library("__cxa_throw_bad_array_new_length", IrType::Void, {}, ir::kNoReturn); },
      ir::kUnlikely);
  return size;
}

void FunctionLowering::initialize_new_array(Place first, const NewExpr& expr, Value count) {
  const Expr& initializer = *expr.initializer;
  const QualType element = expr.allocated.unqualified();
  if (initializer.kind == ExprKind::Uninitialized) return;
  if (initializer.kind == ExprKind::InitList)
    return initialize_elements(first, element, count, initializer.as<InitListExpr>());
  initialize_elements(first, element, count, InitListExpr{});
  if (initializer.kind != ExprKind::Bytes) return;
  first.flags |= Place::kZeroed;
  const std::string_view bytes = initializer.as<BytesExpr>().bytes;
  initialize_bytes(first, bytes.size(), bytes);
}

void FunctionLowering::delete_expression(const DeleteExpr& expr) {
  const Value pointer = scalar(*expr.operand);
  when(pointer, [&] { expr.is_array ? delete_array(expr, pointer) : delete_object(expr, pointer); });
}

void FunctionLowering::delete_object(const DeleteExpr& expr, Value pointer) {
  const QualType type = expr.operand->type.pointee();
  const Record* record =
      expr.deallocator && is_destroying_delete(*expr.deallocator) ? nullptr : destructible_class(type);
  const Function* destructor = record ? record->destructor : nullptr;
  const bool is_virtual = destructor && destructor->is_virtual;
  const u32 depth = cleanups_.size();
  if (!is_virtual || expr.is_global) {
    const Value whole = is_virtual ? dynamic_cast_pointer(pointer, *record, unit_.type_table().void_type()) : pointer;
    push_deallocation(whole, {expr.deallocator, word(size_of(type)), align_of(type)}, Cleanup::kAlways);
  }
  if (is_virtual) {
    const Value callee = virtual_function(pointer, *destructor, expr.is_global ? Variant::Complete : Variant::Deleting);
    emit_call(types_.signature(destructor->signature(), Hidden::This), callee, {&pointer, 1},
              unit_.call_flags(*destructor) & ir::kNoUnwind);
  } else if (record) {
    destroy(pointer, type);
  }
  pop_cleanups(depth);
}

void FunctionLowering::delete_array(const DeleteExpr& expr, Value pointer) {
  const QualType element = expr.operand->type.pointee().base_element();
  const i64 cookie = expr.has_cookie ? cookie_size(element) : 0;
  const Value count = expr.has_cookie ? b_.load(IrType::I64, pointer, -kPointerSize) : word(1);
  const Value bytes = b_.binary(Op::Mul, count, word(element->size));
  const Value size = b_.binary(Op::Add, bytes, word(cookie));
  const u32 depth =
      push_deallocation(b_.offset(pointer, -cookie), {expr.deallocator, size, align_of(element)}, Cleanup::kAlways);
  if (expr.has_cookie && destructible_class(element)) destroy_elements(pointer, b_.offset(pointer, bytes), element);
  pop_cleanups(depth - 1);
}

u32 FunctionLowering::push_deallocation(Value pointer, const Deallocation& deallocation, u8 when) {
  return push_cleanup({.kind = Cleanup::Kind::Deallocate,
                       .when = when,
                       .address = pointer,
                       .node = arena_.make<Deallocation>(deallocation)});
}

void FunctionLowering::deallocate(Value pointer, const Deallocation& deallocation) {
  SmallVector<Value> arguments{pointer};
  if (deallocation.is_placement) {
    arguments.append(deallocation.placement);
  } else {
    for (const QualType param : deallocation.function->signature().params.subspan(1)) {
      arguments.push_back(param->is_record() ? temporary(param).base
                          : param->is_enum() ? word(deallocation.alignment)
                                             : deallocation.size);
    }
  }
  call_function(*deallocation.function, arguments);
}

}  // namespace quern::lower
