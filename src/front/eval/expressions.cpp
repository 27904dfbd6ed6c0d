// Evaluating expressions: the dispatch, glvalues, conversions of values and assignment.
#include "base/stack.h"
#include "front/eval/interpreter.h"

namespace quern::eval {
namespace {

// A step is a node or statement run inside a call. At this rate a limit lets through what it does with gcc.
constexpr u32 kStepsPerOperation = 2;

// A link of a chain like `a + b < c && d`, whose left operand is a Value that is evaluated first.
bool is_link(const Expr& expr) {
  switch (expr.kind) {
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::PointerOffset:
  case ExprKind::PointerDiff: return fits_in_value(expr.as<BinaryExpr>().left->type) && fits_in_value(expr.type);
  default: return false;
  }
}

const Field* bit_field_of(const Expr& glvalue) {
  for (const Expr* expr = &glvalue;;) {
    switch (expr->kind) {
    case ExprKind::Member: return expr->as<MemberExpr>().field->is_bit_field ? expr->as<MemberExpr>().field : nullptr;
    case ExprKind::Assign:
    case ExprKind::Update: expr = expr->as<BinaryExpr>().left; break;
    case ExprKind::Comma: expr = expr->as<BinaryExpr>().right; break;
    case ExprKind::Convert: expr = expr->as<ConvertExpr>().operand; break;
    default: return nullptr;
    }
    if (!expr->is_glvalue()) return nullptr;
  }
}

const Expr* decayed_array(const Expr& expr) {
  if (!is_conversion(expr, Conversion::Decay)) return nullptr;
  const Expr* operand = expr.as<ConvertExpr>().operand;
  return operand->type->is_array() ? operand : nullptr;
}

}  // namespace

bool Interpreter::fail(SourceLoc loc, const DiagInfo& reason, const Decl* decl, i64 number) {
  failure = {decl && decl->is_invalid ? nullptr : &reason, loc, decl, number};
  return false;
}

bool Interpreter::charge(SourceLoc loc) {
  if (call_depth_ > 0 && (++steps_ / kStepsPerOperation > language_.constexpr_operations || memory_.is_full())) {
    return fail(loc, Diag::EvalStepLimit, nullptr, language_.constexpr_operations);
  }
  return !is_nested_too_deeply() || fail(loc, Diag::EvalTooDeep, nullptr, limits::kNestingBytes / limits::kMiB);
}

bool Interpreter::evaluate(const Expr& expr, Value& value) {
  if (expr.kind == ExprKind::Integer) {
    value = {static_cast<u128>(expr.as<IntegerExpr>().value())};
    if (!expr.type->is_integer()) value.bits = value.offset();
    return true;
  }
  if (!charge(expr.loc)) return false;
  switch (expr.kind) {
  case ExprKind::Floating: value = {expr.as<FloatingExpr>().value.bits()}; return true;
  case ExprKind::Variable: return locate_variable(*expr.as<VariableExpr>().variable, expr.loc, value);
  case ExprKind::Member: return locate_member(expr.as<MemberExpr>(), Use::Address, value);
  case ExprKind::Deref: return dereference(expr.as<UnaryExpr>(), Use::Address, value);
  case ExprKind::AddressOf: return evaluate(*expr.as<UnaryExpr>().operand, value);
  case ExprKind::Convert: return convert(expr.as<ConvertExpr>(), value);
  case ExprKind::Arithmetic:
  case ExprKind::Compare:
  case ExprKind::Logical:
  case ExprKind::PointerOffset:
  case ExprKind::PointerDiff: return is_link(expr) ? chain(expr.as<BinaryExpr>(), value) : evaluate_rare(expr, value);
  case ExprKind::Conditional: return conditional(expr.as<ConditionalExpr>(), value);
  case ExprKind::Assign: return assign(expr.as<BinaryExpr>(), value);
  case ExprKind::Update: return update(expr.as<UpdateExpr>(), value);
  case ExprKind::Call: return call(expr.as<CallExpr>(), value);
  case ExprKind::Construct: return construct(expr.as<ConstructExpr>(), value);
  case ExprKind::Temporary: return temporary(expr.as<TemporaryExpr>(), value);
  case ExprKind::This:
    if (!frame_.self) return fail(expr.loc, Diag::EvalThis);
    value = *frame_.self;
    return true;
  default: return evaluate_rare(expr, value);
  }
}

// Kept apart so that the frames of the common kinds stay small.
[[gnu::noinline]] bool Interpreter::evaluate_rare(const Expr& expr, Value& value) {
  using Kind = Relocation::Kind;
  const auto& binary = expr.as<BinaryExpr>();
  const auto operand = [&]() -> const Expr& { return *expr.as<UnaryExpr>().operand; };
  const auto yield = [&](Value result) {
    value = result;
    return true;
  };
  bool flag = false;
  Value other;
  switch (expr.kind) {
  case ExprKind::Error: failure = {}; return false;
  case ExprKind::Bytes:
    if (!expr.is_glvalue()) return initialize_bytes(expr.as<BytesExpr>(), value, size_of(expr.type));
    return yield(memory_.address_of_string(expr.as<BytesExpr>().bytes, expr.type));
  case ExprKind::Function:
    return yield(memory_.address_of({.kind = Kind::Function, .function = expr.as<FunctionExpr>().function}));
  case ExprKind::LabelAddress:
    return yield(memory_.address_of({.kind = Kind::Label, .label = expr.as<LabelAddressExpr>().label}));
  case ExprKind::Unary:
    if (expr.op == Operator::RealPart || expr.op == Operator::ImagPart)
      return complex_part(expr.as<UnaryExpr>(), value);
    if (!fits_in_value(expr.type)) return composite_unary(expr.as<UnaryExpr>(), value);
    if (expr.op == Operator::LogicalNot) return test(operand(), flag) && yield({!flag});
    return evaluate(operand(), value) && unary(expr.op, expr.type, expr.loc, value);
  case ExprKind::Arithmetic:
    return expr.type->is_vector() ? vector_operation(expr, value) : complex_binary(binary, value);
  case ExprKind::MakeComplex:
    return initialize(*binary.left, value) && initialize(*binary.right, value.at(binary.left->type->size));
  case ExprKind::Compare: return composite_compare(binary, value);
  case ExprKind::Logical: return test(*binary.left, flag) && finish_binary(binary, other = {flag}) && yield(other);
  case ExprKind::Comma:
    if (language_.is_c() && rules_.is_required) return fail(expr.loc, Diag::EvalComma);
    return discard(*binary.left) && evaluate(*binary.right, value);
  case ExprKind::VectorElement:
    if (!evaluate(*binary.left, value) || !evaluate(*binary.right, other)) return false;
    if (other.bits >= binary.left->type->as<ArrayType>().count) return fail(expr.loc, Diag::EvalOutOfBounds);
    return yield(value.at(other.offset() * expr.type->size));
  case ExprKind::Builtin: return builtin(expr.as<BuiltinExpr>(), value);
  case ExprKind::InitList:
    if (expr.type->is_record()) return initialize_record(expr.as<InitListExpr>(), value);
    return initialize_elements(expr.as<InitListExpr>(), value, expr.type->as<ArrayType>().count);
  case ExprKind::Zero:
    if (expr.type->is_void()) return true;
    if (!fits_in_value(expr.type)) return zero(value, expr.type, expr.loc);
    return yield({expr.type->is_member_pointer() ? kNullDataMember : 0});
  case ExprKind::Uninitialized: return !fits_in_value(expr.type) || fail(expr.loc, Diag::EvalIndeterminate);
  case ExprKind::CompoundLiteral: {
    Variable& variable = *expr.as<VariableExpr>().variable;
    if (!variable.is_automatic()) return locate_variable(variable, expr.loc, value);
    return declare(variable, temporaries_) && yield(bindings_.pop_back().address);
  }
  case ExprKind::Let: {
    const u32 mark = bindings_.size();
    if (!declare(*expr.as<LetExpr>().variable, temporaries_) || !evaluate(*expr.as<LetExpr>().body, value))
      return false;
    bindings_.truncate(mark);
    return true;
  }
  case ExprKind::Statements: return statement_expression(expr.as<StatementsExpr>(), value);
  case ExprKind::FullExpression: return full_expression([&] { return evaluate(operand(), value); });
  case ExprKind::DefaultMemberInit: {
    const ScopedValue self(frame_.self, list_object_);
    return evaluate(operand(), value);
  }
  case ExprKind::ArrayCopy: return copy_array(expr.as<ArrayCopyExpr>(), value);
  case ExprKind::MemberAddress: return member_address(expr.as<MemberAddressExpr>(), value);
  case ExprKind::MemberPointerAccess:
    if (!evaluate(*binary.left, value) || !evaluate(*binary.right, other)) return false;
    return other.bits == kNullDataMember ? fail(expr.loc, Diag::EvalNullPointer) : yield(value.at(other.offset()));
  case ExprKind::New: return new_expression(expr.as<NewExpr>(), value);
  case ExprKind::Delete: return delete_expression(expr.as<DeleteExpr>());
  case ExprKind::Throw: return fail(expr.loc, Diag::EvalThrow);
  case ExprKind::Typeid: {
    QualType type = expr.as<TypeidExpr>().queried;
    if (expr.as<TypeidExpr>().operand) {
      Record* record = nullptr;
      u64 offset = 0;
      if (!evaluate(operand(), other) || !dynamic_type(other, expr.loc, record, offset)) return false;
      type = record->type;
    }
    return yield(memory_.address_of({.kind = Kind::TypeInfo, .type = type.type()}));
  }
  default: return fail(expr.loc, Diag::EvalUnsupported);
  }
}

bool Interpreter::locate(const Expr& expr, Use use, Value& address) {
  switch (expr.kind) {
  case ExprKind::Variable: return locate_variable(*expr.as<VariableExpr>().variable, expr.loc, address);
  case ExprKind::Member: return charge(expr.loc) && locate_member(expr.as<MemberExpr>(), use, address);
  case ExprKind::Deref: return charge(expr.loc) && dereference(expr.as<UnaryExpr>(), use, address);
  default: return evaluate(expr, address);
  }
}

bool Interpreter::locate_variable(Variable& variable, SourceLoc loc, Value& address) {
  for (u32 index = bindings_.size(); index > frame_.first_binding; --index) {
    if (bindings_[index - 1].variable != &variable) continue;
    address = bindings_[index - 1].address;
    return true;
  }
  address = memory_.address_of({.kind = Relocation::Kind::Variable, .variable = &variable});
  return !variable.type->is_reference() || load(address, variable.type, loc, address);
}

bool Interpreter::locate_member(const MemberExpr& expr, Use use, Value& address) {
  const Field& field = *expr.field;
  const bool is_reference = field.type->is_reference();
  if (is_reference) use = Use::Read;
  if (!locate(*expr.object, use, address)) return false;
  if (rules_.is_strict && !address.object) return fail(expr.loc, Diag::EvalNullPointer);
  if (use != Use::Address && language_.is_cxx()) {
    if (!check_live(address, expr.loc)) return false;
    if (field.is_mutable && !object_of(address)->is_writable()) return fail(expr.loc, Diag::EvalMutable, &field);
    if (field.record().is_union() && !use_union_member(address, field, use, expr.loc)) return false;
  }
  address = address.at(field.offset);
  return !is_reference || load(address, field.type, expr.loc, address);
}

bool Interpreter::dereference(const UnaryExpr& expr, Use use, Value& address) {
  const Expr& pointer = *expr.operand;
  const bool is_subscript = pointer.kind == ExprKind::PointerOffset && pointer.op == Operator::Add;
  const Expr* array = is_subscript ? decayed_array(*pointer.as<BinaryExpr>().left) : nullptr;
  if (!array) {
    if (!evaluate(pointer, address)) return false;
    return address.object || !rules_.is_strict || fail(expr.loc, Diag::EvalNullPointer);
  }
  // The bound is known here, even for an array inside a larger object.
  Value index;
  if (!locate(*array, use, address) || !evaluate(*pointer.as<BinaryExpr>().right, index)) return false;
  const auto& type = array->type->as<ArrayType>();
  if (rules_.is_strict && type.bound == ArrayBound::Fixed && index.bits >= u128{type.count} + (use == Use::Address)) {
    return fail(expr.loc, Diag::EvalOutOfBounds);
  }
  return offset_pointer(Operator::Add, pointer.type, expr.loc, address, index);
}

bool Interpreter::test(const Expr& expr, bool& result) {
  if (!fits_in_value(expr.type)) return composite_truth(expr, result);
  Value value;
  return evaluate(expr, value) && truth(value, expr.type, expr.loc, result);
}

bool Interpreter::discard(const Expr& expr) {
  SmallVector<const Expr*> pending{&expr};
  while (!pending.empty()) {
    const Expr& next = *pending.pop_back();
    if (next.kind == ExprKind::Comma) {
      pending.push_back(next.as<BinaryExpr>().right);
      pending.push_back(next.as<BinaryExpr>().left);
      continue;
    }
    Value ignored;
    const bool needs_object = !next.is_glvalue() && !next.type->is_void() && !fits_in_value(next.type);
    if (!(needs_object ? materialize(next, ignored) : evaluate(next, ignored))) return false;
  }
  return true;
}

bool Interpreter::materialize(const Expr& expr, Value& address) {
  address = create(expr.type, expr.loc, temporaries_);
  return initialize(expr, address);
}

bool Interpreter::initialize(const Expr& expr, Value address) {
  if (!fits_in_value(expr.type)) return evaluate(expr, address);
  Value value;
  return expr.kind == ExprKind::Uninitialized || (evaluate(expr, value) && store(address, expr.type, expr.loc, value));
}

bool Interpreter::initialize_as(QualType type, const Expr& expr, Value address) {
  if (!type->is_reference()) return initialize(expr, address);
  Value referent;
  return evaluate(expr, referent) && store(address, type, expr.loc, referent);
}

bool Interpreter::chain(const BinaryExpr& expr, Value& value) {
  SmallVector<const BinaryExpr*, 4> links{&expr};
  while (is_link(*links.back()->left)) links.push_back(&links.back()->left->as<BinaryExpr>());
  if (!evaluate(*links.back()->left, value)) return false;
  while (!links.empty()) {
    const BinaryExpr& link = *links.pop_back();
    if (link.kind == ExprKind::Logical) {
      bool left = false;
      if (!truth(value, link.left->type, link.loc, left)) return false;
      value = {left};
    }
    if (!finish_binary(link, value)) return false;
  }
  return true;
}

// `value` holds the left operand; for a logical operator, its truth.
bool Interpreter::finish_binary(const BinaryExpr& expr, Value& value) {
  bool result = value.bits != 0;
  Value right;
  if (expr.kind == ExprKind::Logical) {
    if (result == (expr.op == Operator::LogicalAnd) && !test(*expr.right, result)) return false;
  } else if (!evaluate(*expr.right, right)) {
    return false;
  } else if (expr.kind == ExprKind::Arithmetic) {
    return arithmetic(expr.op, expr.type, expr.loc, value, right);
  } else if (expr.kind == ExprKind::PointerOffset) {
    return offset_pointer(expr.op, expr.type, expr.loc, value, right);
  } else if (expr.kind == ExprKind::PointerDiff) {
    return subtract_pointers(expr.left->type, expr.loc, value, right);
  } else if (!compare(expr.op, expr.left->type, expr.loc, value, right, result)) {
    return false;
  }
  value = {result};
  return true;
}

bool Interpreter::conditional(const ConditionalExpr& expr, Value& value) {
  const Expr* chosen = &expr;
  do {
    const auto& choice = chosen->as<ConditionalExpr>();
    if (choice.condition->type->is_vector()) return vector_operation(choice, value);
    bool condition = false;
    if (!test(*choice.condition, condition)) return false;
    chosen = condition ? choice.if_true : choice.if_false;
  } while (chosen->kind == ExprKind::Conditional);
  return evaluate(*chosen, value);
}

bool Interpreter::convert(const ConvertExpr& expr, Value& value) {
  const Expr& operand = *expr.operand;
  bool flag = false;
  switch (expr.conversion) {
  case Conversion::Load: return read(operand, value);
  case Conversion::Decay: return evaluate(operand, value);
  case Conversion::NoOp:
  case Conversion::PointerToInteger:
  case Conversion::IntegerToPointer: return reinterpret(expr, value);
  case Conversion::Arithmetic:
    if (expr.type->is_vector()) return vector_operation(expr, value);
    if (expr.type->is_complex() || operand.type->is_complex()) return complex_conversion(expr, value);
    return evaluate(operand, value) && convert_number(operand.type, expr.type, expr.loc, value);
  case Conversion::ToBool:
    if (!test(operand, flag)) return false;
    value = {flag};
    return true;
  case Conversion::ToVoid: return discard(operand);
  case Conversion::Null:
    if (!discard(operand)) return false;
    if (!fits_in_value(expr.type)) return zero(value, expr.type, expr.loc);
    value = {expr.type->is_member_pointer() ? kNullDataMember : 0};
    return true;
  case Conversion::BitCast: return bit_cast(expr, value);
  case Conversion::Splat: return vector_operation(expr, value);
  case Conversion::ToBase:
  case Conversion::ToDerived: return convert_class(expr.as<PathConvertExpr>(), value);
  case Conversion::MemberPointerToDerived:
  case Conversion::MemberPointerToBase: return convert_member_pointer(expr.as<PathConvertExpr>(), value);
  case Conversion::DynamicCast: return dynamic_cast_to(expr, value);
  }
  QUERN_UNREACHABLE("unknown conversion");
}

bool Interpreter::read(const Expr& glvalue, Value& value) {
  if (glvalue.kind == ExprKind::Conditional && !glvalue.as<ConditionalExpr>().condition->type->is_vector()) {
    const auto& choice = glvalue.as<ConditionalExpr>();  // either branch may be a bit-field
    bool condition = false;
    return charge(glvalue.loc) && test(*choice.condition, condition) &&
           read(condition ? *choice.if_true : *choice.if_false, value);
  }
  const QualType type = glvalue.type;
  const bool has_data = !type->is_nullptr() && !type->is_void() && data_size_of(type) != 0;
  Value address;
  if (!locate(glvalue, has_data ? Use::Read : Use::Address, address)) return false;
  if (type.is_volatile()) return fail(glvalue.loc, Diag::EvalVolatile);
  if (type->is_nullptr()) value = {};
  if (!has_data) return true;
  if (!fits_in_value(type)) return copy(value, address, type, glvalue.loc);
  if (const Field* field = bit_field_of(glvalue)) return load_bits(address, *field, glvalue.loc, value);
  if (!load(address, type, glvalue.loc, value)) return false;

  // A pointer or reference may lead into a member of a union that is not the active one.
  const Object& object = *object_of(address);
  const bool has_unions = object.constant ? !object.constant->active_members.empty() : !object.active_members.empty();
  return !rules_.is_strict || !has_unions || !object.type ||
         reach({0, address.object}, object.type, address, type, false) || fail(glvalue.loc, Diag::EvalInactiveStorage);
}

bool Interpreter::assign(const BinaryExpr& expr, Value& value) {
  const QualType type = expr.left->type;
  const bool is_value = fits_in_value(type);
  Value right;
  Value address;
  if (is_value) {
    if (!evaluate(*expr.right, right)) return false;
  } else {
    // What a trivial assignment copies is no object of its own, and is not destroyed.
    right = create(type, expr.loc, temporaries_);
    memory_.find(right.object)->type = {};
    if (!evaluate(*expr.right, right)) return false;
  }
  if (!locate(*expr.left, Use::Write, address)) return false;
  const Field* field = bit_field_of(*expr.left);
  if (!(field      ? store_bits(address, *field, expr.loc, right)
        : is_value ? store(address, type, expr.loc, right)
                   : copy(address, right, type, expr.loc))) {
    return false;
  }
  if (!expr.is_glvalue() && !is_value) return copy(value, right, type, expr.loc);
  value = expr.is_glvalue() ? address : right;
  return true;
}

bool Interpreter::update(const UpdateExpr& expr, Value& value) {
  const QualType type = expr.left->type;
  const QualType wide = expr.operation_type;
  if (!fits_in_value(wide)) return composite_update(expr, value);
  const Field* field = bit_field_of(*expr.left);
  Value right;
  Value address;
  Value old;
  if (!evaluate(*expr.right, right) || !locate(*expr.left, Use::Read, address) ||
      !(field ? load_bits(address, *field, expr.loc, old) : load(address, type, expr.loc, old))) {
    return false;
  }
  Value result = old;
  if (type->is_pointer()) {
    if (!offset_pointer(expr.op, type, expr.loc, result, right)) return false;
  } else if (!convert_number(type, wide, expr.loc, result) || !arithmetic(expr.op, wide, expr.loc, result, right) ||
             !convert_number(wide, type, expr.loc, result)) {
    return false;
  }
  if (!(field ? store_bits(address, *field, expr.loc, result) : store(address, type, expr.loc, result))) return false;
  value = expr.is_glvalue() ? address : expr.yields_old_value ? old : result;
  return true;
}

bool Interpreter::temporary(const TemporaryExpr& expr, Value& address) {
  if (expr.extended_by && expr.extended_by == defined_ && !defined_->is_automatic()) {
    const Record* record = expr.type.base_element().record();
    if (record && !record->has_trivial_destructor) return fail(expr.loc, Diag::EvalNotConstexpr, record->destructor);
    address = {0, memory_.create(Object::Kind::Defined, expr.type, size_of(expr.type))};
    memory_.find(address.object)->symbol = {.offset = extended_count_++, .kind = Relocation::Kind::Temporary};
  } else {
    address = create(expr.type, expr.loc, expr.extended_by ? locals_ : temporaries_);
  }
  return initialize(*expr.operand, address);
}

bool Interpreter::member_address(const MemberAddressExpr& expr, Value& value) {
  auto* function = expr.member->try_as<Function>();
  if (!function) {
    value = {expr.offset};
    return true;
  }
  const auto kind = function->is_virtual ? Relocation::Kind::VirtualMember : Relocation::Kind::Function;
  return store(value, types_.size_type(), expr.loc, memory_.address_of({.kind = kind, .function = function})) &&
         store(value.at(kPointerSize), types_.size_type(), expr.loc, {});
}

}  // namespace quern::eval
