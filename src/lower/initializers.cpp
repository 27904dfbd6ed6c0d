// Initializing an object in its place.
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// Whether the expression is all zero bits and has no effects.
bool is_zero_bits(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Integer: return expr.as<IntegerExpr>().value() == 0;
  case ExprKind::Floating: return expr.as<FloatingExpr>().value.bits() == 0;
  case ExprKind::Convert: {
    const auto& convert = expr.as<ConvertExpr>();
    const bool keeps_zero = convert.conversion == Conversion::Arithmetic || convert.conversion == Conversion::Null ||
                            convert.conversion == Conversion::NoOp;
    return keeps_zero && !expr.type->is_member_pointer() && is_zero_bits(*convert.operand);
  }
  default: return false;
  }
}

// Whether the elements write every member. A list with a bit-field does not count, so that its unit starts out defined.
bool covers_record(const InitListExpr& list, const Record& record) {
  if (record.is_union()) {
    if (list.elements.empty()) return false;
    const Field& field = *record.fields[list.elements[0].index];
    return !field.is_bit_field && size_of(field.type) == list.type->size;
  }
  return list.elements.size() == record.bases.size() + record.fields.size() &&
         std::none_of(record.fields.begin(), record.fields.end(),
                      [](const Field* field) { return field->is_bit_field; });
}

}  // namespace

// `type` is the declared type, which may be a reference.
void FunctionLowering::initialize(Place place, QualType type, const Expr& expr) {
  check_nesting();
  type = type.without(kAtomic);
  if (type->is_reference()) {
    store(address(expr), place, type);
    return;
  }
  if (expr.kind == ExprKind::Uninitialized) return;
  if (shape_of(type) != Shape::Memory) {
    if (!(place.flags & Place::kZeroed) || !is_zero_bits(expr)) store(value(expr), place, type);
    return;
  }
  switch (expr.kind) {
  case ExprKind::InitList:
    if (type->is_vector()) break;
    return type->is_record() ? initialize_record(place, expr.as<InitListExpr>())
                             : initialize_array(place, expr.as<InitListExpr>());
  case ExprKind::Zero:
    if (!is_variable_length(type)) return zero_initialize(place, type);
    b_.emit(Op::MemSet, IrType::Void, place.base, b_.zero(IrType::I8), size_value(type));
    return;
  case ExprKind::Bytes: return initialize_bytes(place, size_of(expr.type), expr.as<BytesExpr>().bytes);
  case ExprKind::Construct: return construct(place, expr.as<ConstructExpr>());
  case ExprKind::ArrayCopy: return copy_array(place, expr.as<ArrayCopyExpr>());
  case ExprKind::Call: {
    // A callee may write the tail padding, and assumes that its result is aligned.
    const bool is_exact = stored_size(place, type) == size_of(type) && place.alignment() >= align_of(type);
    if (!is_exact && !is_passed_by_address(type)) break;
    call(expr.as<CallExpr>(), &place);
    return;
  }
  case ExprKind::Conditional: {
    if (!is_branching(expr)) break;
    BlockId done;
    for_each_arm(expr.as<ConditionalExpr>(), [&](const Expr& arm) {
      initialize(place, type, arm);
      jump(done);
    });
    return enter(done);
  }
  case ExprKind::Comma: return initialize(place, type, skip_commas(expr));
  case ExprKind::Let:
    bind_hidden(*expr.as<LetExpr>().variable);
    return initialize(place, type, *expr.as<LetExpr>().body);
  case ExprKind::Statements: statements_value(expr.as<StatementsExpr>(), &place); return;
  case ExprKind::FullExpression: {
    const u32 depth = cleanups_.size();
    const ScopedValue unconditional(conditional_start_, BlockId());
    initialize(place, type, *expr.as<UnaryExpr>().operand);
    if (!destructible_class(type) || (place.flags & Place::kBaseObject)) return end_full_expression(depth);
    const Cleanup finished{
        .kind = Cleanup::Kind::Destroy, .when = Cleanup::kOnUnwind, .address = address(place), .type = type};
    return end_full_expression(depth, &finished);
  }
  case ExprKind::Convert: {
    const auto& convert = expr.as<ConvertExpr>();
    const Expr& operand = *convert.operand;
    if (convert.conversion == Conversion::NoOp) return initialize(place, type, operand);
    if (convert.conversion != Conversion::Load || operand.type.is_atomic()) break;
    return copy(place, locate(operand), stored_size(place, type), type.is_volatile() || operand.type.is_volatile());
  }
  default: break;
  }
  store(value(expr), place, type);
}

