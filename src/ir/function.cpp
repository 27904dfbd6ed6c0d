#include "ir/function.h"

#include "base/integer.h"

namespace quern::ir {
namespace {

constexpr u32 kFirstConstantTableSize = 16;

// The entry that holds `wanted`, or the empty one where it belongs.
u32& find_entry(std::span<u32> table, std::span<const Constant> constants, const Constant& wanted) {
  constexpr u64 kMultiplier = 0x9e3779b97f4a7c15;
  u64 hash = wanted.low ^ (wanted.high + static_cast<u8>(wanted.type)) * kMultiplier;
  hash = (hash ^ hash >> 32) * kMultiplier >> 32;
  for (;; ++hash) {
    u32& entry = table[hash & (table.size() - 1)];
    if (entry == 0 || constants[entry - 1] == wanted) return entry;
  }
}

}  // namespace

void Function::clear() {
  global = personality = {};
  signature = {};
  target_features = 0;
  insts.clear();
  blocks.clear();
  layout.clear();
  slots.clear();
  constants.clear();
  value_pool.clear();
  block_pool.clear();
  case_pool.clear();
  pads.clear();
  asms.clear();
  locations.clear();
  bindings.clear();
  inlined_call_count = 0;
  constant_table_.clear();
}

Value Function::constant(Type type, u128 bits) {
  if (is_word(type)) {
    const i64 value = sign_extend(type, static_cast<i64>(bits));
    if (Value::fits_small(value)) return Value::small(type, static_cast<i32>(value));
    bits = static_cast<u64>(value);
  } else {
    bits &= low_mask(type == Type::F80 ? 80 : bits_of(type));
  }
  if (constants.size() * 2 >= constant_table_.size()) {
    constant_table_.assign(std::max(kFirstConstantTableSize, std::bit_ceil(constants.size() * 4)), 0);
    for (u32 index = 0; index < constants.size(); ++index) {
      find_entry(constant_table_, constants, constants[index]) = index + 1;
    }
  }
  const Constant wanted{static_cast<u64>(bits), high_half(bits), type};
  u32& entry = find_entry(constant_table_, constants, wanted);
  if (entry == 0) {
    constants.push_back(wanted);
    entry = constants.size();
  }
  return {Value::Kind::Constant, entry - 1};
}

void Function::set_phi_inputs(Inst& phi, std::span<const BlockId> from, std::span<const Value> values) {
  QUERN_ASSERT(from.size() == values.size());
  set_list(phi, values);
  phi.imm = static_cast<i32>(block_pool.size());
  block_pool.append(from);
}

void Function::add_phi_input(Inst& phi, BlockId from, Value value) {
  SmallVector<BlockId> sources(phi_blocks(phi));
  SmallVector<Value> values(list(phi));
  sources.push_back(from);
  values.push_back(value);
  set_phi_inputs(phi, sources, values);
}

Value Function::phi_input(const Inst& phi, BlockId from) const {
  const std::span<const BlockId> sources = phi_blocks(phi);
  const auto found = std::find(sources.begin(), sources.end(), from);
  return found == sources.end() ? Value() : list(phi)[found - sources.begin()];
}

void Function::rename_predecessor(BlockId id, BlockId from, BlockId to) {
  for (const InstId phi : insts_of(id)) {
    if ((*this)[phi].op != Op::Phi) break;
    const std::span<BlockId> sources = phi_blocks((*this)[phi]);
    std::replace(sources.begin(), sources.end(), from, to);
  }
}

BlockId Function::split_block(InstId first) {
  const BlockId head_id = (*this)[first].block;
  const BlockId tail_id = add_block();
  Block& head = (*this)[head_id];
  Block& tail = (*this)[tail_id];
  tail.first = first;
  tail.last = std::exchange(head.last, std::exchange((*this)[first].previous, {}));
  (head.last ? (*this)[head.last].next : head.first) = {};
  tail.successor_start = head.successor_start;
  tail.successor_count = std::exchange(head.successor_count, 0);
  tail.is_cold = head.is_cold;
  for (const InstId id : insts_of(tail_id)) (*this)[id].block = tail_id;
  for (const BlockId successor : successors(tail_id)) rename_predecessor(successor, head_id, tail_id);
  return tail_id;
}

void Function::link(InstId id, BlockId block, InstId before) {
  Block& owner = (*this)[block];
  Inst& inst = (*this)[id];
  inst.block = block;
  inst.next = before;
  inst.previous = std::exchange(before ? (*this)[before].previous : owner.last, id);
  (inst.previous ? (*this)[inst.previous].next : owner.first) = id;
}

void Function::unlink(InstId id) {
  Inst& inst = (*this)[id];
  Block& owner = (*this)[std::exchange(inst.block, {})];
  (inst.previous ? (*this)[inst.previous].next : owner.first) = inst.next;
  (inst.next ? (*this)[inst.next].previous : owner.last) = inst.previous;
}

LocationIndex Function::add_location(const Location& location) {
  if (locations.empty()) locations.push_back({});
  locations.push_back(location);
  return locations.size() - 1;
}

}  // namespace quern::ir
