#include "codegen/optimizing/checker.h"

#include "base/format.h"

namespace quern::codegen::optimizing {
namespace {

constexpr u32 kWhole = 16;

}  // namespace

void Checker::begin() {
  steps_.clear();
  runs_.clear();
}

void Checker::start(Label label) {
  if (label.index >= runs_.size()) runs_.resize(label.index + 1);
  current_run_ = label.index;
  runs_[current_run_].first_step = runs_[current_run_].end_step = steps_.size();
}

Checker::Fact Checker::fact_at(Location at) const {
  if (at.kind == Location::Kind::Constant) return {at, Value::from_bits(at.number), kWhole};
  const Fact* found = std::ranges::lower_bound(facts_, at, {}, &Fact::at);
  return found != facts_.end() && found->at == at ? *found : Fact{at, {}, 0};
}

void Checker::set(Facts& facts, const Fact& fact) {
  Fact* place = std::ranges::lower_bound(facts, fact.at, {}, &Fact::at);
  if (place != facts.end() && place->at == fact.at) {
    *place = fact;
  } else if (fact.value) {
    facts.insert(place - facts.begin(), fact);
  }
}

void Checker::forget(RegSet regs) {
  for (; regs != 0; regs &= regs - 1) set(facts_, {Location::of(first_reg(regs)), {}, 0});
}

// Of the vector registers that are not wide, a callee keeps the lower half.
void Checker::follow_call() {
  const Machine& machine = emitter_.machine;
  for (Fact& fact : facts_) {
    if (fact.at.kind != Location::Kind::Register) break;
    if (!(bit(Register(fact.at.number)) & machine.callee_saved)) fact.value = {};
    fact.size = std::min(fact.size, 8u);
  }
}

void Checker::require(Value value, Location at, u32 size) const {
  const Fact fact = fact_at(at);
  if (!value || (fact.value == value && fact.size >= size)) return;
  const auto name = [](Value named) {
    return named.is_inst() ? format("%{}", named.index()) : std::string("a constant");
  };
  const std::string where = at.kind == Location::Kind::Register
                                ? format("register {}", at.number)
                                : format("frame offset {}", static_cast<i32>(at.number));
  throw CompileError{
      0, format("internal error in register allocation: {} is read from {}, which holds {}", name(value), where,
                fact.value == value ? "a part of it"
                : fact.value        ? name(fact.value)
                                    : "nothing that is known")};
}

// What holds at the start of a run is what holds on all ways into it that have been seen.
void Checker::flow_into(u32 index, const Facts& facts) {
  Run& run = runs_[index];
  bool has_changed = !std::exchange(run.is_reached, true);
  if (has_changed) run.at_start = facts;
  u32 kept = 0;
  const Fact* other = facts.begin();
  for (const Fact& fact : run.at_start) {
    while (other != facts.end() && other->at < fact.at) ++other;
    const bool holds = other != facts.end() && other->at == fact.at && other->value == fact.value;
    has_changed |= !holds || other->size < fact.size;
    if (holds) run.at_start[kept++] = {fact.at, fact.value, std::min(fact.size, other->size)};
  }
  run.at_start.truncate(kept);
  if (!has_changed || std::exchange(run.is_queued, true)) return;
  queue_.push_back(index);
  std::ranges::push_heap(queue_, std::greater(), [this](u32 queued) { return runs_[queued].first_step; });
}

void Checker::follow_edge(BlockId from, BlockId to) {
  const ir::Function& function = *emitter_.function;
  const Position start = liveness_.extent(to).start;
  Facts facts;
  for (const Fact& fact : facts_) {
    if (fact.value && !fact.value.is_inst() && fact.at.kind == Location::Kind::Register) facts.push_back(fact);
    if (!fact.value.is_inst() || !selection_[fact.value.inst()].is_needed) continue;
    const InstId value = fact.value.inst();
    if (function[value].op == Op::Phi && function[value].block == to) continue;
    const std::span<const Segment> segments = liveness_.segments(value);
    const auto segment = std::ranges::upper_bound(segments, start, {}, &Segment::end);
    if (segment != segments.end() && segment->start <= start) facts.push_back(fact);
  }
  const std::span<const PhiInput> inputs = liveness_.phi_inputs(from);
  auto input = std::ranges::lower_bound(inputs, to, {}, &PhiInput::target);
  for (u32 index = runs_[to.index].first_step; steps_[index].kind == Step::Phi; ++index) {
    const Step& phi = steps_[index];
    // A phi has no input on an edge where it is undefined.
    for (; input != inputs.end() && Value(input->phi) == phi.value; ++input)
      require(input->value, phi.at, size_of(function.type_of(phi.value)));
    set(facts, {phi.at, phi.value, kWhole});
  }
  flow_into(to.index, facts);
}

void Checker::follow(u32 run) {
  facts_ = runs_[run].at_start;
  // What the current instruction changes, between reading its operands and having its result.
  RegSet doomed = 0;
  for (u32 index = runs_[run].first_step; index < runs_[run].end_step; ++index) {
    const Step& step = steps_[index];
    if (step.kind != Step::Use && step.kind != Step::Move && step.kind != Step::Clobber)
      forget(std::exchange(doomed, 0));
    switch (step.kind) {
    case Step::Phi: break;
    case Step::Edge: follow_edge(BlockId(step.first), BlockId(step.second)); break;
    case Step::Branch: flow_into(step.second, facts_); break;
    case Step::Instruction:
      doomed = selection_.constraints(step.value.inst()).clobbers;
      if (selection_[step.value.inst()].reads_late) forget(doomed);
      break;
    case Step::Use: require(step.value, step.at, step.first); break;
    case Step::Define: set(facts_, {step.at, step.value, kWhole}); break;
    case Step::Move: {
      const Fact source = fact_at(step.from);
      if (step.at != step.from) set(facts_, {step.at, source.value, std::min(source.size, step.first)});
      break;
    }
    case Step::Clobber: forget(step.regs); break;
    case Step::Call: follow_call(); break;
    }
  }
}

// Facts are only ever lost as more paths are seen, so a read that fails on the way would also fail in the end.
void Checker::check() {
  queue_.clear();
  flow_into(emitter_.function->entry().index, {});
  while (!queue_.empty()) {
    std::ranges::pop_heap(queue_, std::greater(), [this](u32 queued) { return runs_[queued].first_step; });
    const u32 run = queue_.pop_back();
    runs_[run].is_queued = false;
    follow(run);
  }
}

}  // namespace quern::codegen::optimizing
