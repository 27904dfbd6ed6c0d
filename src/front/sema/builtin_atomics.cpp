// The __atomic and __sync builtins, reduced to a few operations on unsigned integers, or else to calls of libatomic.
#include "front/eval/evaluator.h"
#include "front/sema/builtin_call.h"
#include "front/sema/types.h"

namespace quern {
namespace {

constexpr u64 kWidestAtomic = 16;
constexpr u64 kWidestLockFree = 8;
// Each has four rows in builtins.def: __atomic and __sync, giving the old value and the new.
constexpr Operator kUpdates[] = {Operator::Add,   Operator::Sub,    Operator::BitAnd,
                                 Operator::BitOr, Operator::BitXor, Operator::BitNot};

enum class Effect : u8 { Load, Store, Update };

class AtomicCall {
 public:
  explicit AtomicCall(BuiltinCall& call) : call_(call), s(call.s), args_(call.args) {}

  Expr* check();

 private:
  bool begin(std::size_t count, Effect effect, bool is_by_value);
  bool begin_sync(std::size_t count);
  bool convert_orders(u32 first);
  bool convert_value(u32 index);
  bool convert_buffer(u32 index);
  Expr* order(u32 index, Effect effect);
  Expr* order(AtomicOrder fixed) { return call_.integer(static_cast<u8>(fixed)); }
  Expr* operate(Builtin operation, BuiltinCall::Operands operands);
  Expr* typed(Expr* bits) { return convert_scalar(s, bits, type_); }
  Expr* in_buffer(Expr* pointer);
  Expr* store_to(Expr* pointer, Expr* bits) { return call_.binary(Operator::Assign, in_buffer(pointer), bits); }
  Expr* address(u32 index) { return convert_scalar(s, args_[index], s.types.void_pointer()); }
  Expr* update(u32 row);
  Expr* compare_exchange(Expr* desired);
  Expr* through_buffers();
  Expr* call_library();
  Expr* is_lock_free();

