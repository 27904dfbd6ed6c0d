// Proves a register allocation right. The compiler tells the checker of every move, spill, call and jump that it emits,
// and of the place in which each instruction reads and defines its values. The checker then works out what each
// register and each part of the frame holds on all paths, and requires every read to find its own value there.
//
// It takes nothing from the allocator, and uses liveness only to forget values, which cannot hide a fault.
#pragma once

#include "codegen/optimizing/allocator.h"

namespace quern::codegen::optimizing {

// A register, a place in the frame, a constant, or memory that the checker does not follow.
struct Location {
  enum class Kind : u8 { Unknown, Register, Frame, Constant };

  static Location of(Register reg) { return {Kind::Register, reg.code()}; }
  static Location of(Value constant) { return {Kind::Constant, constant.bits()}; }
  static Location in_frame(i32 offset) { return {Kind::Frame, static_cast<u32>(offset)}; }

  Kind kind = Kind::Unknown;
  u32 number = 0;

  auto operator<=>(const Location&) const = default;
};

class Checker {
 public:
  Checker(const Emitter& emitter, const Selection& selection, const Liveness& liveness)
      : emitter_(emitter), selection_(selection), liveness_(liveness) {}

  // Starts a function, or starts it again.
  void begin();

  // The code is a series of runs, each of which starts at a label and is left only by edge() and branch().
  void start(Label label);
  // Where a phi of the block just started expects its input.
  void place_phi(InstId phi, Location at) { add({Step::Phi, at, {}, phi}); }
  // Control may go to a block.
  void edge(BlockId from, BlockId to) { add({.kind = Step::Edge, .first = from.index, .second = to.index}); }
  // Control may go to a run that is no block.
  void branch(Label label) { add({.kind = Step::Branch, .second = label.index}); }

  // The code for this instruction follows.
  void instruction(InstId id) { add({.kind = Step::Instruction, .value = id}); }
  // An argument may be read as a narrower type than its own.
  void use(Value value, Location at, Type type) { add({Step::Use, at, {}, value, size_of(type)}); }
  void define(InstId value, Location at) { add({Step::Define, at, {}, value}); }
  void move(Location to, Location from, Type type) { add({Step::Move, to, from, {}, size_of(type)}); }
  void clobber(RegSet regs) { add({.kind = Step::Clobber, .regs = regs}); }
  void call() { add({Step::Call}); }

  // Throws CompileError at the first read that may find something else.
  void check();

 private:
  struct Step {
    enum Kind : u8 { Phi, Edge, Branch, Instruction, Use, Define, Move, Clobber, Call };

    Kind kind;
    Location at = {};
    Location from = {};
    Value value = {};
    u32 first = 0;
    u32 second = 0;
    RegSet regs = 0;
  };
  // A location holds a value, or only the low `size` bytes of it.
  struct Fact {
    Location at;
    Value value;
    u32 size;
  };
  using Facts = FlatVector<Fact>;  // sorted by location
  struct Run {
    u32 first_step = 0;
    u32 end_step = 0;
    bool is_reached = false;
    bool is_queued = false;
    Facts at_start;
  };

  void add(const Step& step) {
    steps_.push_back(step);
    runs_[current_run_].end_step = steps_.size();
  }
  void follow(u32 run);
  void follow_edge(BlockId from, BlockId to);
  void flow_into(u32 run, const Facts& facts);
  Fact fact_at(Location at) const;
  static void set(Facts& facts, const Fact& fact);
  void forget(RegSet regs);
  void follow_call();
  void require(Value value, Location at, u32 size) const;

  const Emitter& emitter_;
  const Selection& selection_;
  const Liveness& liveness_;
  FlatVector<Step> steps_;
  std::vector<Run> runs_;  // by label
  u32 current_run_ = 0;
  FlatVector<u32> queue_;  // a heap of runs, with the earliest on top
  Facts facts_;
};

}  // namespace quern::codegen::optimizing
