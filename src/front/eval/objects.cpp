// Typed access to memory, with the checks that make a misuse non-constant; and the initialization of aggregates.
#include "front/eval/interpreter.h"

namespace quern::eval {
namespace {

constexpr u64 kWordBytes = 8;

// Any bits beyond those of the type are padding.
IntegerFormat bit_field_format(const Field& field) {
  return {std::min(field.bit_width, integer_format(field.type).width), field.type->is_signed};
}

u64 element_count(const Expr& initializer) {
  const auto& type = initializer.type->as<ArrayType>();
  return type.bound == ArrayBound::Fixed ? type.count : listed_count(initializer, type.inner);
}

}  // namespace

Value Interpreter::create(QualType type, SourceLoc loc, FlatVector<Lifetime>& owner) {
  const ObjectId id = memory_.create(Object::Kind::Local, type, size_of(type));
  owner.push_back({id, loc});
  return {0, id};
}

bool Interpreter::check_live(Value address, SourceLoc loc) {
  if (object_of(address)) return true;
  return fail(loc, address.object ? Diag::EvalDangling
                   : address.bits ? Diag::EvalNumberAsAddress
                                  : Diag::EvalNullPointer);
}

bool Interpreter::check_access(Value address, u64 size, Use use, SourceLoc loc) {
  if (!check_live(address, loc)) return false;
  Object& object = *memory_.find(address.object);
  if (!object.is_writable()) {
    if (use == Use::Write) return fail(loc, Diag::EvalWriteOutside);
    if (!object.constant && !fetch_contents(object, loc)) return false;
  }
  return (address.offset() <= object.size && size <= object.size - address.offset()) ||
         fail(loc, Diag::EvalOutOfBounds);
}

bool Interpreter::fetch_contents(Object& object, SourceLoc loc) {
  if (object.symbol.kind != Relocation::Kind::Variable) return fail(loc, Diag::EvalReadOutside);
  Variable& variable = *object.symbol.variable;
  const QualType type = variable.type;
  const bool is_const = type.is_const() && !type.is_volatile() && !variable.has(Attr::Weak);
  bool is_usable = variable.is_constexpr || type->is_reference();
  if (language_.is_c()) {
    is_usable |= (rules_.reads_const && is_const) || !variable.name;  // the latter is a compound literal
  } else {
    is_usable |= is_const && (type->is_integer() || !rules_.is_required);
  }
  if (!is_usable || variable.storage == Storage::Parameter) return fail(loc, Diag::EvalNotConstantVariable, &variable);
  if (!variable.value) host_.require_value(variable);
  if (!variable.value) return fail(loc, Diag::EvalNoConstantValue, &variable);
  object.constant = *variable.value;
  object.size = variable.value->size;
  object.type = variable.type;  // the initializer may have given it a bound
  return true;
}

bool Interpreter::load(Value address, QualType type, SourceLoc loc, Value& value) {
  if (!check_access(address, type->size, Use::Read, loc)) return false;
  if (!memory_.load(address, type->size, value)) return fail(loc, Diag::EvalIndeterminate);
  if (value.object) return !type->is_floating() || fail(loc, Diag::EvalAddressAsNumber);
  if (type->is_signed) value.bits = integer_format(type).wrap(value.bits);
  return true;
}

bool Interpreter::store(Value address, QualType type, SourceLoc loc, Value value) {
  if (!check_access(address, type->size, Use::Write, loc)) return false;
  if (value.object && type->size != kPointerSize) {
    const Object& target = *object_of(address);
    if (target.kind != Object::Kind::Defined || target.symbol.kind != Relocation::Kind::Variable) {
      return fail(loc, Diag::EvalAddressAsNumber);
    }
    Relocation& difference = label_differences_.push_back({});
    if (!export_address(value, loc, difference)) return false;
    difference.offset = address.offset();
    difference.size = type->size;
    value = {};
  }
  return memory_.store(address, type->size, value) || too_large(loc);
}

// A bit-field is moved a byte at a time, since it can touch 17 of them.
bool Interpreter::load_bits(Value address, const Field& field, SourceLoc loc, Value& value) {
  const IntegerFormat format = bit_field_format(field);
  u128 bits = 0;
  for (unsigned done = 0, skipped = field.bit_offset; done < format.width; done += 8 - std::exchange(skipped, 0)) {
    Value byte;
    if (!load(address, types_.basic(TypeKind::UChar), loc, byte)) return false;
    bits |= byte.bits >> skipped << done;
    address = address.at(1);
  }
  value = {format.wrap(bits)};
  return true;
}

// Leaves in `value` what the field now holds.
bool Interpreter::store_bits(Value address, const Field& field, SourceLoc loc, Value& value) {
  if (value.object) return fail(loc, Diag::EvalAddressAsNumber);
  const IntegerFormat format = bit_field_format(field);
  value.bits = format.wrap(value.bits);
  for (unsigned done = 0, skipped = field.bit_offset; done < format.width; done += 8 - std::exchange(skipped, 0)) {
    if (!check_access(address, 1, Use::Write, loc)) return false;
    Value byte;
    if (!memory_.load(address, 1, byte)) byte = {};
    const u128 mask = low_mask(format.width) >> done << skipped;
    if (!memory_.store(address, 1, {(byte.bits & ~mask) | (value.bits >> done << skipped & mask)}))
      return too_large(loc);
    address = address.at(1);
  }
  return true;
}

bool Interpreter::copy(Value to, Value from, QualType type, SourceLoc loc) {
  const u64 size = data_size_of(type);
  if (size == 0) return true;
  if (!check_access(from, size, Use::Read, loc) || !check_access(to, size, Use::Write, loc)) return false;
  if (call_depth_ > 0) steps_ += std::min(size, limits::kConstantBytes) / (kWordBytes * kWordBytes);
  if (language_.is_cxx()) memory_.copy_active_members(to, from, type);
  return memory_.copy(to, from, size) || too_large(loc);
}

bool Interpreter::zero(Value address, QualType type, SourceLoc loc) {
  if (is_variable_length(type)) return fail(loc, Diag::EvalVariableLength);
  u64 size = data_size_of(type);
  if (!check_access(address, size, Use::Write, loc)) return false;
  if (const Object& object = *object_of(address); object.type.type() == type.type()) size = object.size;
  memory_.forget_active_members(address, type);
  if (!memory_.fill(address, size, ByteState::Plain)) return too_large(loc);
  return language_.is_c() || set_null_member_pointers(address, type, loc);
}

bool Interpreter::set_null_member_pointers(Value address, QualType type, SourceLoc loc) {
  if (!has_data_member_pointer(type)) return true;
  const QualType element = type.base_element();
  const Record* record = element.record();
  for (u64 offset = 0; offset < size_of(type); offset += element->size) {
    const Value start = address.at(offset);
    if (!record) {
      if (!store(start, element, loc, {kNullDataMember})) return false;
      continue;
    }
    for (const Base& base : record->bases) {
      if (!set_null_member_pointers(start.at(base.offset), base.type, loc)) return false;
    }
    for (const Field* field : record->fields) {
      if (!set_null_member_pointers(start.at(field->offset), field->type, loc)) return false;
      if (record->is_union()) break;
    }
  }
  return true;
}

bool Interpreter::use_union_member(Value address, const Field& field, Use use, SourceLoc loc) {
  const Record& record = field.record();
  if (!check_access(address, record.data_size, use, loc)) return false;
  if (memory_.active_member(address, record) == &field) return true;
  if (use == Use::Read) return fail(loc, Diag::EvalInactiveMember, &field);
  if (language_.year < 2020) return fail(loc, Diag::EvalUnionSwitch, &field);
  memory_.forget_active_members(address, record.type);
  memory_.set_active_member(address, field);
  return memory_.fill(address, record.data_size, ByteState::Indeterminate) || too_large(loc);
}

// Whether the object of `type` at `start` has a subobject of type `target` at `address`, through the active members of
// unions. If `activates`, any member will do, and becomes the active one.
bool Interpreter::reach(Value start, QualType type, Value address, QualType target, bool activates) {
  const u64 offset = address.offset() - start.offset();
  if (offset >= std::max<u64>(size_of(type), 1)) return false;
  if (offset == 0 && type.type() == target.type()) return true;
  if (type->is_array() || type->is_vector() || type->is_complex()) {
    const u64 stride = std::max<u64>(size_of(type.pointee()), 1);
    return reach(start.at(offset - offset % stride), type.pointee(), address, target, activates);
  }
  const Record* record = type.record();
  if (!record) return offset == 0 && type->is_pointer() && target->is_pointer();  // qualifiers may differ further in
  const auto in_field = [&](const Field* field) {
    return reach(start.at(field->offset), field->type, address, target, activates);
  };
  if (!record->is_union()) {
    const auto in_base = [&](const Base& base) {
      return reach(start.at(base.offset), base.type, address, target, activates);
    };
    return std::any_of(record->fields.begin(), record->fields.end(), in_field) ||
           std::any_of(record->bases.begin(), record->bases.end(), in_base) ||
           std::any_of(record->virtual_bases.begin(), record->virtual_bases.end(), in_base);
  }
  if (const Field* active = memory_.active_member(start, *record); active && in_field(active)) return true;
  if (!activates) return false;
  const auto found = std::find_if(record->fields.begin(), record->fields.end(), in_field);
  if (found != record->fields.end()) memory_.set_active_member(start, **found);
  return found != record->fields.end();
}

bool Interpreter::initialize_field(Value object, const Field& field, const Expr& expr) {
  const Value address = object.at(field.offset);
  if (language_.is_cxx() && field.record().is_union()) memory_.set_active_member(object, field);
  if (field.is_bit_field) {
    Value value;
    return expr.kind == ExprKind::Uninitialized ||
           (evaluate(expr, value) && store_bits(address, field, expr.loc, value));
  }
  if (field.type->is_array() && field.type->as<ArrayType>().count == 0 && expr.type->is_array()) {
    // A flexible array member makes the variable longer than its type.
    const u64 count = element_count(expr);
    const u64 size = count * size_of(field.type.element());
    Object& whole = *memory_.find(object.object);
    if (whole.kind == Object::Kind::Defined) whole.size = std::max(whole.size, address.offset() + size);
    if (expr.kind == ExprKind::InitList) return initialize_elements(expr.as<InitListExpr>(), address, count);
    if (expr.kind == ExprKind::Bytes) return initialize_bytes(expr.as<BytesExpr>(), address, size);
  }
  return initialize_as(field.type, expr, address);
}

bool Interpreter::initialize_record(const InitListExpr& expr, Value address) {
  const Record& record = *expr.type.record();
  if (!zero(address, expr.type, expr.loc)) return false;
  const ScopedValue list(list_object_, address);
  for (const InitListExpr::Element& element : expr.elements) {
    const bool is_base = element.index < record.bases.size();
    if (!(is_base ? initialize(*element.value, address.at(record.bases[element.index].offset))
                  : initialize_field(address, *record.fields[element.index - record.bases.size()], *element.value))) {
      return false;
    }
  }
  return true;
}

bool Interpreter::initialize_elements(const InitListExpr& expr, Value address, u64 count) {
  const QualType type = expr.type.pointee();
  const u64 stride = size_of(type);
  if (!zero(address, expr.type->as<ArrayType>().count == count ? expr.type : types_.array_of(type, count), expr.loc)) {
    return false;
  }
  u64 next = 0;
  const auto fill_up_to = [&](u64 end) {
    return !expr.filler || end <= next || initialize_range(*expr.filler, address.at(next * stride), end - next, stride);
  };
  for (const InitListExpr::Element& element : expr.elements) {
    if (!fill_up_to(element.index)) return false;
    next = element.index + element.count;
    if (next > count) return fail(element.value->loc, Diag::EvalOutOfBounds);
    const Expr& value = *element.value;
    const Value start = address.at(element.index * stride);
    const bool is_run = value.kind == ExprKind::Bytes && value.type.pointee().type() == type.type();
    if (!(is_run               ? initialize_bytes(value.as<BytesExpr>(), start, element.count * stride)
          : element.count == 1 ? initialize(value, start)
                               : initialize_range(value, start, element.count, stride))) {
      return false;
    }
  }
  return fill_up_to(count);
}

// Gives elements that are zero so far the same initializer.
bool Interpreter::initialize_range(const Expr& value, Value start, u64 count, u64 stride) {
  if (value.kind == ExprKind::Zero) return true;
  const u32 differences = label_differences_.size();
  const auto initialize_at = [&](u64 index) {
    return full_expression([&] { return initialize(value, start.at(index * stride)); });
  };
  if (!initialize_at(0)) return false;
  // A C++ constructor may do something different for each.
  const bool can_copy =
      (language_.is_c() || value.kind == ExprKind::Integer) && label_differences_.size() == differences;
  if (!can_copy && stride > 0 && count > limits::kConstantBytes / stride) return too_large(value.loc);
  // The last one first, to learn at once whether there is room.
  if (can_copy && count > 2 && !memory_.copy(start.at((count - 1) * stride), start, stride))
    return too_large(value.loc);
  // This loop's work is limited like that of a call.
  const ScopedValue counted(call_depth_, std::max<u32>(call_depth_, !can_copy));
  for (u64 done = 1; done < count && stride > 0; done += can_copy ? done : 1) {
    if (!can_copy && !initialize_at(done)) return false;
    if (can_copy && !memory_.copy(start.at(done * stride), start, std::min(done, count - done) * stride)) {
      return too_large(value.loc);
    }
  }
  return true;
}

bool Interpreter::initialize_bytes(const BytesExpr& expr, Value address, u64 size) {
  if (!check_access(address, size, Use::Write, expr.loc)) return false;
  return (memory_.fill(address, size, ByteState::Plain) && memory_.store_bytes(address, expr.bytes.substr(0, size))) ||
         too_large(expr.loc);
}

bool Interpreter::copy_array(const ArrayCopyExpr& expr, Value address) {
  Value source;
  if (!evaluate(*expr.source, source)) return false;
  const u64 stride = size_of(expr.type.element());
  const u32 cursor = bindings_.size();
  bindings_.push_back({expr.cursor});
  for (u64 offset = 0; offset < size_of(expr.type); offset += stride) {
    bindings_[cursor].address = source.at(offset);
    if (!initialize(*expr.element, address.at(offset))) return false;
  }
  bindings_.truncate(cursor);
  return true;
}

}  // namespace quern::eval
