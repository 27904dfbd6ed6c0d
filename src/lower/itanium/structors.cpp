// Constructors and destructors: what they do around their bodies, how they are called, and thunks.
#include "ast/destroying_delete.h"
#include "lower/function_lowering.h"

namespace quern::lower {

void FunctionLowering::function_body(const BlockStmt& body) {
  const u32 depth = cleanups_.size();
  if (function_->function_kind == FunctionKind::Constructor) initialize_subobjects(*function_);
  if (function_->function_kind == FunctionKind::Destructor) {
    set_vtable_pointers(*function_->owner(), false);
    push_subobject_destructors(*function_->owner());
  }
  // The outermost variables live as long as the frame, so their lifetimes get no end.
  statements(body);
  set_location(body.end);
  pop_cleanups(depth);
}

void FunctionLowering::initialize_subobjects(const Function& constructor) {
  const Record& record = *constructor.owner();
  const Place self(this_, variant_ == Variant::Base ? record.non_virtual_alignment : record.type->alignment);
  bool has_vtables = false;
  for (const MemberInit& step : constructor.member_inits) {
    if (step.kind == MemberInit::Kind::VirtualBase && variant_ == Variant::Base) continue;
    if (step.kind == MemberInit::Kind::Field && !std::exchange(has_vtables, true)) set_vtable_pointers(record, false);
    Place whole = self, place = self;
    QualType type = record.type;
    Value vtt = vtt_;
    if (step.kind == MemberInit::Kind::Field) {
      for (const Field* field : step.path) {
        whole = place;
        place = locate_field(whole, *field);
      }
      type = step.path.back()->type;
    } else if (step.kind == MemberInit::Kind::Delegate) {
      has_vtables = true;
      if (variant_ == Variant::Base) place.flags |= Place::kBaseObject;
    } else {
      // The base's arguments may convert `this` to a virtual base.
      if (!record.virtual_bases.empty()) set_vtable_pointers(record, true);
      type = step.base->type;
      place = advance(place, step.base->offset);
      place.flags |= Place::kBaseObject;
      vtt = vtt_for_base(step.base->record(), step.kind == MemberInit::Kind::VirtualBase);
    }
    if (step.value && reachable_) {
      const ScopedValue passed(next_vtt_, vtt);
      const u32 depth = cleanups_.size();
      initialize_part(whole, place, type, *step.value);
      pop_cleanups(depth);
    }
    if (!has_exceptions_ || !destructible_class(type)) continue;
    push_cleanup({.kind = place.flags & Place::kBaseObject ? Cleanup::Kind::DestroyBase : Cleanup::Kind::Destroy,
                  .when = Cleanup::kOnUnwind,
                  .address = address(place),
                  .extra = vtt,
                  .type = type});
  }
  if (!has_vtables) set_vtable_pointers(record, false);
}

// They are pushed in the order of construction, and so run in the opposite one.
void FunctionLowering::push_subobject_destructors(const Record& record) {
  if (record.is_union()) return;
  const auto push_base = [&](const Base& base, bool is_virtual) {
    if (!destructible_class(base.type)) return;
    push_cleanup({.kind = Cleanup::Kind::DestroyBase,
                  .address = b_.offset(this_, base.offset),
                  .extra = vtt_for_base(base.record(), is_virtual),
                  .type = base.type});
  };
  if (variant_ != Variant::Base) {
    for (const Base& base : record.virtual_bases) push_base(base, true);
  }
  for (const Base& base : record.bases) {
    if (!base.is_virtual) push_base(base, false);
  }
  push_member_destructors(record, 0);
}

void FunctionLowering::push_member_destructors(const Record& record, u64 offset) {
  for (const Field* field : record.fields) {
    if (field->is_anonymous()) {
      if (!field->type.record()->is_union()) push_member_destructors(*field->type.record(), offset + field->offset);
    } else if (destructible_class(field->type)) {
      push_destructor(b_.offset(this_, offset + field->offset), field->type);
    }
  }
}

void FunctionLowering::set_vtable_pointers(const Record& record, bool only_primary) {
  if (!record.is_dynamic || !reachable_) return;
  ClassTables& tables = unit_.class_tables();
  const ir::Access access{0, types_.vtable_pointer_class()};
  Value primary;
  for (const VtablePointer& pointer : tables.vtable_pointers(record)) {
    Value vtable;
    if (vtt_ && pointer.vtt_index != VtablePointer::kNotInVtt) {
      vtable = load_from_vtable(vtt_, pointer.vtt_index * kPointerSize);
    } else {
      vtable = b_.offset(unit_.vtable(record), tables.address_point(record, pointer.offset));
    }
    if (!primary) primary = vtable;
    Place place = advance({this_, kPointerSize}, pointer.offset);
    if (vtt_ && pointer.virtual_base) {
      const Value distance = load_from_vtable(primary, tables.virtual_base_slot(record, *pointer.virtual_base));
      place = advance({b_.offset(this_, distance), kPointerSize}, pointer.offset_in_base);
    }
    b_.store(vtable, place.base, place.offset, access);
    if (only_primary) return;
  }
}

// What the constructor or destructor being lowered passes to that of its base; no value if that takes none.
Value FunctionLowering::vtt_for_base(const Record& base, bool is_virtual) {
  if (base.virtual_bases.empty()) return {};
  const Record& record = *function_->owner();
  for (const Vtt::Part& part : unit_.class_tables().vtt(record).parts) {
    if (part.base == &base && part.is_virtual == is_virtual) {
      return b_.offset(vtt_ ? vtt_ : Value(unit_.vtt(record)), part.index * kPointerSize);
    }
  }
  QUERN_UNREACHABLE("a base that the VTT lacks");
}

void FunctionLowering::construct(Place place, const ConstructExpr& expr) {
  const Function& constructor = *expr.constructor;
  const Variant variant = place.flags & Place::kBaseObject ? Variant::Base : Variant::Complete;
  const Hidden hidden = hidden_parameters(constructor, variant);
  if (expr.zero_first) zero_initialize(place, expr.type);
  const u32 first = arguments_.size();
  arguments_.push_back(address(place));
  if (hidden == Hidden::ThisAndVtt) arguments_.push_back(next_vtt_);
  // Arguments in braces are evaluated in order, so a later one may change what an earlier one was read from.
  const FunctionType& type = constructor.signature();
  push_arguments(type, expr.args, expr.args.size() > 1);
  set_location(expr.loc);
  finish_call(call_signature(type, hidden, expr.args), reachable_ ? unit_.global_of(constructor, variant) : word(0),
              first, unit_.type_table().void_type(), unit_.call_flags(constructor), nullptr);
}

void FunctionLowering::copy_array(Place place, const ArrayCopyExpr& expr) {
  const QualType element = expr.type.element().unqualified();
  const u64 size = size_of(element);
  const Value source = address(*expr.source), first = address(place);
  place.flags &= Place::kAliasesAll;
  ArrayProgress progress(*this, first, element);
  for_each_address(first, b_.offset(first, size_of(expr.type)), size, [&](Value at) {
    store(b_.offset(source, b_.binary(Op::Sub, at, first)), allocate_local(*expr.cursor), expr.cursor->type);
    progress.reach(at);
    initialize_repeatedly(element_place(place, at, size), element, *expr.element);
  });
}

void FunctionLowering::destroy(Value address, QualType type) {
  if (!type->is_array()) return destroy_object(address, *type.record(), Variant::Complete);
  destroy_elements(address, b_.offset(address, size_value(type)), type);
}

void FunctionLowering::destroy_object(Value address, const Record& record, Variant variant, Value vtt) {
  if (!reachable_) return;
  const Function& destructor = *record.destructor;
  const Hidden hidden = hidden_parameters(destructor, variant);
  const Value arguments[] = {address, vtt};
  emit_call(types_.signature(destructor.signature(), hidden), unit_.global_of(destructor, variant),
            {arguments, static_cast<u8>(hidden)}, unit_.call_flags(destructor));
}

// From the last to the first. `element` may itself be an array.
void FunctionLowering::destroy_elements(Value first, Value last, QualType element) {
  if (!reachable_) return;
  element = element.base_element();
  const Value cursor = spill(last);
  BlockId head = enter_new_block();
  const Value end = b_.load(kPointer, cursor);
  when(b_.compare(Cond::Ne, end, first), [&] {
    const Value current = b_.offset(end, -static_cast<i64>(element->size));
    b_.store(current, cursor);
    const u32 depth = push_cleanup({.kind = Cleanup::Kind::DestroyElements,
                                    .when = Cleanup::kOnUnwind,
                                    .address = first,
                                    .extra = cursor,
                                    .type = element});
    destroy_object(current, *element.record(), Variant::Complete);
    cancel_cleanup(depth);
    jump(head);
  });
}

void FunctionLowering::define_deleting_destructor(const Function& destructor, GlobalId global) {
  const Record& record = *destructor.owner();
  begin(global, types_.signature(destructor.signature(), Hidden::This), destructor.loc);
  const Value object = b_.parameter(0);
  push_deallocation(object, {record.deallocator, word(record.type->size), record.type->alignment}, Cleanup::kAlways);
  if (!is_destroying_delete(*record.deallocator)) destroy_object(object, record, Variant::Complete);
  pop_cleanups(0);
  end();
}

Value FunctionLowering::apply_adjustment(Value pointer, const Adjustment& adjustment, bool is_result) {
  if (!is_result) pointer = b_.offset(pointer, adjustment.fixed);
  if (adjustment.virtual_offset != 0) {
    pointer = b_.offset(pointer, load_from_vtable(load_vtable(pointer), adjustment.virtual_offset));
  }
  return is_result ? b_.offset(pointer, adjustment.fixed) : pointer;
}

void FunctionLowering::define_thunk(const Function& function, Variant variant, const Thunk& thunk, GlobalId global) {
  const FunctionType& type = function.signature();
  const SignatureId signature = types_.signature(type, Hidden::This);
  begin(global, signature, function.loc, nullptr, &function);
  function_ = &function;
  thunk_ = &thunk;
  for (u32 index = 0; index <= type.params.size(); ++index) arguments_.push_back(b_.parameter(index));
  arguments_[0] = apply_adjustment(arguments_[0], thunk.self, false);
  const bool is_in_place = b_.module()[signature].has_result_pointer();
  const Place destination(b_.result_address(), 1);
  const RValue result = finish_call(signature, unit_.global_of(function, variant), 0, type.result.unqualified(), 0,
                                    is_in_place ? &destination : nullptr);
  leave_function(is_in_place ? RValue() : result);
  end();
}

}  // namespace quern::lower