void FunctionLowering::initialize_variable(Place place, const Variable& variable) {
  const QualType type = variable.type;
  if (variable.value && variable.is_automatic() && is_cxx_) {
    // The initializer might give something else at run time, through std::is_constant_evaluated.
    if (const std::optional<u128> bits = constant_bits(variable)) {
      store(constant(scalar_type(type), *bits), place, type);
      return;
    }
    if (variable.is_constexpr) {
      const Value object = unit_.constant_object(variable);
      if (type->is_reference()) return void(b_.store(b_.load(kPointer, object), place.base, place.offset));
      return copy(place, {object, align_of(type)}, stored_size(place, type));
    }
  }
  const u32 depth = cleanups_.size(), kept = extended_.size();
  initialize(place, type, *variable.initializer);
  if (cleanups_.size() > depth) end_full_expression(depth);
  for (u32 index = kept; index < extended_.size(); ++index) push_cleanup(extended_[index]);
  extended_.truncate(kept);
}

// Gives storage and a value to a variable that no statement declares.
void FunctionLowering::bind_hidden(const Variable& variable) {
  const Place place = allocate_local(variable);
  if (variable.initializer) initialize(place, variable.type, *variable.initializer);
  variable.lowered = place.base.bits();
}

void FunctionLowering::initialize_part(Place whole, Place part, QualType type, const Expr& expr) {
  if (expr.kind != ExprKind::DefaultMemberInit) return initialize(part, type, expr);
  const ScopedValue self(this_, address(whole));
  initialize(part, type, *expr.as<UnaryExpr>().operand);
}

void FunctionLowering::initialize_record(Place place, const InitListExpr& list) {
  const Record& record = *list.type.record();
  if (!covers_record(list, record)) {
    zero_initialize(place, list.type);
    if (!is_cxx_ || !has_data_member_pointer(list.type)) place.flags |= Place::kZeroed;
  }
  SmallVector<u32> finished;
  for (const InitListExpr::Element& element : list.elements) {
    Place part;
    QualType type;
    if (element.index < record.bases.size()) {
      const Base& base = record.bases[element.index];
      type = base.type;
      part = advance(place, base.offset);
      part.flags |= Place::kBaseObject;
    } else {
      const Field& field = *record.fields[element.index - record.bases.size()];
      type = field.type;
      part = locate_field(place, field);
    }
    initialize_part(place, part, type, *element.value);
    if (may_leave_unfinished() && destructible_class(type) && &element != &list.elements.back()) {
      push_destructor(address(part), type, Cleanup::kIfUnfinished);
      finished.push_back(cleanups_.size());
    }
  }
  while (!finished.empty()) cancel_cleanup(finished.pop_back());
}

void FunctionLowering::initialize_array(Place place, const InitListExpr& list) {
  initialize_elements(place, list.type.element(), element_count(list.type->as<ArrayType>()), list);
}

// Initializes `count` elements from a list that may be shorter.
void FunctionLowering::initialize_elements(Place first, QualType element, Value count, const InitListExpr& list) {
  const u64 size = size_of(element);
  first.flags &= Place::kAliasesAll | Place::kZeroed;
  u64 covered = 0;
  for (const InitListExpr::Element& given : list.elements) covered += given.count;
  const Expr* filler = list.filler;
  if (!filler && count != word(covered) && !(first.flags & Place::kZeroed)) {
    const Value bytes = b_.binary(Op::Mul, count, size_value(element));
    b_.emit(Op::MemSet, IrType::Void, address(first), b_.zero(IrType::I8), bytes, 0, first.log_alignment);
    first.flags |= Place::kZeroed;
  }
  const Expr null{.kind = ExprKind::Zero, .type = element};
  if (!filler && is_cxx_ && has_data_member_pointer(element)) filler = &null;

  ArrayProgress progress(*this, address(first), element);
  const auto fill = [&](u64 from, Value to) {
    if (!filler || filler->kind == ExprKind::Uninitialized || to == word(from)) return;
    const Value start = address(advance(first, from * size));
    for_each_address(start, address(locate_element(first, element, to)), size, [&](Value at) {
      progress.reach(at);
      initialize_repeatedly(element_place(first, at, size), element, *filler);
    });
  };
  u64 next = 0;
  for (const InitListExpr::Element& given : list.elements) {
    fill(next, word(given.index));
    next = given.index + given.count;
    const Place at = advance(first, given.index * size);
    if (given.value->kind == ExprKind::Bytes && given.value->type.type() != element.type() && !element->is_array()) {
      initialize_bytes(at, given.count * size, given.value->as<BytesExpr>().bytes);
      continue;
    }
    if (progress.is_tracked()) progress.reach(address(at));
    initialize(at, element, *given.value);
    if (given.count == 1 || size == 0) continue;
    const Value second = address(advance(at, size));
    for_each_address(second, address(advance(first, next * size)), size,
                     [&](Value to) { copy(element_place(first, to, size), at, size); });
  }
  fill(next, count);
}

