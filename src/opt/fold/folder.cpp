// The table of numbered values, and the dispatch to the rules.
#include "opt/fold/folder.h"
#include "opt/analysis/cost.h"

namespace quern::opt {
namespace {

// Rules that build on rules stop here, so that a long chain cannot exhaust the stack.
constexpr u32 kMaxDepth = 16;

// Flags are part of a value's identity: one that may not wrap cannot stand in for one that may.
u64 hash_of(const Function& function, const Inst& inst) {
  constexpr u64 kMultiplier = 0x9e3779b97f4a7c15;
  u64 hash =
      static_cast<u64>(inst.op) | static_cast<u64>(inst.type) << 8 | u64{inst.detail} << 16 | u64{inst.flags} << 24;
  hash = (hash | u64{inst.op == Op::Phi ? inst.block.index : static_cast<u32>(inst.imm)} << 32) * kMultiplier;
  if (has_trait(inst.op, kCommutative)) {
    const auto [low, high] = std::minmax({inst.args[0].bits(), inst.args[1].bits()});
    hash = (hash ^ (u64{high} << 32 | low)) * kMultiplier;
    return (hash ^ hash >> 32) * kMultiplier >> 32;
  }
  function.for_each_operand(inst, [&](Value operand) { hash = (std::rotl(hash, 29) ^ operand.bits()) * kMultiplier; });
  return hash >> 32;
}

bool can_commute(const Inst& inst) { return has_trait(inst.op, kCommutative) && !inst.has(kInBounds); }

bool are_equal(const Function& function, const Inst& a, const Inst& b) {
  if (a.op != b.op || a.type != b.type || a.detail != b.detail || a.flags != b.flags) return false;
  if (a.op == Op::Phi ? a.block != b.block : a.imm != b.imm) return false;
  if (can_commute(a) && a.args[0] == b.args[1] && a.args[1] == b.args[0]) return true;
  return std::equal(a.args, a.args + operand_count(a.op), b.args) &&
         (!has_trait(a.op, kHasList) || std::ranges::equal(function.list(a), function.list(b)));
}

}  // namespace

Folder::Folder(Body& body) : body_(body), dominators_(body.dominators()), conditions_(body), uses_(body.count_uses()) {
  table_.resize(std::bit_ceil(body.function.insts.size() + 16));
}

void Folder::enter(BlockId block) {
  block_ = block;
  conditions_.enter(block);
}

void Folder::begin(InstId id) {
  current_ = id;
  // IsConstant must give one answer on all paths, and assembly may want a register.
  const bool refines = body_[id].op != Op::Phi && body_[id].op != Op::Result && body_[id].op != Op::IsConstant &&
                       body_[id].op != Op::Asm;
  body_.function.for_each_operand(body_[id], [&](Value& operand) {
    operand = body_.resolve(operand);
    if (refines) operand = conditions_.refine(operand);
  });
}

void Folder::count_operands(const Inst& inst, i32 change) {
  body_.function.for_each_operand(inst, [&](Value operand) {
    if (operand.is_inst() && operand.index() < uses_.size()) uses_[operand.index()] += change;
  });
}

void Folder::replace(Value value) {
  uses_.resize(body_.function.insts.size());
  if (value.is_inst()) uses_[value.index()] += uses_[current_.index];
  body_.function.for_each_operand(std::as_const(body_[current_]), [&](Value operand) {
    if (!operand.is_inst() || uses_[operand.index()] == 0) return;
    if (--uses_[operand.index()] == 0 && has_trait(body_.op_of(operand), kPure))
      count_operands(definition(operand), -1);
  });
  body_.replace(current_, value);
}

InstId& Folder::find_slot(const Inst& inst) {
  const u32 mask = table_.size() - 1;
  for (u32 index = hash_of(body_.function, inst) & mask;; index = (index + 1) & mask) {
    InstId& slot = table_[index];
    if (!slot || are_equal(body_.function, body_[slot], inst)) return slot;
  }
}

// In this order of blocks, an entry that does not dominate the current block will never dominate one again.
void Folder::remember(InstId& slot, InstId id) {
  if (std::exchange(slot, id) || ++table_load_ * 3 < table_.size() * 2) return;
  const Table<InstId> entries = table_;
  table_.assign(entries.size() * 2, {});
  for (const InstId entry : entries) {
    if (entry) find_slot(body_[entry]) = entry;
  }
}

void Folder::number() {
  if (follows_rounding_mode(body_, body_[current_])) return;
  InstId& slot = find_slot(body_[current_]);
  if (is_available(slot)) return replace(slot);
  remember(slot, current_);
}

Value Folder::make(Inst inst) {
  if (const Value simpler = simplify(inst)) return simpler;
  InstId& slot = find_slot(inst);
  if (is_available(slot) && !follows_rounding_mode(body_, inst)) return slot;
  const InstId id = emit(inst);
  count_operands(inst, 1);
  remember(slot, id);
  return id;
}

void Folder::fold_pure() {
  Inst inst = body_[current_];
  if (const Value simpler = simplify(inst)) return replace(simpler);
  Inst& stored = body_[current_];
  std::ranges::copy(inst.args, stored.args);
  stored.detail = inst.detail;
  stored.flags = inst.flags;
  number();
}

Value Folder::simplify(Inst& inst) {
  using enum Op;
  if (operand_count(inst.op) == 0) return {};
  Value& a = inst.args[0];
  Value& b = inst.args[1];
  if (a.is_constant()) {
    if (const Value value = evaluate(body_, inst)) return value;
    if (has_trait(inst.op, kCommutative) || is_compare(inst.op)) {
      std::swap(a, b);
      inst.flags &= ~kInBounds;
      if (is_compare(inst.op)) inst.detail = static_cast<u8>(swapped(inst.cond()));
    }
  }
  if (depth_ == kMaxDepth) return {};
  const ScopedValue deeper(depth_, depth_ + 1);

  switch (inst.op) {
  case Copy: return a;
  case Select: return fold_select(inst);
  case IsConstant:
    return body_.is_final
               ? integer(inst.type, read_string(body_, a) && a.is_global() && body_.module[a.global()].string_char_size)
               : Value();
  case ObjectSize: return fold_object_size(inst);
  case Bitcast:
  case Splat:
  case ExtractLane:
  case InsertLane:
  case Shuffle: return fold_vector(inst);
  case FConvert:
  case SIToF:
  case UIToF: return is_vector(inst.type) ? Value() : fold_real_conversion(inst);
  case Trunc: return fold_truncation(inst);
  case ZExt:
  case SExt: return fold_extension(inst);
  default: break;
  }
  if (inst.op == FCmp && is_word(inst.type)) return fold_real_compare(inst);
  if (is_float(inst.type)) return fold_real(inst);
  if (!is_word(inst.type) || !is_word(type_of(a))) return {};
  switch (inst.op) {
  case Add: return fold_add(inst);
  case Sub: return fold_sub(inst);
  case Mul: return fold_mul(inst);
  case And: return fold_and(inst);
  case Or: return fold_or(inst);
  case Xor: return fold_xor(inst);
  case Shl:
  case LShr:
  case AShr:
  case RotL:
  case RotR: return fold_shift(inst);
  case SDiv:
  case UDiv:
  case SRem:
  case URem: return fold_division(inst);
  case Neg:
  case Not:
  case ByteSwap: return fold_unary(inst);
  case ICmp: return fold_compare(inst);
  default: return inst.op >= SAddOverflow && inst.op <= UMulOverflow ? fold_overflow(inst) : Value();
  }
}

std::optional<u32> Folder::count_of(const Inst& inst, Op op) const {
  const std::optional<i64> count = constant_of(inst, op);
  return count && static_cast<u64>(*count) < bits_of(inst.type) ? std::optional<u32>(*count) : std::nullopt;
}

void Folder::fold_address() {
  const Inst add = definition(body_[current_].args[0]);
  const std::optional<i64> offset = constant_of(add, Op::Add);
  Inst& inst = body_[current_];
  if (!offset || !fits_i32(*offset) || !fits_i32(*offset + inst.imm)) return;
  count_operands(inst, -1);
  inst.args[0] = add.args[0];
  inst.imm += static_cast<i32>(*offset);
  count_operands(inst, 1);
}

void Folder::fold_branch() {
  const Inst inst = body_[current_];
  Value subject = inst.args[0];
  if (inst.op == Op::Switch) {
    const Conditions::Bounds bounds = conditions_.bounds(subject);
    if (bounds.low == bounds.high) subject = integer(type_of(subject), bounds.low);
  } else {
    const Test test = simplify_test(subject);
    subject = test.value;
    if (test.inverted) {
      std::swap(body_.function.successors(block_)[0], body_.function.successors(block_)[1]);
      if (inst.has(kLikely | kUnlikely)) body_[current_].flags ^= kLikely | kUnlikely;
    }
  }
  body_[current_].args[0] = subject;
  if (subject.is_constant()) body_.jump(block_, successor_for(body_.function, block_, *constant(subject)));
}

}  // namespace quern::opt
