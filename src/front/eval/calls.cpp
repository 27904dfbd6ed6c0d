// Calls, constructors and destructors, dynamic types, and C++20's allocation.
#include "ast/overriders.h"
#include "front/eval/interpreter.h"

namespace quern::eval {
namespace {

// Cheaper calls are not worth remembering.
constexpr u32 kMemoSteps = 100;

bool is_global_allocator(const Function& function) {
  return function.function_kind == FunctionKind::Operator && function.op >= Operator::New && !function.parent->parent;
}

// Adds the offsets of the subobjects of class `base`, going only through public bases if asked to.
void find_bases(const Record& derived, u64 offset, const Record& base, bool is_public, SmallVector<u64>& found) {
  if (&derived == &base) found.push_back(offset);
  for (const Base& next : derived.bases) {
    if (!is_public || next.access == Access::Public)
      find_bases(next.record(), offset + next.offset, base, is_public, found);
  }
}

bool has_public_base_at(const Record& derived, u64 offset, const Record& base, u64 base_offset) {
  SmallVector<u64> found;
  find_bases(derived, offset, base, true, found);
  return contains(found, base_offset);
}

// Where [expr.dynamic.cast] leads from a subobject of `complete`, which has no virtual bases.
std::optional<u64> cast_offset(const Record& complete, Subobject source, const Record& target) {
  SmallVector<u64> targets;
  find_bases(complete, 0, target, false, targets);
  for (const u64 offset : targets) {
    if (has_public_base_at(target, offset, *source.record, source.offset)) return offset;
  }
  const bool crosses = targets.size() == 1 && has_public_base_at(complete, 0, target, targets[0]) &&
                       has_public_base_at(complete, 0, *source.record, source.offset);
  return crosses ? std::optional(targets[0]) : std::nullopt;
}

}  // namespace

bool Interpreter::call(const CallExpr& expr, Value& value) {
  const ScopeMark mark = open_scope();
  Function* function = nullptr;
  Value self;
  if (expr.is_right_to_left) {
    if (!push_arguments(expr.args, true) || !resolve_callee(expr, function, self)) return false;
  } else {
    if (!resolve_callee(expr, function, self)) return false;
    if (!function->is_constexpr) {
      if (function->builtin != Builtin::None) return library_call(*function, expr, value);
      if (is_global_allocator(*function)) return call_allocator(*function, expr, value);
    }
    if (function->function_kind == FunctionKind::Destructor) return destroy(self, function->owner()->type, expr.loc);
    // Most attempts to fold a call end here, before any argument is touched.
    if (!function->is_constexpr) return fail(expr.loc, Diag::EvalNotConstexpr, function);
    if (!push_arguments(expr.args, false)) return false;
  }
  return invoke(*function, expr.loc, mark, function->has_this ? std::optional(self) : std::nullopt, value) &&
         (function->overridden.empty() || adjust_covariant_result(*function, expr, value));
}

bool Interpreter::resolve_callee(const CallExpr& expr, Function*& function, Value& self) {
  const Expr& callee = *expr.callee;
  if (callee.kind == ExprKind::Function) {
    function = callee.as<FunctionExpr>().function;
    if (!expr.object) return true;
    return evaluate(*expr.object, self) && (!expr.is_virtual || dispatch(expr.loc, function, self));
  }
  Value pointer;
  if (callee.kind == ExprKind::MemberPointerAccess) {
    ComplexValue pair;
    if (!evaluate(*callee.as<BinaryExpr>().left, self) || !pair_of(*callee.as<BinaryExpr>().right, pair)) return false;
    pointer = pair.real;
    self = self.at(static_cast<i64>(pair.imaginary.offset()) >> types_.adjustment_shift());
  } else if (!evaluate(callee, pointer)) {
    return false;
  }
  if (!check_live(pointer, expr.loc)) return false;
  const Object& target = *object_of(pointer);
  const bool is_virtual = target.symbol.kind == Relocation::Kind::VirtualMember;
  if (target.is_writable() || pointer.bits != 0 || (target.symbol.kind != Relocation::Kind::Function && !is_virtual)) {
    return fail(expr.loc, Diag::EvalReinterpret);
  }
  function = target.symbol.function;
  // A cast may have given the pointer another signature.
  const FunctionType& actual = function->signature();
  const FunctionType& assumed = (callee.kind == ExprKind::MemberPointerAccess ? callee.as<BinaryExpr>().right : &callee)
                                    ->type.pointee()
                                    ->as<FunctionType>();
  if (actual.result != assumed.result || !have_equal_parameters(actual, assumed)) {
    return fail(expr.loc, Diag::EvalReinterpret);
  }
  return !is_virtual || dispatch(expr.loc, function, self);
}

// The class of the most derived object around a dynamic subobject, and the subobject's offset in it.
bool Interpreter::dynamic_type(Value address, SourceLoc loc, Record*& record, u64& offset) {
  Value pointer;
  if (language_.year < 2020) return fail(loc, Diag::EvalDynamicType);
  if (!load(address, types_.size_type(), loc, pointer)) return false;
  const Object* vtable = object_of(pointer);
  if (!vtable || vtable->is_writable() || vtable->symbol.kind != Relocation::Kind::Vtable) {
    return fail(loc, Diag::EvalDynamicType);
  }
  record = vtable->symbol.record;
  offset = pointer.offset();
  return true;
}

bool Interpreter::dispatch(SourceLoc loc, Function*& function, Value& self) {
  Record* complete = nullptr;
  u64 offset = 0;
  if (!dynamic_type(self, loc, complete, offset)) return false;
  const Overrider overrider = Overriders(*complete).find({function->owner(), offset}, *function);
  if (!overrider.function) return fail(loc, Diag::EvalDynamicType);
  function = overrider.function;
  self = self.at(overrider.subobject.offset - offset);
  return true;
}

bool Interpreter::adjust_covariant_result(const Function& called, const CallExpr& expr, Value& value) {
  const QualType result = called.signature().result;
  if ((!result->is_pointer() && !result->is_reference()) || !value.object) return true;
  const Record* actual = result.pointee().record();
  const Record* expected = (expr.is_glvalue() ? expr.type : expr.type.pointee()).record();
  if (actual == expected) return true;
  SmallVector<u64> offsets;
  if (actual->virtual_bases.empty()) find_bases(*actual, 0, *expected, false, offsets);
  if (offsets.empty()) return fail(expr.loc, Diag::EvalDynamicType);
  value = value.at(offsets[0]);
  return true;
}

bool Interpreter::dynamic_cast_to(const ConvertExpr& expr, Value& value) {
  if (!evaluate(*expr.operand, value)) return false;
  if (!expr.is_glvalue() && value == Value{}) return true;
  const auto class_of = [&](QualType type) { return (expr.is_glvalue() ? type : type.pointee()).record(); };
  Record* complete = nullptr;
  u64 offset = 0;
  if (!dynamic_type(value, expr.loc, complete, offset)) return false;
  const Record* target = class_of(expr.type);
  const std::optional<u64> found = target ? cast_offset(*complete, {class_of(expr.operand->type), offset}, *target) : 0;
  value = found ? value.at(*found - offset) : Value{};
  return found || !expr.is_glvalue() || fail(expr.loc, Diag::EvalBadDowncast);
}

// Adds a nameless binding for each, so that the caller's variables are still the ones found.
bool Interpreter::push_arguments(std::span<Expr* const> args, bool is_right_to_left) {
  const u32 first = bindings_.size();
  bindings_.resize(first + args.size());
  for (u32 turn = 0; turn < args.size(); ++turn) {
    const u32 index = is_right_to_left ? args.size() - 1 - turn : turn;
    const Expr& arg = *args[index];
    Value address;
    if (arg.is_glvalue()) {
      if (!evaluate(arg, address)) return false;
    } else {
      address = create(arg.type, arg.loc, arg.type->is_scalar() ? locals_ : temporaries_);
      if (!initialize(arg, address)) return false;
    }
    bindings_[first + index].address = address;
  }
  return true;
}

// All the arguments in one number, if they alone decide the result and there is room.
std::optional<u128> Interpreter::memo_key(const Function& function, u32 first_binding) {
  if (function.has_this || !function.signature().result->is_real()) return std::nullopt;
  u128 key = 0;
  u64 used = 0;
  for (u32 index = 0; index < function.params.size(); ++index) {
    const QualType type = function.params[index]->type;
    Value value;
    if (!type->is_real() || used + type->size > sizeof key ||
        !memory_.load(bindings_[first_binding + index].address, type->size, value) || value.object) {
      return std::nullopt;
    }
    key |= value.bits << used * 8;
    used += type->size;
  }
  return key;
}

// The arguments have been pushed since the mark `arguments`.
bool Interpreter::invoke(Function& function, SourceLoc loc, ScopeMark arguments, std::optional<Value> self,
                         Value& result) {
  if (!function.is_constexpr) return fail(loc, Diag::EvalNotConstexpr, &function);
  if (!function.body) host_.require_body(function);
  if (!function.is_constexpr) return fail(loc, Diag::EvalNotConstexpr, &function);
  if (!function.body || function.is_invalid) return fail(loc, Diag::EvalUndefinedFunction, &function);
  if (call_depth_ >= language_.constexpr_depth) return fail(loc, Diag::EvalDepthLimit, nullptr, call_depth_);
  for (u32 index = 0; index < function.params.size(); ++index) {
    bindings_[arguments.bindings + index].variable = function.params[index];
  }

  const std::optional<u128> key = call_depth_ > 0 ? memo_key(function, arguments.bindings) : std::nullopt;
  if (const u32 known = key ? memo_.find(&function, *key) : 0) {
    result = memo_results_[known - 1];
    return close_scope(arguments);
  }
  const u32 first_step = steps_;
  const ScopedValue frame(frame_, {arguments.bindings, self, &result});
  const ScopedValue depth(call_depth_, call_depth_ + 1);
  if (!run_body(function, loc) || !close_scope(arguments)) {
    failure.calls.push_back({&function, loc});
    return false;
  }
  if (key && steps_ - first_step >= kMemoSteps) {
    memo_results_.push_back(result);
    memo_(&function, *key) = memo_results_.size();
  }
  return true;
}

bool Interpreter::run_body(const Function& function, SourceLoc loc) {
  const bool is_constructor = function.function_kind == FunctionKind::Constructor;
  const bool is_destructor = function.function_kind == FunctionKind::Destructor;
  if (is_constructor && !initialize_members(function, loc)) return false;
  if (is_destructor && !set_vtable_pointers(*frame_.self, *function.owner(), *function.owner(), 0, loc)) return false;
  const Flow flow = execute(*function.body);
  if (flow == Flow::Failed) return false;
  if (is_destructor) return destroy_members(*function.owner(), *frame_.self, loc);
  return flow == Flow::Return || is_constructor || function.signature().result->is_void() ||
         fail(function.loc, Diag::EvalNoReturn, &function);
}

bool Interpreter::construct(const ConstructExpr& expr, Value address) {
  if (!expr.constructor->is_constexpr) return fail(expr.loc, Diag::EvalNotConstexpr, expr.constructor);
  const ScopeMark mark = open_scope();
  Value ignored;
  return push_arguments(expr.args, false) && (!expr.zero_first || zero(address, expr.type, expr.loc)) &&
         invoke(*expr.constructor, expr.loc, mark, address, ignored);
}

bool Interpreter::initialize_members(const Function& constructor, SourceLoc loc) {
  Record& record = *constructor.owner();
  const Value self = *frame_.self;
  if (!record.virtual_bases.empty()) return fail(loc, Diag::EvalNotConstexpr, &constructor);
  const ScopedValue list(list_object_, self);
  bool lacks_vtable = true;
  for (const MemberInit& init : constructor.member_inits) {
    const bool is_field = init.kind == MemberInit::Kind::Field;
    if (is_field && std::exchange(lacks_vtable, false) && !set_vtable_pointers(self, record, record, 0, loc))
      return false;
    if (!init.value) continue;
    const bool succeeded = full_expression([&] {
      if (!is_field) return initialize(*init.value, init.base ? self.at(init.base->offset) : self);
      Value object = self;
      for (const Field* outer : init.path.first(init.path.size() - 1)) {
        if (outer->record().is_union()) memory_.set_active_member(object, *outer);
        object = object.at(outer->offset);
      }
      const ScopedValue holder(list_object_, object);
      return initialize_field(object, *init.path.back(), *init.value);
    });
    if (!succeeded) return false;
  }
  return !lacks_vtable || set_vtable_pointers(self, record, record, 0, loc);
}

// Makes `part`, at `offset` in an object of class `complete` at `address`, and its bases, have that dynamic type.
bool Interpreter::set_vtable_pointers(Value address, Record& complete, const Record& part, u64 offset, SourceLoc loc) {
  if (!part.is_dynamic) return true;
  const Value vtable = memory_.address_of({.kind = Relocation::Kind::Vtable, .record = &complete});
  return store(address.at(offset), types_.size_type(), loc, vtable.at(offset)) &&
         std::all_of(part.bases.begin(), part.bases.end(), [&](const Base& base) {
           return set_vtable_pointers(address, complete, base.record(), offset + base.offset, loc);
         });
}

bool Interpreter::destroy(Value address, QualType type, SourceLoc loc) {
  const Record* record = type.base_element().record();
  if (!record || record->has_trivial_destructor) return true;
  for (u64 end = size_of(type); end > 0; end -= record->type->size) {
    Value ignored;
    if (!invoke(*record->destructor, loc, open_scope(), address.at(end - record->type->size), ignored)) return false;
  }
  return true;
}

bool Interpreter::destroy_members(const Record& record, Value address, SourceLoc loc) {
  if (record.is_union()) return true;
  return std::all_of(record.fields.rbegin(), record.fields.rend(),
                     [&](const Field* field) {
                       return field->is_anonymous() || destroy(address.at(field->offset), field->type, loc);
                     }) &&
         std::all_of(record.bases.rbegin(), record.bases.rend(),
                     [&](const Base& base) { return destroy(address.at(base.offset), base.type, loc); });
}

bool Interpreter::allocate(QualType type, u64 size, bool is_array, SourceLoc loc, Value& address) {
  if (!language_.cxx_at_least(2020)) return fail(loc, Diag::EvalAllocation);
  if (size > limits::kConstantBytes) return too_large(loc);
  address = {0, memory_.create(Object::Kind::Heap, type, size)};
  memory_.find(address.object)->is_array_allocation = is_array;
  ++live_allocations_;
  return true;
}

bool Interpreter::deallocate(Value address, bool is_array, SourceLoc loc) {
  if (!check_live(address, loc)) return false;
  const Object& object = *object_of(address);
  if (object.kind != Object::Kind::Heap || address.bits != 0 || object.is_array_allocation != is_array) {
    return fail(loc, Diag::EvalBadDelete);
  }
  memory_.end(address.object);
  --live_allocations_;
  return true;
}

// std::allocator calls `::operator new` and `::operator delete` by name, for storage with no type.
bool Interpreter::call_allocator(const Function& function, const CallExpr& expr, Value& value) {
  if (call_depth_ == 0) return fail(expr.loc, Diag::EvalNotConstexpr, &function);
  Value first;
  if (!evaluate(*expr.args[0], first)) return false;
  for (const Expr* arg : expr.args.subspan(1)) {
    if (!discard(*arg)) return false;
  }
  if (function.op < Operator::Delete) return allocate({}, first.offset(), false, expr.loc, value);
  return first == Value{} || deallocate(first, false, expr.loc);
}

bool Interpreter::new_expression(const NewExpr& expr, Value& value) {
  if (!language_.cxx_at_least(2020)) return fail(expr.loc, Diag::EvalAllocation);
  if (!is_global_allocator(*expr.allocator)) return fail(expr.loc, Diag::EvalNotConstexpr, expr.allocator);
  QualType type = expr.allocated;
  Value count;
  if (expr.count) {
    if (!evaluate(*expr.count, count)) return false;
    if (count.bits * size_of(type) > limits::kConstantBytes) return too_large(expr.loc);
    type = types_.array_of(type, count.offset());
  }
  if (expr.placement.size() == 1 && expr.placement[0]->type->is_pointer()) {
    // As std::construct_at does it.
    if (!evaluate(*expr.placement[0], value) || !check_access(value, data_size_of(type), Use::Write, expr.loc)) {
      return false;
    }
    const QualType around = object_of(value)->type;
    if (around && !reach({0, value.object}, around, value, type, true)) return fail(expr.loc, Diag::EvalReinterpret);
    memory_.forget_active_members(value, type);
  } else if (!std::all_of(expr.placement.begin(), expr.placement.end(), [&](Expr* arg) { return discard(*arg); }) ||
             !allocate(type, size_of(type), expr.count != nullptr, expr.loc, value)) {
    return false;
  }

  const Expr* initializer = expr.initializer;
  if (!initializer) return true;
  if (!expr.count) return initialize(*initializer, value);
  if (initializer->kind == ExprKind::Bytes) return initialize_bytes(initializer->as<BytesExpr>(), value, size_of(type));
  if (initializer->kind != ExprKind::InitList) return zero(value, type, expr.loc);
  return initialize_elements(initializer->as<InitListExpr>(), value, count.offset());
}

bool Interpreter::delete_expression(const DeleteExpr& expr) {
  Value address;
  if (!evaluate(*expr.operand, address)) return false;
  if (address == Value{}) return true;
  if (!check_live(address, expr.loc)) return false;
  if (expr.deallocator && !is_global_allocator(*expr.deallocator)) {
    return fail(expr.loc, Diag::EvalNotConstexpr, expr.deallocator);
  }
  const Object& object = *object_of(address);
  if (object.kind != Object::Kind::Heap || !object.type) return fail(expr.loc, Diag::EvalBadDelete);
  const Record* record = expr.operand->type.pointee().record();
  if (record && !expr.is_array && record->destructor && record->destructor->is_virtual) {
    Record* complete = nullptr;
    u64 offset = 0;
    if (!dynamic_type(address, expr.loc, complete, offset)) return false;
    address = address.at(-offset);
  } else if (record && record != object.type.base_element().record()) {
    return fail(expr.loc, Diag::EvalBadDelete);
  }
  return destroy({0, address.object}, object.type, expr.loc) && deallocate(address, expr.is_array, expr.loc);
}

}  // namespace quern::eval
