// Legalization's scan, and the expansions of operations on words, memory and atomics.
#include "codegen/legalize.h"

#include "codegen/compile_error.h"
#include "codegen/legalizer.h"
#include "ir/divide.h"

namespace quern::codegen {

using namespace ir;

namespace {

// By operation, the least type of result that may need work. For those listed it is any.
constexpr auto kLeastSuspectType = [] {
  using enum Op;
  std::array<Type, 256> table{};
  table.fill(Type::I128);
  for (const Op op :
       {SDiv,  UDiv,  SRem,  URem,    Clz,     Ctz,    Popcount,  ByteSwap,   SMulOverflow, UMulOverflow, SIToF,
        UIToF, FToSI, FToUI, MemCopy, MemMove, MemSet, AtomicRmw, IsConstant, ObjectSize,   VarargCount,  Resume}) {
    table[static_cast<u8>(op)] = Type::Void;
  }
  return table;
}();

constexpr bool is_unusual(Type type) { return type >= Type::I128 && type != Type::F32 && type != Type::F64; }

}  // namespace

// Nearly all functions have only usual types, and then few instructions are looked at twice.
void legalize(const Machine& machine, Module& module, Function& function, const Options& options) {
  const auto is_unusual_value = [](const auto& value) { return is_unusual(value.type); };
  bool has_unusual_type = std::any_of(function.constants.begin(), function.constants.end(), is_unusual_value);
  Legalizer legalizer(machine, module, function, options);
  const auto may_need_work = [](const Inst& inst) { return inst.type >= kLeastSuspectType[static_cast<u8>(inst.op)]; };
  for (u32 index = 0; !has_unusual_type; ++index) {
    index = std::find_if(function.insts.begin() + index, function.insts.end(), may_need_work) - function.insts.begin();
    if (index == function.insts.size()) break;
    has_unusual_type = is_unusual(function.insts[index].type);
    if (!has_unusual_type) legalizer.visit(InstId(index));
  }
  if (!has_unusual_type) return;
  for (u32 index = 0; index < function.insts.size(); ++index) legalizer.visit(InstId(index));
  legalizer.finish();
}

Legalizer::Legalizer(const Machine& machine, Module& module, Function& function, const Options& options)
    : machine_(machine), module_(module), function_(function), builder_(module), options_(options) {
  builder_.attach(function);
}

void Legalizer::visit(InstId id) {
  const Inst inst = function_[id];
  if (!inst.block) return;
  start_at(id);
  if (const Outcome outcome = expand(inst)) replace(id, *outcome);
}

void Legalizer::start_at(InstId id) {
  current_ = id;
  builder_.insert_before(id);
  builder_.set_location(function_[id].location);
}

// With no value, the instruction is removed.
void Legalizer::replace(InstId id, Value value) {
  const Type type = function_[id].type;
  if (value && type == Type::I128) set_halves(id, halves_of(value));
  if (!value || type == Type::I128 || type == Type::Void) return function_.unlink(id);
  Inst& replaced = function_[id];
  replaced.op = Op::Copy;
  replaced.flags = replaced.detail = 0;
  replaced.args[0] = value;
}

void Legalizer::finish() {
  if (halves_.empty()) return;
  for (Inst& inst : function_.insts) {
    if (inst.block) function_.for_each_operand(inst, [this](Value& value) { value = resolve(value); });
  }
}

Value Legalizer::binary(Op op, Value a, Value b) {
  if (a.is_constant() && has_trait(op, kCommutative)) std::swap(a, b);
  const Value zero = builder_.zero(type_of(a));
  if ((op == Op::Mul || op == Op::And) && b == zero) return zero;
  return builder_.binary(op, a, b);
}

Value Legalizer::call(RuntimeFunction callee, Type result, std::initializer_list<Value> arguments, u8 flags) {
  SmallVector<AbiType, 3> params;
  for (const Value argument : arguments) params.push_back(AbiType::scalar(type_of(argument)));
  return builder_.call(module_.intern_signature(AbiType::scalar(result), params), runtime_function(callee),
                       {arguments.begin(), arguments.size()}, {}, flags);
}

Value Legalizer::scratch(u32 number) {
  if (!scratch_[number]) scratch_[number] = function_.add_slot(16, 16);
  return scratch_[number];
}

Value Legalizer::through_memory(Type type, Value value) {
  builder_.store(value, scratch(0));
  return builder_.load(type, scratch(0));
}

Value Legalizer::redo(const Inst& inst, Type type, Value a, Value b) {
  return builder_.emit(inst.op, type, a, b, {}, inst.imm, inst.detail);
}

Legalizer::Outcome Legalizer::expand(const Inst& inst) {
  switch (inst.op) {
  case Op::IsConstant: return integer(inst.type, 0);
  case Op::ObjectSize: return integer(inst.type, inst.imm < 2 ? -1 : 0);
  case Op::VarargCount: throw CompileError{0, "'__builtin_va_arg_pack_len' is used in a function that was not inlined"};
  case Op::Resume:
    call(RuntimeFunction::UnwindResume, Type::Void, {inst.args[0]}, kNoReturn);
    function_[current_].op = Op::Unreachable;
    return {};
  case Op::MemCopy:
  case Op::MemMove:
  case Op::MemSet: return expand_memory(inst);
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicRmw: return expand_atomic(inst);
  case Op::SIToF:
  case Op::UIToF:
    if (is_vector(inst.type) || is_supported(inst)) return {};
    return integer_to_float(inst.type, inst.args[0], inst.op == Op::SIToF);
  case Op::FToSI:
  case Op::FToUI:
    if (is_vector(inst.type) || is_supported(inst)) return {};
    return float_to_integer(inst.type, inst.args[0], inst.op == Op::FToSI);
  default: break;
  }
  bool is_wide = inst.type == Type::I128;
  function_.for_each_operand(inst, [&](Value value) { is_wide |= type_of(value) == Type::I128; });
  if (is_wide) return expand_wide(inst);
  if (!has_trait(inst.op, kPure) || operand_count(inst.op) == 0) return {};
  if (inst.op == Op::Copy || inst.op == Op::Select || inst.op == Op::Bitcast || inst.op == Op::Splat) return {};
  const Type operand = type_of(inst.args[0]);
  return is_vector(operand) ? expand_vector(inst) : is_float(operand) ? expand_float(inst) : expand_word(inst);
}

Legalizer::Outcome Legalizer::expand_word(const Inst& inst) {
  const Value a = inst.args[0];
  const Type type = type_of(a);
  if (type >= Type::I32) {
    if (is_division_by_constant(function_, inst) && !options_.optimize_size) return divide_by_constant(builder_, inst);
    if (inst.op == Op::Popcount && !is_supported(inst)) return popcount(a);
    return {};
  }
  const bool is_signed = inst.op == Op::SDiv || inst.op == Op::SRem || inst.op == Op::SMulOverflow;
  const auto widen = [&](Value value) { return builder_.resize(Type::I32, value, is_signed); };
  const auto narrow = [&](Value value) { return builder_.resize(type, value, false); };
  switch (inst.op) {
  case Op::SDiv:
  case Op::UDiv:
  case Op::SRem:
  case Op::URem: {
    const Value dividend = widen(a);
    return narrow(redo(inst, Type::I32, dividend, widen(inst.args[1])));
  }
  case Op::Ctz:
  case Op::Popcount: return narrow(redo(inst, Type::I32, widen(a)));
  case Op::Clz: return narrow(binary(Op::Sub, redo(inst, Type::I32, widen(a)), 32 - bits_of(type)));
  case Op::ByteSwap: return type == Type::I8 ? a : binary(Op::RotL, a, 8);
  case Op::SMulOverflow:
  case Op::UMulOverflow: {
    const Value factor = widen(a);
    const Value product = binary(Op::Mul, factor, widen(inst.args[1]));
    return compare(Cond::Ne, product, widen(narrow(product)), inst.type);
  }
  default: return {};
  }
}

// Sums the bits of each pair, each nibble and each byte, and then the bytes with one multiplication.
Value Legalizer::popcount(Value value) {
  constexpr i64 kEachByte = 0x0101010101010101;
  const auto field = [&](u32 shift, i64 mask) {
    return binary(Op::And, binary(Op::LShr, value, shift), kEachByte * mask);
  };
  value = binary(Op::Sub, value, field(1, 0x55));
  const Value low_pairs = field(0, 0x33);
  value = binary(Op::Add, low_pairs, field(2, 0x33));
  value = binary(Op::Add, value, binary(Op::LShr, value, 4));
  return binary(Op::LShr, binary(Op::Mul, field(0, 0x0f), kEachByte), bits_of(type_of(value)) - 8);
}

Legalizer::Outcome Legalizer::expand_memory(const Inst& inst) {
  const auto [to, from, size] = inst.args;
  const bool is_small = size.is_constant() && static_cast<u64>(function_.integer_value(size)) <= kMaxInlineBytes;
  if (inst.op == Op::MemSet) {
    if (is_small && from.is_constant()) return {};
    call(RuntimeFunction::Memset, Type::Void, {to, builder_.resize(Type::I32, from, false), size});
  } else {
    if (is_small && inst.op == Op::MemCopy) return {};
    call(inst.op == Op::MemCopy ? RuntimeFunction::Memcpy : RuntimeFunction::Memmove, Type::Void, {to, from, size});
  }
  return kRemoved;
}

bool Legalizer::needs_exchange_loop(const Inst& inst) const {
  if (inst.op != Op::AtomicRmw && inst.op != Op::AtomicStore) return false;
  return type_of(inst.args[1]) == Type::I128 ||
         (inst.op == Op::AtomicRmw && static_cast<AtomicOp>(inst.imm) > AtomicOp::Sub && !is_supported(inst));
}

// All at once, and each block from its end, so that splitting blocks moves no instruction twice.
void Legalizer::expand_exchange_loops() {
  const FlatVector<BlockId> old_layout = std::move(function_.layout);
  for (const BlockId block : old_layout) {
    const u32 position = function_.layout.size();
    for (InstId id = function_[block].last; id;) {
      const Inst inst = function_[id];
      if (needs_exchange_loop(inst)) {
        start_at(id);
        replace(id, exchange_loop(inst));
      }
      id = inst.previous;
    }
    function_.layout.push_back(block);
    std::reverse(function_.layout.begin() + position, function_.layout.end());
  }
}

Legalizer::Outcome Legalizer::expand_atomic(const Inst& inst) {
  const auto [address, operand, unused] = inst.args;
  const Type type = inst.op == Op::AtomicStore ? type_of(operand) : inst.type;
  if (inst.op != Op::AtomicRmw && type != Type::I128) return {};
  if (inst.op == Op::AtomicLoad) {
    return builder_.emit(Op::AtomicCas, type, address, builder_.zero(type), builder_.zero(type), 0, inst.detail);
  }
  if (needs_exchange_loop(inst)) {
    expand_exchange_loops();
    return {};
  }
  const auto op = static_cast<AtomicOp>(inst.imm);
  if (op != AtomicOp::Sub || is_supported(inst)) return {};
  const Value negated = builder_.unary(Op::Neg, operand);
  function_[current_].args[1] = negated;
  function_[current_].imm = static_cast<i32>(AtomicOp::Add);
  return {};
}

// Adds its two blocks to the layout, the later one first.
Value Legalizer::exchange_loop(const Inst& inst) {
  const AtomicOp op = inst.op == Op::AtomicStore ? AtomicOp::Exchange : static_cast<AtomicOp>(inst.imm);
  const auto [address, operand, unused] = inst.args;
  const Type type = type_of(operand);
  const Value guess = builder_.load(type, address, 0, {.is_volatile = true});
  const BlockId head = function_[current_].block;
  const BlockId tail = function_.split_block(current_);
  const BlockId loop = function_.add_block();
  function_.place(tail);
  function_.place(loop);
  builder_.start_block(head);
  builder_.start_block(loop);
  const Value expected = builder_.phi(type, std::array{head, loop}, std::array{guess, guess});
  constexpr Op kOps[] = {Op::Nop, Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::And};
  Value desired = op == AtomicOp::Exchange ? operand : binary(kOps[static_cast<u8>(op)], expected, operand);
  if (op == AtomicOp::Nand) desired = builder_.unary(Op::Not, desired);
  const Value found = builder_.emit(Op::AtomicCas, type, address, expected, desired, 0, inst.detail);
  function_.list(function_[expected.inst()])[1] = found;
  builder_.branch(compare(Cond::Ne, found, expected), loop, tail, kUnlikely);
  return found;
}

}  // namespace quern::codegen