  BuiltinCall& call_;
  Sema& s;
  const std::span<Expr*> args_;
  QualType type_;  // of the object
  QualType bits_;  // the unsigned integer of its size; null if there is none
};

// Checks the number of arguments, and the first, which points to the object.
bool AtomicCall::begin(std::size_t count, Effect effect, bool is_by_value) {
  if (!call_.takes(count) || !call_.require(0, &Type::is_pointer, "a pointer")) return false;
  const QualType object = args_[0]->type.pointee();
  type_ = object.unqualified();
  const bool is_suitable = is_by_value ? type_->is_integer() || type_->is_pointer() || type_->is_nullptr()
                                       : !type_->is_void() && !type_->is_function() && !is_variable_length(type_);
  if (!is_suitable || !is_complete(s, type_, call_.loc) || size_of(type_) == 0) {
    call_.wrong_argument(0,
                         is_by_value ? "a pointer to an integer or a pointer" : "a pointer to an object of fixed size");
    return false;
  }
  if (object.is_const() && effect != Effect::Load) s.report(args_[0]->loc, Diag::AtomicOnConst, call_.info.name);
  const u64 size = size_of(type_);
  if (std::has_single_bit(size) && size <= kWidestAtomic) bits_ = s.types.integer_of_size(size, false);
  return true;
}

// Further arguments once named the variables to protect, and are ignored.
bool AtomicCall::begin_sync(std::size_t count) {
  if (!begin(std::max(count, args_.size()), Effect::Update, true)) return false;
  for (u32 index = 1; index < count; ++index) {
    if (!convert_value(index)) return false;
  }
  return true;
}

bool AtomicCall::convert_orders(u32 first) {
  for (u32 index = first; index < args_.size(); ++index) {
    if (!call_.convert(index, s.types.int_type())) return false;
  }
  return true;
}

// gcc takes integers and pointers alike, whichever the object is.
bool AtomicCall::convert_value(u32 index) {
  Expr*& value = args_[index] = rvalue(s, args_[index]);
  const bool is_raw = !type_->is_bool() && (value->type->is_integer() || value->type->is_pointer());
  if (!is_raw && !call_.convert(index, type_)) return false;
  value = value->type->is_nullptr() ? call_.after(value, s.make_integer(bits_, 0, value->loc))
                                    : convert_scalar(s, value, bits_);
  return true;
}

bool AtomicCall::convert_buffer(u32 index) {
  if (!call_.require(index, &Type::is_pointer, "a pointer")) return false;
  const QualType pointee = args_[index]->type.pointee();
  if (pointee->is_void() || (is_complete(s, pointee, call_.loc) && size_of(pointee) == size_of(type_))) return true;
  call_.wrong_argument(index, "a pointer to something of the object's size");
  return false;
}

// An order that is not a constant, or does not suit the operation, is replaced with the strongest.
Expr* AtomicCall::order(u32 index, Effect effect) {
  constexpr u32 kOrderMask = 0xffff;  // the bits above are hints for lock elision
  const std::optional<i128> value = fold_integer(s, args_[index]);
  if (!value) {
    if (has_side_effects(*args_[index])) call_.share(args_[index]);
    return order(AtomicOrder::Sequential);
  }
  const auto given = static_cast<AtomicOrder>(std::min<u32>(*value & kOrderMask, u8(AtomicOrder::Sequential)));
  const bool acquires = given == AtomicOrder::Consume || given == AtomicOrder::Acquire;
  const bool is_unsuitable = (given == AtomicOrder::AcquireRelease && effect != Effect::Update) ||
                             (given == AtomicOrder::Release && effect == Effect::Load) ||
                             (acquires && effect == Effect::Store);
  if (!is_unsuitable) return order(given);
  s.report(args_[index]->loc, Diag::InvalidMemoryOrder, call_.info.name);
  return order(AtomicOrder::Sequential);
}

Expr* AtomicCall::operate(Builtin operation, BuiltinCall::Operands operands) {
  return call_.operation(operation, operation == Builtin::AtomicStore ? s.types.void_type() : bits_, operands, bits_);
}

// The lvalue of the bits that a pointer points to. They are accessed as volatile, since the object has another type.
Expr* AtomicCall::in_buffer(Expr* pointer) {
  const QualType pointee = pointer->type.pointee();
  const bool is_own_type = pointee->between(TypeKind::Char, TypeKind::UInt128);
  const QualType object = is_own_type ? pointee.unqualified() : bits_.with(kVolatile);
  return call_.unary(Operator::Deref, convert_scalar(s, pointer, s.types.pointer_to(object)));
}

Expr* AtomicCall::update(u32 row) {
  const bool gives_new = row % 2 != 0;
  const bool is_sync = row % 4 >= 2;
  if (is_sync ? !begin_sync(2) : !begin(3, Effect::Update, true) || !convert_value(1) || !convert_orders(2)) {
    return call_.failed();
  }
  if (type_->is_bool()) return call_.wrong_argument(0, "a pointer to an integer other than bool");
  Expr* result = operate(gives_new ? Builtin::AtomicUpdateThenFetch : Builtin::AtomicFetchThenUpdate,
                         {args_[0], args_[1], is_sync ? order(AtomicOrder::Sequential) : order(2, Effect::Update)});
  result->op = kUpdates[row / 4];
  return typed(result);
}

// The arguments are the object, where the expected value is, the desired one, `weak`, and the orders for success and
// failure. The expected value is written only on failure.
Expr* AtomicCall::compare_exchange(Expr* desired) {
  Expr* object = call_.share(args_[0]);
  Expr* place = call_.share(args_[1]);
  desired = call_.share(desired);
  if (has_side_effects(*args_[3])) call_.share(args_[3]);
  const auto success = static_cast<AtomicOrder>(order(4, Effect::Update)->as<IntegerExpr>().low);
  const auto failure = static_cast<AtomicOrder>(order(5, Effect::Load)->as<IntegerExpr>().low);
  const bool needs_both = success == AtomicOrder::Release && failure != AtomicOrder::Relaxed;
  const AtomicOrder joint = std::max(needs_both ? AtomicOrder::AcquireRelease : success, failure);

  Expr* expected = call_.share(convert_scalar(s, rvalue(s, in_buffer(place)), bits_));
  Expr* found = call_.share(operate(Builtin::AtomicCompareSwap, {object, expected, desired, order(joint)}));
  Expr* failed = call_.after(store_to(place, found), s.make_bool(false, call_.loc));
  Expr* result = call_.binary(Operator::LogicalOr, call_.binary(Operator::Equal, found, expected), failed);
  return convert_scalar(s, result, s.types.bool_type());
}

// The forms that take any type, and pass each value through a pointer.
Expr* AtomicCall::through_buffers() {
  const Builtin builtin = call_.builtin;
  const bool compares = builtin == Builtin::AtomicCompareExchangeAny;
  const u32 buffers = compares || builtin == Builtin::AtomicExchangeAny ? 2 : 1;
  const Effect effect = builtin == Builtin::AtomicLoadAny    ? Effect::Load
                        : builtin == Builtin::AtomicStoreAny ? Effect::Store
                                                             : Effect::Update;
  if (!begin(compares ? 6 : buffers + 2, effect, false) || !convert_buffer(1) || !convert_buffer(buffers) ||
      !convert_orders(buffers + 1)) {
    return call_.failed();
  }
  if (!bits_) return call_library();
  const auto value_at = [&](u32 index) { return convert_scalar(s, rvalue(s, in_buffer(args_[index])), bits_); };
  if (compares) return compare_exchange(value_at(2));
  Expr* ordering = order(buffers + 1, effect);
  if (effect == Effect::Store) return operate(Builtin::AtomicStore, {args_[0], value_at(1), ordering});
  Expr* old = effect == Effect::Load ? operate(Builtin::AtomicLoad, {args_[0], ordering})
                                     : operate(Builtin::AtomicExchange, {args_[0], value_at(1), ordering});
  return call_.to_void(store_to(args_[buffers], old));
}

Expr* AtomicCall::call_library() {
  const char* name = call_.info.name;
  Expr* size = s.make_integer(s.types.size_type(), size_of(type_), call_.loc);
  switch (call_.builtin) {
  case Builtin::AtomicCompareExchangeAny:
    return call_.after(args_[3], call_.call_runtime(name, s.types.bool_type(),
                                                    {size, address(0), address(1), address(2), args_[4], args_[5]}));
  case Builtin::AtomicExchangeAny:
    return call_.call_runtime(name, s.types.void_type(), {size, address(0), address(1), address(2), args_[3]});
  default: return call_.call_runtime(name, s.types.void_type(), {size, address(0), address(1), args_[2]});
  }
}

// The pointer may be null, for the usual alignment, or a number that stands for an alignment.
Expr* AtomicCall::is_lock_free() {
  const std::optional<i128> size = fold_integer(s, args_[0]);
  const Expr* pointer = args_[1];
  while (is_conversion(*pointer, Conversion::NoOp)) {
    pointer = pointer->as<ConvertExpr>().operand;
  }
  u64 alignment = pointer->type->is_pointer() ? align_of(pointer->type.pointee()) : 0;
  if (const std::optional<i128> number = s.evaluator->fold_integer(*args_[1])) {
    alignment = *number ? static_cast<u64>(*number & -*number) : kWidestAtomic;
  }
  const u64 bytes = size.value_or(0);
  const bool is_certain = std::has_single_bit(bytes) && bytes <= kWidestLockFree && alignment >= bytes;
  if (is_certain || call_.builtin == Builtin::AtomicAlwaysLockFree) {
    return call_.after(args_[1], s.make_integer(call_.result_type, is_certain, call_.loc));
  }
  return call_.call_runtime(call_.info.name, call_.result_type, {args_[0], args_[1]});
}

Expr* AtomicCall::check() {
  const Builtin builtin = call_.builtin;
  if (builtin >= Builtin::AtomicFetchAdd && builtin <= Builtin::SyncNandFetch) {
    return update(static_cast<u16>(builtin) - static_cast<u16>(Builtin::AtomicFetchAdd));
  }
  const QualType void_type = s.types.void_type();
  switch (builtin) {
  case Builtin::AtomicLoadN:
    if (!begin(2, Effect::Load, true) || !convert_orders(1)) break;
    return typed(operate(Builtin::AtomicLoad, {args_[0], order(1, Effect::Load)}));
  case Builtin::AtomicStoreN:
    if (!begin(3, Effect::Store, true) || !convert_value(1) || !convert_orders(2)) break;
    return operate(Builtin::AtomicStore, {args_[0], args_[1], order(2, Effect::Store)});
  case Builtin::AtomicExchangeN:
    if (!begin(3, Effect::Update, true) || !convert_value(1) || !convert_orders(2)) break;
    return typed(operate(Builtin::AtomicExchange, {args_[0], args_[1], order(2, Effect::Update)}));
  case Builtin::AtomicCompareExchangeN:
    if (!begin(6, Effect::Update, true) || !convert_buffer(1) || !convert_value(2) || !convert_orders(3)) break;
    return compare_exchange(args_[2]);
  case Builtin::AtomicLoadAny:
  case Builtin::AtomicStoreAny:
  case Builtin::AtomicExchangeAny:
  case Builtin::AtomicCompareExchangeAny: return through_buffers();
  case Builtin::AtomicTestAndSet:
    bits_ = s.types.basic(TypeKind::UChar);
    type_ = s.types.bool_type();
    return typed(
        operate(Builtin::AtomicExchange, {args_[0], s.make_integer(bits_, 1, call_.loc), order(1, Effect::Update)}));
  case Builtin::AtomicClear:
    bits_ = s.types.basic(TypeKind::UChar);
    return operate(Builtin::AtomicStore, {args_[0], s.make_integer(bits_, 0, call_.loc), order(1, Effect::Store)});
  case Builtin::AtomicThreadFence: return call_.operation(Builtin::ThreadFence, void_type, {order(0, Effect::Update)});
  case Builtin::AtomicSignalFence: return call_.operation(Builtin::SignalFence, void_type, {order(0, Effect::Update)});
  case Builtin::AtomicAlwaysLockFree:
  case Builtin::AtomicIsLockFree: return is_lock_free();
  case Builtin::SyncValCompareAndSwap:
    if (!begin_sync(3)) break;
    return typed(operate(Builtin::AtomicCompareSwap, {args_[0], args_[1], args_[2], order(AtomicOrder::Sequential)}));
  case Builtin::SyncBoolCompareAndSwap: {
    if (!begin_sync(3)) break;
    Expr* expected = call_.share(args_[1]);
    Expr* found = operate(Builtin::AtomicCompareSwap, {args_[0], expected, args_[2], order(AtomicOrder::Sequential)});
    return convert_scalar(s, call_.binary(Operator::Equal, found, expected), s.types.bool_type());
  }
  case Builtin::SyncLockTestAndSet:
    if (!begin_sync(2)) break;
    return typed(operate(Builtin::AtomicExchange, {args_[0], args_[1], order(AtomicOrder::Acquire)}));
  case Builtin::SyncLockRelease:
    if (!begin_sync(1)) break;
    return operate(Builtin::AtomicStore, {args_[0], s.make_integer(bits_, 0, call_.loc), order(AtomicOrder::Release)});
  case Builtin::SyncSynchronize:
    return call_.operation(Builtin::ThreadFence, void_type, {order(AtomicOrder::Sequential)});
  default: return nullptr;
  }
  return call_.failed();
}

}  // namespace

Expr* check_atomic_builtin(BuiltinCall& call) { return AtomicCall(call).check(); }

}  // namespace quern