// For one round of a loop over elements, whose temporaries end with that round.
void FunctionLowering::initialize_repeatedly(Place place, QualType type, const Expr& expr) {
  const u32 depth = cleanups_.size();
  const ScopedValue unconditional(conditional_start_, BlockId());
  initialize(place, type, expr);
  pop_cleanups(depth);
}

Place FunctionLowering::element_place(Place first, Value address, u64 stride) {
  first.base = address;
  first.offset = 0;
  first.limit_alignment(stride);
  return first;
}

FunctionLowering::ArrayProgress::ArrayProgress(FunctionLowering& self, Value first, QualType element) : self_(self) {
  if (!self.may_leave_unfinished() || !destructible_class(element)) return;
  cursor_ = self.spill(first);
  depth_ = self.push_cleanup({.kind = Cleanup::Kind::DestroyElements,
                              .when = Cleanup::kIfUnfinished,
                              .address = first,
                              .extra = cursor_,
                              .type = element});
}

void FunctionLowering::initialize_bytes(Place place, u64 size, std::string_view bytes) {
  bytes = bytes.substr(0, size);
  const bool is_blank = bytes.find_first_not_of('\0') == std::string_view::npos;
  if ((is_blank || bytes.size() < size) && size != 0 && !(place.flags & Place::kZeroed)) {
    b_.zero_memory(address(place), size, place.alignment());
  }
  if (!is_blank) copy(place, {unit_.string(bytes, 1), 1}, bytes.size());
}

void FunctionLowering::zero_initialize(Place place, QualType type) {
  const u64 size = stored_size(place, type);
  if (size != 0 && !(place.flags & Place::kZeroed)) {
    b_.zero_memory(address(place), size, place.alignment(), type.is_volatile());
  }
  if (is_cxx_) store_null_member_pointers(place, type);
}

void FunctionLowering::store_null_member_pointers(Place place, QualType type) {
  if (!has_data_member_pointer(type)) return;
  if (type->is_member_pointer()) {
    store(zero_value(type), place, type);
  } else if (type->is_array()) {
    const QualType element = type.base_element();
    const Value first = address(place);
    for_each_address(first, b_.offset(first, size_of(type)), element->size,
                     [&](Value at) { store_null_member_pointers(element_place(place, at, element->size), element); });
  } else {
    const bool is_complete = !(place.flags & Place::kBaseObject);
    for_each_zeroed_part(*type.record(), is_complete, [&](QualType part, u64 offset, bool is_base) {
      Place at = advance(place, offset);
      at.flags = (at.flags & Place::kAliasesAll) | (is_base ? Place::kBaseObject : 0);
      store_null_member_pointers(at, part);
    });
  }
}

void FunctionLowering::list_lanes(const InitListExpr& list, SmallVector<Value, 16>& lanes) {
  lanes.assign(lane_count(list.type), b_.zero(scalar_type(list.type.element())));
  for (const InitListExpr::Element& element : list.elements) {
    const Value given = scalar(*element.value);
    std::fill_n(lanes.begin() + element.index, element.count, given);
  }
}

RValue FunctionLowering::vector_literal(const InitListExpr& list) {
  SmallVector<Value, 16> lanes;
  list_lanes(list, lanes);
  return make_vector(list.type, [&](u32 index) { return lanes[index]; });
}

}  // namespace quern::lower
