// Register allocation by priority.
//
// Values that a phi or a two-address instruction connects are coalesced into bundles, within one loop. Bundles take
// registers in order of how often they are used while they are live. A caller-saved register may be held across calls,
// by saving and restoring it at each, where that is the cheapest choice. A bundle that gets none lives in the frame,
// and is split: its values may still be cached in a register through an inner loop, or between nearby uses.
//
// A long bundle that crosses calls may evict short ones from a callee-saved register, if they lose less than it gains.
// Constants and addresses are made again at each use, or cached in the registers that are left over.
#pragma once

#include "codegen/optimizing/liveness.h"

namespace quern::codegen::optimizing {

struct Bundle {
  static constexpr u32 kNoHome = ~u32{0};

  std::span<const Segment> segments;
  InstId first = {};    // of its values
  Value constant = {};  // in their place, for a cache
  u32 home = kNoHome;   // an index into Allocator::homes
  Register reg = {};
  bool stores_definitions = false;  // the home is written whenever the value is, so no call needs to save it

  // A cache of a constant, or of the one value `first`, whose own bundle has no register.
  bool is_cache = false;
  ir::LoopId loop = {};  // the one that it lasts through, if any

  float benefit = 0;  // of having a register
  float definition_weight = 0;
  float eviction_cost = 0;  // of losing a callee-saved register
  bool may_evict = true;
  InstId last = {};

  // The first of what it holds.
  Value value() const { return first ? Value(first) : constant; }
};

class Allocator {
 public:
  Allocator(const Emitter& emitter, const ir::Cfg& cfg, const ir::Loops& loops, const Selection& selection,
            const Liveness& liveness)
      : emitter_(emitter),
        machine_(emitter.machine),
        cfg_(cfg),
        loops_(loops),
        selection_(selection),
        liveness_(liveness) {}

  // `frame_regs` are those that Frame::begin returned, and `withheld` are not to be used either. Callee-saved
  // registers are not used in front of `frame_start`.
  void run(RegSet frame_regs, RegSet withheld, Position frame_start);

  const Bundle& bundle(u32 index) const { return bundles_[index]; }
  const Bundle& bundle_of(InstId value) const { return bundles_[bundle_indices_[value.index]]; }
  // Indices of bundles.
  std::span<const u32> held_across(Position call) const { return held_across_[call_index(call)]; }
  std::span<const u32> caches_of(ir::LoopId loop) const { return loop_caches_[loop.index]; }
  std::span<const u32> caches_starting_at(Position inst) const { return local_caches_[inst / kInstStep]; }

  std::span<const u8> home_sizes() const { return home_sizes_; }
  RegSet used_registers() const { return used_; }
  bool is_free(Register reg, Segment segment) const { return !overlaps(row_of(reg), {&segment, 1}); }

 private:
  struct Hint {
    InstId other;  // none for `reg`
    Register reg;
    float weight;
  };
  struct FiledHint {
    InstId value;
    Hint hint;
  };
  struct Clobber {
    Position position;
    RegSet regs;
  };
  struct Queued {
    float priority;
    u32 bundle;

    bool operator<(const Queued& other) const {
      return priority != other.priority ? priority < other.priority : bundle > other.bundle;
    }
  };

  struct ConstantUse {
    Value value;
    Position position;
    u32 cost;
    float frequency;
  };

  // coalescing.cpp
  void make_bundles();
  void find_constraints(InstId id);
  void hint_arguments(const Inst& inst, std::span<const ir::AbiValue> places, std::span<const Register> integers,
                      float weight);
  void tie_result(InstId id, const Constraints& constraints, float weight);
  void hint(Value value, Register reg, float weight);
  void connect(InstId value, Value other, float weight, bool may_merge);
  bool is_short(InstId value) const;
  bool merge(InstId a, InstId b);

  // allocator.cpp
  void weigh_positions();
  void enqueue(u32 bundle);
  void assign(u32 index);
  void evict_for(Bundle& bundle, float gain);
  void give_home(Bundle& bundle);
  void add_caches(InstId value);
  void add_local_caches(InstId value, std::span<const Use> uses, bool may_start_at_definition);
  void add_cache(InstId value, std::span<const Segment> segments, float benefit, ir::LoopId loop);
  bool can_cache_through(ir::LoopId loop) const;
  bool spend_on_cache_through(ir::LoopId loop);
  std::span<const Segment> segments_of(ir::LoopId loop);
  float entry_frequency(ir::LoopId loop) const { return liveness_.frequency(loops_[loop].header) / kLoopTrips; }
  void assign_all();
  void index_results();

  // constants.cpp
  void add_constant_caches();
  void find_constant_uses(BlockId block, FlatVector<ConstantUse>& uses) const;
  template <class Visit>
  static void for_each_constant(std::span<ConstantUse> uses, const Visit& visit);
  void cache_constants_in(ir::LoopId loop);
  void cache_constants_in(BlockId block);
  void add_constant_cache(Value constant, std::span<const Segment> segments, float benefit, ir::LoopId loop);

  u32 call_index(Position position) const { return calls_before_[position / kInstStep]; }
  // The calls that a segment spans, as indices.
  Segment calls_within(Segment segment) const {
    return {call_index(segment.start + kInstStep - 1),
            call_index(std::max(segment.end + kInstStep - kResultStep - 1, segment.start + kInstStep - 1))};
  }
  // Each register, and each home that may be shared, has a row with one bit for each position.
  u32 row_of(Register reg) const {
    return reg.is_general() ? reg.code() : reg.code() - Register::kFirstVector + machine_.bank_size;
  }
  u32 home_row(u32 home) const { return 2 * machine_.bank_size + home; }
  bool overlaps(u32 row, std::span<const Segment> segments) const;
  void occupy(u32 row, std::span<const Segment> segments);
  void vacate(u32 row, std::span<const Segment> segments);

  const Emitter& emitter_;
  const Machine machine_;
  const ir::Cfg& cfg_;
  const ir::Loops& loops_;
  const Selection& selection_;
  const Liveness& liveness_;
  const ir::Function* function_ = nullptr;
  RegSet frame_regs_ = 0;
  RegSet available_ = 0;
  RegSet used_ = 0;

  FlatVector<Bundle> bundles_;
  FlatVector<u32> bundle_indices_;  // by value
  FlatVector<InstId> next_members_;
  FlatVector<FiledHint> hint_list_;
  ir::Groups<Hint> hints_;
  FlatVector<Clobber> clobbers_;
  u64 merge_budget_ = 0;

  // By instruction, each a running total.
  FlatVector<u32> calls_before_;
  FlatVector<double> time_before_;
  FlatVector<double> call_weight_before_;  // by call

  FlatVector<Queued> queue_;
  FlatVector<ConstantUse> constant_uses_;
  FlatVector<u32> preserved_;  // the bundles in callee-saved general registers
  u64 eviction_budget_ = 0;
  u64 loop_cache_budget_ = 0;
  FlatVector<u64> rows_;
  u32 row_size_ = 0;
  FlatVector<u8> home_sizes_;
  ir::Groups<u32> held_across_;
  ir::Groups<u32> loop_caches_;
  ir::Groups<u32> local_caches_;
  Arena arena_;
};

// Whether the instruction changes all caller-saved registers and then goes on in its block.
inline bool is_returning_call(const Emitter& emitter, const Inst& inst) {
  return inst.op == Op::Call || (inst.op == Op::ThreadAddress && emitter.thread_address_is_call(inst));
}

}  // namespace quern::codegen::optimizing
