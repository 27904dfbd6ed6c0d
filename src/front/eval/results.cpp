// Whole evaluations, and turning what they leave in memory into Constants and template arguments.
#include "ast/constant_parts.h"
#include "front/eval/interpreter.h"

namespace quern::eval {

namespace {

// The bytes of an array that is given as runs of integers and a few single ones. Large tables and #embed are like that,
// and need no evaluation.
std::optional<std::string_view> as_table(Arena& arena, QualType type, const Expr& initializer) {
  if (!type->is_array() || !type.element()->is_integer() || initializer.kind != ExprKind::InitList) return {};
  const auto& list = initializer.as<InitListExpr>();
  const u64 stride = type.element()->size;
  const auto is_run = [](const InitListExpr::Element& given) { return given.value->kind == ExprKind::Bytes; };
  if (list.filler || stride > sizeof(u64) || std::ranges::none_of(list.elements, is_run)) return {};
  u64 count = 0;
  for (const InitListExpr::Element& given : list.elements) {
    if (given.index != count || !(is_run(given) || (given.value->kind == ExprKind::Integer && given.count == 1)))
      return {};
    count += given.count;
  }
  if (count * stride > std::min(size_of(type), limits::kConstantBytes)) return {};
  char* const table = static_cast<char*>(arena.allocate(count * stride, 1));
  for (const InitListExpr::Element& given : list.elements) {
    char* const place = table + given.index * stride;
    if (is_run(given)) {
      const u64 size = given.count * stride;
      std::fill(place + given.value->as<BytesExpr>().bytes.copy(place, size), place + size, 0);
    } else {
      std::memcpy(place, &given.value->as<IntegerExpr>().low, stride);
    }
  }
  const std::string_view bytes(table, count * stride);
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

}  // namespace

void Interpreter::begin(Rules rules) {
  rules_ = rules;
  memory_.reset();
  frame_ = {};
  call_depth_ = steps_ = live_allocations_ = extended_count_ = 0;
  bindings_.clear();
  locals_.clear();
  temporaries_.clear();
  sought_ = nullptr;
  defined_ = nullptr;
  label_differences_.clear();
  memo_.clear();
  memo_results_.clear();
}

bool Interpreter::finish(SourceLoc loc) {
  return end_lifetimes(temporaries_, 0) && end_lifetimes(locals_, 0) &&
         (live_allocations_ == 0 || fail(loc, Diag::EvalLeak));
}

bool Interpreter::evaluate_whole(const Expr& expr, Value& result) {
  if (!expr.is_glvalue() && !fits_in_value(expr.type)) return discard(expr) && fail(expr.loc, Diag::EvalUnsupported);
  return evaluate(expr, result) && finish(expr.loc);
}

bool Interpreter::test_whole(const Expr& expr, bool& result) { return test(expr, result) && finish(expr.loc); }

// As gcc has it: a number, or the address of a string literal.
bool Interpreter::is_constant(const Expr& expr) {
  Value value;
  if (expr.is_glvalue() || !fits_in_value(expr.type)) return discard(expr);
  if (!evaluate(expr, value)) return false;
  const Object* object = object_of(value);
  return !value.object ||
         (object && object->kind == Object::Kind::External && object->symbol.kind == Relocation::Kind::String);
}

const Constant* Interpreter::initial_value(Variable& variable, const Expr& initializer) {
  if (is_variable_length(variable.type)) {
    fail(initializer.loc, Diag::EvalVariableLength);
    return nullptr;
  }
  if (const std::optional<std::string_view> bytes = as_table(arena_, variable.type, initializer))
    return arena_.make<Constant>(*bytes, size_of(variable.type));
  defined_ = &variable;
  const Value address = memory_.define(variable);
  Constant constant;
  if (!initialize_as(variable.type, initializer, address) || !finish(initializer.loc) ||
      !export_object(address.object, initializer.loc, constant)) {
    return nullptr;
  }
  return arena_.make<Constant>(constant);
}

bool Interpreter::is_initialized(Value address, QualType type) {
  if (type->is_nullptr() || memory_.is_determinate(address, data_size_of(type))) return true;
  if (type->is_array()) {
    const QualType element = type.base_element();
    for (u64 offset = 0; offset < size_of(type); offset += element->size) {
      if (!is_initialized(address.at(offset), element)) return false;
    }
    return true;
  }
  const Record* record = type.record();
  if (!record) return false;
  // A union may have no active member, and that leaves no trace.
  if (record->is_union()) return true;
  return std::all_of(record->bases.begin(), record->bases.end(),
                     [&](const Base& base) { return is_initialized(address.at(base.offset), base.type); }) &&
         std::all_of(record->fields.begin(), record->fields.end(), [&](const Field* field) {
           if (field->is_bit_field) return !field->name || memory_.is_determinate(address.at(field->offset), 1);
           return is_initialized(address.at(field->offset), field->type);
         });
}

bool Interpreter::export_object(ObjectId id, SourceLoc loc, Constant& constant) {
  Object& object = *memory_.find(id);
  if (rules_.is_strict && !is_initialized({0, id}, object.type)) return fail(loc, Diag::EvalPartlyInitialized);
  SmallVector<Relocation> relocations;
  const std::optional<std::string_view> bytes = memory_.take_bytes(object, [&](u64 offset, Value address) {
    Relocation relocation;
    if (!export_address(address, loc, relocation)) return false;
    relocation.offset = offset;
    relocations.push_back(relocation);
    return true;
  });
  if (!bytes) return false;
  if (object.symbol.kind == Relocation::Kind::Variable && !label_differences_.empty()) {
    relocations.append(label_differences_);
    std::sort(relocations.begin(), relocations.end(), [](const auto& a, const auto& b) { return a.offset < b.offset; });
  }
  constant = {arena_.copy_string(*bytes), object.size, arena_.copy(relocations), arena_.copy(object.active_members)};
  return true;
}

bool Interpreter::export_address(Value address, SourceLoc loc, Relocation& relocation) {
  Object* object = memory_.find(address.object);
  if (!object || object->kind == Object::Kind::Local || object->kind == Object::Kind::Heap) {
    return fail(loc, Diag::EvalTransientAddress);
  }
  Relocation& symbol = object->symbol;
  if (symbol.kind == Relocation::Kind::Variable && symbol.variable->storage != Storage::Static) {
    return fail(loc, Diag::EvalNotStaticAddress, symbol.variable);
  }
  if (symbol.kind == Relocation::Kind::String && !symbol.object) {
    const std::string_view bytes = object->constant->bytes;
    const Constant value{arena_.copy_string(bytes.substr(0, bytes.find_last_not_of('\0') + 1)), bytes.size()};
    symbol.object = arena_.make<StaticObject>(object->type, value);
  } else if (symbol.kind == Relocation::Kind::Temporary && !symbol.object) {
    // Until now the symbol's offset held the temporary's number. It may point to itself.
    auto* temporary = arena_.make<StaticObject>(object->type, Constant{}, defined_, static_cast<u32>(symbol.offset));
    symbol.object = temporary;
    if (!export_object(address.object, loc, temporary->value)) return false;
  }
  relocation = symbol;
  relocation.addend = static_cast<i64>(address.offset());
  return true;
}

TemplateArg Interpreter::template_argument(const Expr& expr, QualType type) {
  if (type->is_member_pointer()) return member_pointer_argument(expr, type);
  Value value;
  if (!evaluate_whole(expr, value)) return {};
  if (!value.object) return types_.value(type, static_cast<i128>(value.bits));
  Relocation target;
  if (!export_address(value, expr.loc, target)) return {};
  if (target.kind == Relocation::Kind::Function) return types_.value(type, 0, target.function);
  if (target.kind == Relocation::Kind::Variable && (target.addend == 0 || language_.cxx_at_least(2020)))
    return types_.value(type, target.addend, target.variable);
  fail(expr.loc, Diag::EvalTemplateAddress);
  return {};
}

TemplateArg Interpreter::member_pointer_argument(const Expr& expr, QualType type) {
  if (expr.kind == ExprKind::MemberAddress) return types_.value(type, 0, expr.as<MemberAddressExpr>().member);
  if (fits_in_value(type)) {
    Value offset;
    if (!evaluate_whole(expr, offset)) return {};
    if (offset.bits == kNullDataMember) return types_.value(type, 0);
    Field* field = field_at(*type->as<MemberPointerType>().owner.record(), offset.offset(), type.pointee());
    if (field) return types_.value(type, 0, field);
  } else {
    ComplexValue pair;
    if (!pair_of(expr, pair) || !finish(expr.loc)) return {};
    if (!pair.real.object) return types_.value(type, 0);
    if (pair.imaginary.bits == 0) return types_.value(type, 0, object_of(pair.real)->symbol.function);
  }
  fail(expr.loc, Diag::EvalTemplateAddress);
  return {};
}

}  // namespace quern::eval
