// The builder's blocks, folding and terminators. Calls are in builder_calls.cpp.
#include "ir/builder.h"

#include "ir/fold.h"

namespace quern::ir {

void Builder::attach(Function& function) {
  function_ = &function;
  block_ = {};
  before_ = {};
  location_ = 0;
  next_param_ = 0;
}

void Builder::begin(Function& function, GlobalId global, SignatureId signature) {
  attach(function);
  function.global = global;
  function.signature = signature;
  start_block(add_block());
  i32 index = 0;
  for (const AbiValue& operand : module_[signature].operands) emit(Op::Param, operand.type, {}, {}, {}, index++);
  next_param_ = module_[signature].has_result_pointer();
}

void Builder::end() {
  Function& function = *function_;
  if (block_) unreachable();
  if (!has_indirect_jump_) return;
  has_indirect_jump_ = false;
  const u32 start = function.block_pool.size();
  for (const BlockId id : function.layout) {
    if (function[id].label) function.block_pool.push_back(id);
  }
  // The jumps share one list, or an interpreter's edges would take quadratic space.
  for (const BlockId id : function.layout) {
    if (function.terminator(id).op != Op::IndirectJump) continue;
    function[id].successor_start = start;
    function[id].successor_count = function.block_pool.size() - start;
  }
}

void Builder::start_block(BlockId block) {
  if (before_) {
    before_ = {};
  } else {
    jump(block);
  }
  if (!(*function_)[block].is_placed) function_->place(block);
  block_ = block;
}

void Builder::insert_before(InstId before) {
  before_ = before;
  block_ = (*function_)[before].block;
}

GlobalId Builder::label_address(BlockId block) {
  GlobalId& label = (*function_)[block].label;
  if (!label) label = module_.add_global({.kind = GlobalKind::Label, .linkage = Linkage::Private, .is_defined = true});
  return label;
}

InstId Builder::emit_elsewhere(const Inst& inst) {
  if (!block_) start_block(add_block());
  const InstId id = function_->create(inst);
  function_->link(id, block_, before_);
  return id;
}

InstId Builder::emit_with_list(Op op, Type type, Value a, std::span<const Value> values, i32 imm, u8 flags) {
  const InstId id = emit(op, type, a, {}, {}, imm, 0, flags);
  function_->set_list((*function_)[id], values);
  return id;
}

Value Builder::fold_binary(Op op, Value a, Value b) {
  const Type type = type_of(a);
  if (!is_word(type)) return {};
  const i64 right = function_->integer_value(b);
  if (a.is_constant()) {
    const std::optional<i64> result = fold_word(op, type, function_->integer_value(a), right);
    return result ? integer(type, *result) : Value();
  }
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Or:
  case Op::Xor:
  case Op::Shl:
  case Op::LShr:
  case Op::AShr: return right == 0 ? a : Value();
  case Op::Mul:
  case Op::SDiv:
  case Op::UDiv: return right == 1 ? a : Value();
  case Op::And: return right == -1 ? a : Value();
  default: return {};
  }
}

Value Builder::fold_compare(Cond cond, Value a, Value b, Type result) {
  if (!is_word(type_of(a))) return {};
  return Value::small(result, compare_words(cond, function_->integer_value(a), function_->integer_value(b)));
}

Value Builder::unary(Op op, Value a, u8 flags) {
  const Type type = type_of(a);
  if (a.is_constant() && is_word(type) && (op == Op::Neg || op == Op::Not)) {
    const u64 value = function_->integer_value(a);
    return integer(type, static_cast<i64>(op == Op::Neg ? -value : ~value));
  }
  return emit(op, type, a, {}, {}, 0, 0, flags);
}

Value Builder::select(Value condition, Value if_true, Value if_false) {
  if (condition.is_constant()) return function_->integer_value(condition) != 0 ? if_true : if_false;
  return emit(Op::Select, type_of(if_true), condition, if_true, if_false);
}

Value Builder::convert(Op op, Type to, Value value) {
  const Type from = type_of(value);
  if (from == to) return value;
  if (value.is_constant()) {
    const u128 bits = function_->constant_bits(value);
    const i64 low = static_cast<i64>(bits);
    if (op == Op::Trunc) return constant(to, bits);
    if (op == Op::SExt) return integer(to, low);
    if (op == Op::ZExt) return constant(to, zero_extend(from, low));
    if (op == Op::Bitcast) return constant(to, bits);
  }
  return emit(op, to, value);
}

Value Builder::join_halves(Value low, Value high) {
  const Value shifted = binary(Op::Shl, convert(Op::ZExt, Type::I128, high), integer(Type::I32, 64));
  return binary(Op::Or, shifted, convert(Op::ZExt, Type::I128, low));
}

