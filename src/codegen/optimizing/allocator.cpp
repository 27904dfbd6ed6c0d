// The choice of a register for each bundle, and the splitting of those that get none.
#include "codegen/optimizing/allocator.h"

namespace quern::codegen::optimizing {
namespace {

// In segments compared, for each instruction of the function.
constexpr u64 kEvictionWorkPerInst = 100;
// In the blocks that caches through loops span, for each instruction. A huge loop has candidates by the thousand.
constexpr u64 kLoopCacheWorkPerInst = 32;
constexpr float kEvictionMargin = 1.25f;
constexpr u32 kMaxSharedHomes = 32;
// Once those are taken, what lives for longer is unlikely to fit into one, and slow to try.
constexpr Position kLongestSharingLife = 1 << 14;
// Of the save and the restore, where a run of the entry block is 1.
constexpr float kCalleeSavedCost = 0.6f;
// A save or a restore also takes room, however seldom it runs.
constexpr float kCostPerCall = 0.02f;
constexpr float kMoveCost = 0.5f;

// Calls visit(word, mask) until that returns true, and returns whether it did.
template <class Visit>
bool any_word(std::span<const Segment> segments, const Visit& visit) {
  for (const auto [start, end] : segments) {
    const u32 last = (end - 1) / 64;
    u64 mask = ~u64{0} << start % 64;
    for (u32 word = start / 64; word <= last; ++word, mask = ~u64{0}) {
      if (visit(word, word == last ? mask & ~u64{0} >> (63 - (end - 1) % 64) : mask)) return true;
    }
  }
  return false;
}

}  // namespace

bool Allocator::overlaps(u32 row, std::span<const Segment> segments) const {
  const u64* words = rows_.data() + std::size_t{row} * row_size_;
  return any_word(segments, [words](u32 word, u64 mask) { return (words[word] & mask) != 0; });
}

void Allocator::occupy(u32 row, std::span<const Segment> segments) {
  u64* words = rows_.data() + std::size_t{row} * row_size_;
  any_word(segments, [words](u32 word, u64 mask) {
    words[word] |= mask;
    return false;
  });
}

void Allocator::vacate(u32 row, std::span<const Segment> segments) {
  u64* words = rows_.data() + std::size_t{row} * row_size_;
  any_word(segments, [words](u32 word, u64 mask) {
    words[word] &= ~mask;
    return false;
  });
}

void Allocator::run(RegSet frame_regs, RegSet withheld, Position frame_start) {
  function_ = emitter_.function;
  frame_regs_ = frame_regs;
  available_ = (machine_.general | machine_.vector) & ~(frame_regs | withheld | machine_.scratch_regs());
  used_ = 0;
  arena_.reset();
  home_sizes_.clear();
  row_size_ = liveness_.end() / 64 + 1;
  rows_.assign(std::size_t{home_row(0)} * row_size_, 0);
  weigh_positions();
  make_bundles();
  const auto block_out = [&](RegSet regs, Segment segment) {
    for (regs &= available_; regs != 0; regs &= regs - 1) occupy(row_of(first_reg(regs)), {&segment, 1});
  };
  for (const Clobber& clobber : clobbers_) block_out(clobber.regs, {clobber.position, clobber.position + 1});
  if (frame_start != 0) block_out(machine_.callee_saved, {0, frame_start});

  queue_.clear();
  preserved_.clear();
  eviction_budget_ = kEvictionWorkPerInst * function_->insts.size();
  loop_cache_budget_ = kLoopCacheWorkPerInst * function_->insts.size();
  for (u32 index = 0; index < bundles_.size(); ++index) {
    if (bundles_[index].first) enqueue(index);
  }
  assign_all();
  add_constant_caches();
  assign_all();
  index_results();
}

void Allocator::assign_all() {
  while (!queue_.empty()) {
    std::pop_heap(queue_.begin(), queue_.end());
    assign(queue_.pop_back().bundle);
  }
}

void Allocator::weigh_positions() {
  calls_before_.assign(1, 0);
  time_before_.assign(1, 0);
  call_weight_before_.assign(1, 0);
  for (const BlockId block : function_->layout) {
    if (!cfg_.is_reachable(block)) continue;
    const double frequency = liveness_.frequency(block);
    const auto add = [&](bool is_call) {
      calls_before_.push_back(calls_before_.back() + is_call);
      time_before_.push_back(time_before_.back() + frequency);
      if (is_call) call_weight_before_.push_back(call_weight_before_.back() + frequency + kCostPerCall);
    };
    add(false);
    for (const InstId id : function_->insts_of(block)) {
      if (selection_[id].form != Form::Skipped) add(is_returning_call(emitter_, (*function_)[id]));
    }
  }
  calls_before_.push_back(calls_before_.back());
}

// The priority is the benefit for each instruction that runs while the register is held.
void Allocator::enqueue(u32 bundle) {
  double time = 0;
  for (const auto [start, end] : bundles_[bundle].segments)
    time += time_before_[(end - 1) / kInstStep + 1] - time_before_[start / kInstStep];
  queue_.push_back({static_cast<float>(bundles_[bundle].benefit / std::max(time, 1e-9)), bundle});
  std::push_heap(queue_.begin(), queue_.end());
}

void Allocator::assign(u32 index) {
  Bundle& bundle = bundles_[index];
  const Type type = function_->type_of(bundle.value());
  float call_weight = 0;
  for (const Segment segment : bundle.segments) {
    const Segment calls = calls_within(segment);
    call_weight += static_cast<float>(call_weight_before_[calls.end] - call_weight_before_[calls.start]);
  }
  const float save_cost = bundle.is_cache ? 0 : std::min(call_weight, bundle.definition_weight);

  std::array<float, Register::kCount> gains;
  std::fill_n(gains.begin(), home_row(0), 0.0f);
  for (InstId member = bundle.first; member; member = bundle.is_cache ? InstId() : next_members_[member.index]) {
    for (const Hint& hint : hints_[member.index]) {
      const Register reg = hint.other ? bundle_of(hint.other).reg : hint.reg;
      if (reg.exists()) gains[row_of(reg)] += hint.weight * kMoveCost;
      // The other will want its own fixed register, if it is still to be placed.
      if (reg.exists() || !hint.other || hints_[hint.other.index].size() > 8) continue;
      for (const Hint& onward : hints_[hint.other.index]) {
        if (!onward.other) gains[row_of(onward.reg)] += std::min(hint.weight, onward.weight) * kMoveCost / 2;
      }
    }
  }
  float best_cost = 0;
  const RegSet allowed = available_ & (size_of(type) > 8 ? machine_.wide_vector : ~RegSet{0});
  const auto consider = [&](Register reg) {
    const bool is_callee_saved = bit(reg) & machine_.callee_saved;
    const float cost = !is_callee_saved ? call_weight + save_cost : used_ & bit(reg) ? 0 : kCalleeSavedCost;
    // A register that is saved once may go on to serve others.
    if (!(allowed & bit(reg)) || cost > bundle.benefit * (is_callee_saved && !bundle.is_cache ? 4 : 1)) return;
    const float net_cost = cost - gains[row_of(reg)];
    if ((bundle.reg.exists() && net_cost >= best_cost) || overlaps(row_of(reg), bundle.segments)) return;
    bundle.reg = reg;
    best_cost = net_cost;
  };
  if (type != Type::F80) {
    for (const Register reg : is_word(type) ? machine_.general_order : machine_.vector_order) consider(reg);
  }

  bundle.eviction_cost = call_weight == 0 ? bundle.benefit : std::min(bundle.benefit, call_weight + save_cost);
  const auto is_preserved = [&] { return bundle.reg.exists() && (bit(bundle.reg) & machine_.callee_saved); };
  if (is_word(type) && call_weight > 0 && !is_preserved() && bundle.may_evict && !bundle.is_cache) {
    evict_for(bundle, !bundle.reg.exists() ? bundle.benefit : bundle.eviction_cost);
  }
  if (is_word(type) && is_preserved()) preserved_.push_back(index);

  if (bundle.reg.exists()) {
    occupy(row_of(bundle.reg), bundle.segments);
    used_ |= bit(bundle.reg);
    if (bundle.is_cache || call_weight == 0 || is_preserved()) return;
    bundle.stores_definitions = bundle.definition_weight <= call_weight;
    return give_home(bundle);
  }
  const Bundle failed = bundle;
  if (!failed.is_cache) {
    bundle.stores_definitions = true;
    give_home(bundle);
    for (InstId member = failed.first; member && type != Type::F80; member = next_members_[member.index])
      add_caches(member);
  } else if (failed.loop && failed.first) {
    SmallVector<Use, 32> inside;
    for (const Use& use : liveness_.uses(failed.first)) {
      if (loops_.loop_of(use.block) == failed.loop) inside.push_back(use);
    }
    add_local_caches(failed.first, inside, false);
  }
}

// Short bundles come first, and one rare path on which they fill the callee-saved registers would otherwise keep an
// interpreter's program counter in the frame on all paths.
void Allocator::evict_for(Bundle& bundle, float gain) {
  if (gain < 1 || eviction_budget_ < preserved_.size()) return;
  SmallVector<u32, 64> conflicts;
  std::array<float, Register::kFirstVector> losses = {};
  // No bundle is given the stack pointer, so its row is free for working in.
  const u32 working_row = row_of(machine_.stack_pointer);
  occupy(working_row, bundle.segments);
  for (const u32 index : preserved_) {
    const Bundle& other = bundles_[index];
    eviction_budget_ -= std::min<u64>(eviction_budget_, other.segments.size());
    if (!overlaps(working_row, other.segments)) continue;
    conflicts.push_back(index);
    losses[row_of(other.reg)] += other.eviction_cost;
  }
  vacate(working_row, bundle.segments);
  if (conflicts.empty()) return;
  const auto loss_at = [&](u32 index) { return losses[row_of(bundles_[index].reg)]; };
  const Register reg = bundles_[std::ranges::min(conflicts, {}, loss_at)].reg;
  if (losses[row_of(reg)] * kEvictionMargin >= gain) return;
  conflicts.truncate(
      std::remove_if(conflicts.begin(), conflicts.end(), [&](u32 index) { return bundles_[index].reg != reg; }) -
      conflicts.begin());

  for (const u32 index : conflicts) vacate(row_of(reg), bundles_[index].segments);
  // What is left in the way is a clobber.
  if (overlaps(row_of(reg), bundle.segments)) {
    for (const u32 index : conflicts) occupy(row_of(reg), bundles_[index].segments);
    return;
  }
  for (const u32 index : conflicts) {
    bundles_[index].reg = Register();
    bundles_[index].may_evict = false;
    enqueue(index);
  }
  const auto is_evicted = [&](u32 index) { return !bundles_[index].reg.exists(); };
  preserved_.truncate(std::remove_if(preserved_.begin(), preserved_.end(), is_evicted) - preserved_.begin());
  bundle.reg = reg;
}

void Allocator::give_home(Bundle& bundle) {
  const u8 size = std::max(size_of((*function_)[bundle.first].type), 8u);
  const u32 shared_count = std::min(home_sizes_.size(), kMaxSharedHomes);
  const bool may_share = shared_count < kMaxSharedHomes || bundle.segments.empty() ||
                         bundle.segments.back().end - bundle.segments.front().start <= kLongestSharingLife;
  u32 home = may_share ? 0 : shared_count;
  while (home < shared_count && (home_sizes_[home] != size || overlaps(home_row(home), bundle.segments))) ++home;
  if (home == shared_count) {
    home = home_sizes_.size();
    home_sizes_.push_back(size);
    if (home < kMaxSharedHomes) rows_.resize(rows_.size() + row_size_);
  }
  if (home < kMaxSharedHomes) occupy(home_row(home), bundle.segments);
  bundle.home = home;
}

// The cache is filled on the edges into the header, so those must be able to hold code.
bool Allocator::can_cache_through(ir::LoopId loop) const {
  if (!loops_[loop].is_innermost) return false;
  const Op entry = function_->terminator(cfg_.predecessors(loops_[loop].header)[0]).op;
  return entry != Op::Invoke && !(*function_)[loops_[loop].header].label;
}

// False once the function's budget for such caches is spent.
bool Allocator::spend_on_cache_through(ir::LoopId loop) {
  const u64 work = loops_.blocks(loop).size();
  if (work > loop_cache_budget_) return false;
  loop_cache_budget_ -= work;
  return true;
}

std::span<const Segment> Allocator::segments_of(ir::LoopId loop) {
  SmallVector<Segment, 32> segments;
  for (const BlockId block : loops_.blocks(loop)) segments.push_back(liveness_.extent(block));
  std::ranges::sort(segments, {}, &Segment::start);
  return arena_.copy(segments);
}

void Allocator::add_caches(InstId value) {
  struct LoopUse {
    ir::LoopId loop;
    float weight;
  };
  SmallVector<Use, 32> others;
  SmallVector<LoopUse, 32> in_loops;
  for (const Use& use : liveness_.uses(value)) {
    const ir::LoopId loop = loops_.loop_of(use.block);
    if (loop && can_cache_through(loop) && !loops_.contains(loop, liveness_.definition(value).block)) {
      in_loops.push_back({loop, use.is_copy ? 0 : liveness_.frequency(use.block)});
    } else {
      others.push_back(use);
    }
  }
  std::ranges::stable_sort(in_loops, {}, &LoopUse::loop);
  for (u32 next = 0; next < in_loops.size();) {
    const ir::LoopId loop = in_loops[next].loop;
    float benefit = -entry_frequency(loop);
    for (; next < in_loops.size() && in_loops[next].loop == loop; ++next) benefit += in_loops[next].weight;
    if (benefit > 0 && spend_on_cache_through(loop)) add_cache(value, segments_of(loop), benefit, loop);
  }
  add_local_caches(value, others, !liveness_.definition(value).is_copy);
}

// One for each run of two or more mentions within a block and between calls.
void Allocator::add_local_caches(InstId value, std::span<const Use> uses, bool may_start_at_definition) {
  Use first = liveness_.definition(value);
  Position end = first.position + 1;
  u32 count = may_start_at_definition;
  const auto close = [&] {
    const Segment segment{first.position, end};
    if (count > 1)
      add_cache(value, {&segment, 1}, static_cast<float>(count - 1) * liveness_.frequency(first.block), {});
  };
  for (const Use& use : uses) {
    if (use.position + 1 == liveness_.extent(use.block).end || (count > 0 && use.position + 1 == end)) continue;
    const Segment calls = calls_within({first.position, use.position + 1});
    if (count == 0 || use.block != first.block || calls.start != calls.end) {
      close();
      first = {use.position / kInstStep * kInstStep, use.block, false};
      count = 0;
    }
    end = use.position + 1;
    ++count;
  }
  close();
}

void Allocator::add_cache(InstId value, std::span<const Segment> segments, float benefit, ir::LoopId loop) {
  bundles_.push_back({.segments = arena_.copy(segments),
                      .first = value,
                      .home = bundle_of(value).home,
                      .stores_definitions = true,
                      .is_cache = true,
                      .loop = loop,
                      .benefit = benefit});
  enqueue(bundles_.size() - 1);
}

void Allocator::index_results() {
  const auto for_each_placed = [&](const auto& visit) {
    for (u32 index = 0; index < bundles_.size(); ++index) {
      if (bundles_[index].reg.exists() && (bundles_[index].is_cache || bundles_[index].home != Bundle::kNoHome))
        visit(index, bundles_[index]);
    }
  };
  held_across_.build(call_weight_before_.size(), [&](auto add) {
    for_each_placed([&](u32 index, const Bundle& bundle) {
      if (bit(bundle.reg) & machine_.callee_saved) return;
      for (const Segment segment : bundle.segments) {
        for (Segment calls = calls_within(segment); calls.start < calls.end; ++calls.start) add(calls.start, index);
      }
    });
  });
  loop_caches_.build(loops_.count(), [&](auto add) {
    for_each_placed([&](u32 index, const Bundle& bundle) {
      if (bundle.loop) add(bundle.loop.index, index);
    });
  });
  local_caches_.build(liveness_.end() / kInstStep, [&](auto add) {
    for_each_placed([&](u32 index, const Bundle& bundle) {
      if (bundle.is_cache && !bundle.loop) add(bundle.segments[0].start / kInstStep, index);
    });
  });
}

}  // namespace quern::codegen::optimizing
