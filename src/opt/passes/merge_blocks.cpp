// Merges blocks that do the same and go on to the same places, such as copies of a cleanup or of an error path. Blocks
// are taken from the last to the first, so that equal chains merge whole.
#include <tsl/robin_map.h>

#include "base/hash.h"
#include "opt/debug_values.h"
#include "opt/passes.h"

namespace quern::opt {
namespace {

// Comparing two blocks reads the phis of their successors.
constexpr u32 kMaxPhis = 16;

class Merger {
 public:
  explicit Merger(Body& body)
      : body_(body), function_(body.function), cfg_(body.cfg()), dominators_(body.dominators()), loops_(body.loops()) {
    merged_into_.resize(function_.blocks.size());
    ranks_.resize(function_.insts.size());
  }

  void run() {
    tsl::robin_map<u64, BlockId> first_with_hash(cfg_.order().size() * 2);
    bool any = false;
    for (u32 position = cfg_.order().size(); position-- > 1;) {
      const BlockId block = cfg_.order()[position];
      if (!describe(block, words_)) continue;
      u64 hash = 0;
      for (const u32 word : words_) hash = hash_combine(hash, word);
      const BlockId twin = first_with_hash.try_emplace(std::rotl(hash, 32), block).first->second;
      if (twin == block || dominators_.dominates(block, twin) || dominators_.dominates(twin, block)) continue;
      if (!describe(twin, twin_words_) || !std::ranges::equal(words_, twin_words_)) continue;
      merged_into_[block.index] = twin;
      keep_shared_bindings(function_, block, twin);
      function_[twin].is_cold &= function_[block].is_cold;
      any = true;
    }
    if (!any) return;
    for (const BlockId block : cfg_.order()) {
      for (BlockId& successor : function_.successors(block)) successor = survivor(successor);
    }
    body_.edges_changed();
  }

 private:
  BlockId survivor(BlockId block) const { return merged_into_[block.index] ? merged_into_[block.index] : block; }

  // Writes out all that matters about the block, with its own values numbered from its start. False if it must stay.
  bool describe(BlockId block, Table<u32>& words) {
    const Op first = body_[function_[block].first].op;
    if (first == Op::Phi || (body_.is_pinned(block) && first != Op::LandingPad)) return false;
    words.assign(1, loops_.loop_of(block).index);
    const auto add_value = [&](Value value) {
      const bool is_own = value.is_inst() && body_[value.inst()].block == block;
      words.append(std::array<u32, 2>{is_own, is_own ? ranks_[value.index()] : value.bits()});
    };
    u32 rank = 0;
    for (const InstId id : function_.insts_of(block)) {
      const Inst& inst = body_[id];
      if (inst.op == Op::Asm || inst.op == Op::Switch || inst.op == Op::IndirectJump || inst.op == Op::Invoke)
        return false;
      ranks_[id.index] = rank++;
      words.push_back(static_cast<u8>(inst.op) | static_cast<u8>(inst.type) << 8 | inst.flags << 16 |
                      inst.detail << 24);
      if (inst.op == Op::LandingPad) {
        const Pad& pad = function_.pads[inst.imm];
        if (pad.has_filter) return false;
        words.push_back(pad.catches.size() * 2 + pad.is_cleanup);
        for (const GlobalId type : pad.catches) words.push_back(type.index);
      } else {
        words.push_back(inst.imm);
      }
      if (has_trait(inst.op, kHasList)) words.push_back(inst.list_size());
      if (inst.op == Op::Load || inst.op == Op::Store) words.push_back(inst.alias_class());
      function_.for_each_operand(inst, add_value);
    }
    u32 phi_count = 0;
    for (const BlockId next : function_.successors(block)) {
      words.push_back(survivor(next).index);
      for (const InstId phi : body_.phis_of(next)) {
        if (++phi_count > kMaxPhis) return false;
        add_value(function_.list(body_[phi])[body_.predecessor_index(next, block)]);
      }
    }
    return true;
  }

  Body& body_;
  Function& function_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  const Loops& loops_;
  Table<BlockId> merged_into_;
  Table<u32> ranks_;
  Table<u32> words_;
  Table<u32> twin_words_;
};

}  // namespace

void merge_blocks(Body& body) {
  if (body.function.layout.size() > 3) Merger(body).run();
}

}  // namespace quern::opt