std::array<Value, 2> Builder::split_halves(Value wide) {
  const Value low = convert(Op::Trunc, Type::I64, wide);
  return {low, convert(Op::Trunc, Type::I64, binary(Op::LShr, wide, integer(Type::I32, 64)))};
}

Value Builder::phi(Type type, std::span<const BlockId> from, std::span<const Value> values) {
  if (!block_) start_block(add_block());
  const InstId id = function_->create({.op = Op::Phi, .type = type, .location = location_});
  function_->set_phi_inputs((*function_)[id], from, values);
  function_->link(id, block_, (*function_)[block_].first);
  return id;
}

void Builder::copy_memory(Value to, Value from, u64 size, u32 alignment, bool is_volatile) {
  if (size == 0) return;
  emit(Op::MemCopy, Type::Void, to, from, integer(Type::I64, static_cast<i64>(size)), 0, std::countr_zero(alignment),
       is_volatile ? kVolatile : 0);
}

void Builder::zero_memory(Value to, u64 size, u32 alignment, bool is_volatile) {
  if (size == 0) return;
  emit(Op::MemSet, Type::Void, to, zero(Type::I8), integer(Type::I64, static_cast<i64>(size)), 0,
       std::countr_zero(alignment), is_volatile ? kVolatile : 0);
}

Value Builder::allocate(Value size, u32 alignment) {
  return emit(Op::Alloca, kPointer, size, {}, {}, 0, std::countr_zero(alignment));
}

Value Builder::inline_asm(const InlineAsm* statement, std::span<Value> values) {
  function_->asms.push_back(statement);
  const InstId id = emit_with_list(Op::Asm, statement->labels.empty() ? Type::Void : Type::I32, {}, values,
                                   static_cast<i32>(function_->asms.size() - 1));
  for (u32 index = 0; index < values.size(); ++index) {
    const AsmOperand& operand = statement->operands[index];
    if (operand.is_output() && !operand.in_memory) values[index] = result(id, index, operand.type);
  }
  return id;
}

std::array<Value, 2> Builder::landing_pad(const Pad& pad) {
  function_->pads.push_back(pad);
  const InstId id = emit(Op::LandingPad, kPointer, {}, {}, {}, static_cast<i32>(function_->pads.size() - 1));
  return {id, result(id, 1, Type::I32)};
}

void Builder::branch(Value condition, BlockId if_true, BlockId if_false, u8 flags) {
  if (condition.is_constant()) {
    if (!block_) start_block(add_block());
    return jump(function_->integer_value(condition) != 0 ? if_true : if_false);
  }
  terminate(emit(Op::Branch, Type::Void, condition, {}, {}, 0, 0, flags), std::array{if_true, if_false});
}

void Builder::switch_on(Value value, bool is_signed, BlockId otherwise, std::span<const CaseRange> cases) {
  Function& function = *function_;
  const Type type = type_of(value);
  const i64 most = static_cast<i64>(zero_extend(type, -1) >> 1);
  SmallVector<CaseRange, 16> ranges;
  for (const CaseRange& range : cases) {
    const i64 low = sign_extend(type, range.low);
    const i64 high = sign_extend(type, range.high);
    if (is_signed ? low > high : static_cast<u64>(low) > static_cast<u64>(high)) continue;
    // An unsigned range may cross the point where sign-extended values wrap around.
    if (low > high) ranges.push_back({~most, high, range.target});
    ranges.push_back({low, low > high ? most : high, range.target});
  }
  std::sort(ranges.begin(), ranges.end(), [](const CaseRange& a, const CaseRange& b) { return a.low < b.low; });

  if (value.is_constant()) {
    const i64 known = function.integer_value(value);
    for (const CaseRange& range : ranges) {
      if (range.low <= known && known <= range.high) otherwise = range.target;
    }
    return jump(otherwise);
  }

  SmallVector<BlockId, 16> targets;
  for (const CaseRange& range : ranges) targets.push_back(range.target);
  sort_unique(targets);
  const u32 start = function.case_pool.size();
  for (const CaseRange& range : ranges) {
    const u32 position = std::lower_bound(targets.begin(), targets.end(), range.target) - targets.begin();
    function.case_pool.push_back({range.low, range.high, position + 1});
  }
  targets.insert(0, otherwise);
  const InstId id = emit(Op::Switch, Type::Void, value);
  function[id].set_list_range(start, ranges.size());
  terminate(id, targets);
}

void Builder::indirect_jump(Value address) {
  has_indirect_jump_ = true;
  terminate(emit(Op::IndirectJump, Type::Void, address), {});
}

}  // namespace quern::ir
