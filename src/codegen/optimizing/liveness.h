// Numbers the selected instructions in layout order, estimates how often each block runs, and finds where each value
// is live.
#pragma once

#include "base/arena.h"
#include "codegen/optimizing/selection.h"

namespace quern::codegen::optimizing {

// An instruction reads at its position, clobbers registers one later and writes its result two later. So a result may
// share a register with an operand, and either may be in a clobbered one.
using Position = u32;
inline constexpr u32 kClobberStep = 1;
inline constexpr u32 kResultStep = 2;
inline constexpr u32 kInstStep = 4;

// What a loop is taken to run, each time that it is entered.
inline constexpr float kLoopTrips = 8;

// From `start` up to, but not including, `end`.
struct Segment {
  Position start;
  Position end;
};

struct Use {
  Position position;
  BlockId block;
  bool is_copy;  // by a phi or as an argument, which can take it from memory at no extra cost
};

// An input of a phi, on the edge from the block that it is filed under.
struct PhiInput {
  BlockId target;
  InstId phi;
  Value value;
};

class Liveness {
 public:
  // Returns false if so many values are live for so long that going on would take too much time.
  bool run(const Emitter& emitter, const ir::Cfg& cfg, const ir::Loops& loops, const Selection& selection);

  Position end() const { return end_; }
  Segment extent(BlockId block) const { return extents_[block.index]; }
  float frequency(BlockId block) const { return frequencies_[block.index]; }
  Position position(InstId id) const { return positions_[id.index]; }

  // The values that need a place.
  std::span<const InstId> values() const { return values_; }
  // Phis, parameters and what a pad receives are defined at the start of their block, and a Result with its producer.
  Use definition(InstId value) const { return definitions_[value.index]; }
  // In order, like the segments.
  std::span<const Use> uses(InstId value) const { return uses_[value.index]; }
  std::span<const Segment> segments(InstId value) const { return segments_[value.index]; }
  // Sorted by target.
  std::span<const PhiInput> phi_inputs(BlockId from) const { return phi_inputs_[from.index]; }

 private:
  void estimate_frequencies(const ir::Cfg& cfg, const ir::Loops& loops);
  void number(const ir::Cfg& cfg, const Selection& selection);
  void collect_uses(const ir::Cfg& cfg, const Selection& selection);
  u32 find_segments(const ir::Cfg& cfg, InstId value);

  struct Visit {
    InstId value;
    Position end;
  };

  const ir::Function* function_ = nullptr;
  Position end_ = 0;
  FlatVector<Segment> extents_;
  FlatVector<float> frequencies_;
  FlatVector<Position> positions_;
  FlatVector<InstId> values_;
  FlatVector<Use> definitions_;
  ir::Groups<Use> uses_;
  ir::Groups<PhiInput> phi_inputs_;
  FlatVector<std::span<const Segment>> segments_;
  FlatVector<Visit> visits_;  // by block
  Arena arena_;
};

}  // namespace quern::codegen::optimizing
