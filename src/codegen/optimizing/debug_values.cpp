// Tells a debugger where the values of variables are. A value is shown only while it is live, since that is as long as
// the allocator keeps its place.
#include "codegen/optimizing/compiler.h"

namespace quern::codegen::optimizing {
namespace {

using debug::Source;

// With more, a value is taken not to outlast the moves on the edges.
constexpr u32 kMaxCheckedSuccessors = 4;

// The one that holds the position, or else the next.
const Segment* segment_from(std::span<const Segment> segments, Position position) {
  if (segments.empty() || segments.back().end <= position) return nullptr;
  return segments.size() == 1 ? segments.data() : &*std::ranges::upper_bound(segments, position, {}, &Segment::end);
}

bool is_live_at(std::span<const Segment> segments, Position position) {
  const Segment* segment = segment_from(segments, position);
  return segment && segment->start <= position;
}

}  // namespace

void Compiler::find_frame_copies() {
  frame_copies_.assign(function_->insts.size(), {});
  places_hold_until_ = 0;
  for (const InstId id : function_->insts_of(frame_block_)) {
    const Inst& inst = (*function_)[id];
    const Value original = inst.op == Op::Copy && inst.has(kRealCopy) ? selection_.root(inst.args[0]) : Value();
    if (original.is_inst()) frame_copies_[original.index()] = id;
  }
}

void Compiler::find_values(const Inst& inst, Moment moment) {
  if (!emitter_.recorder.is_on()) return;
  // Between other instructions, places change only where a value that was asked for starts or ends.
  const bool is_plain =
      !is_call(inst.op) && !is_terminator(inst.op) && inst.op != Op::Asm && inst.op != Op::ThreadAddress;
  if (is_plain && position_ + kResultStep < places_hold_until_ && emitter_.recorder.has_noted_bindings()) return;
  places_hold_until_ = is_plain ? liveness_.extent(block_).end : 0;

  const bool leaves = inst.op == Op::Return || is_tail_call(emitter_.module, inst);
  // Two of a call's three notes often have nothing to add.
  if (moment == Moment::Returned && !emitter_.recorder.shows_results()) return;
  if (moment == Moment::Before && is_call(inst.op) && !leaves && allocator_.caches_starting_at(position_).empty() &&
      (inst.op == Op::Invoke || allocator_.held_across(position_).empty()))
    return;
  const bool has_frame = position_ >= liveness_.extent(frame_block_).start;
  const std::span<const BlockId> successors =
      is_terminator(inst.op) ? function_->successors(block_) : std::span<const BlockId>();
  const bool has_edge_moves = std::ranges::any_of(
      successors, [&](BlockId next) { return function_->has_phis(next) || loops_.is_header(next); });

  const auto is_live_after = [&](InstId id, const Segment& current) {
    const auto enters = [&](BlockId next) { return is_live_at(liveness_.segments(id), liveness_.extent(next).start); };
    return (position_ + kResultStep < current.end || is_live_at(liveness_.segments(id), position_ + kResultStep)) &&
           (!has_edge_moves || (successors.size() <= kMaxCheckedSuccessors && std::ranges::all_of(successors, enters)));
  };
  const auto source_at = [&](const Memory& memory, bool is_loaded) {
    return Source{Source::Base::Register, is_loaded, machine_.dwarf_number(memory.base), memory.displacement};
  };
  const auto current_segment = [&](InstId id) -> const Segment* {
    const Segment* segment = id && selection_[id].is_needed ? segment_from(liveness_.segments(id), position_) : nullptr;
    if (!segment) return nullptr;
    const bool is_live = segment->start <= position_;
    places_hold_until_ = std::min(places_hold_until_, is_live ? segment->end : segment->start + kResultStep);
    return is_live ? segment : nullptr;
  };

  const auto find = [&](Value value) -> std::optional<FoundValue> {
    value = selection_.root(value);
    if (value.is_slot() && has_frame && selection_.used_slots()[value.index()])
      return FoundValue{source_at(frame_->slot(value.slot()), false), !leaves};
    if (!value.is_inst()) return std::nullopt;
    InstId id = value.inst();
    const Segment* segment = current_segment(id);
    if (!segment) segment = current_segment(id = frame_copies_[id.index]);
    if (!segment) return std::nullopt;

    const Bundle& bundle = allocator_.bundle_of(id);
    // A phi is live at the start of its block too, but with the value of the next round.
    const bool is_reassigned =
        has_edge_moves && (*function_)[id].op == Op::Phi && contains(successors, (*function_)[id].block);
    bool lasts = !leaves && !is_reassigned && is_live_after(id, *segment);
    bool is_in_home = !bundle.reg.exists();
    const bool is_volatile = !is_in_home && !(bit(bundle.reg) & machine_.callee_saved);
    if (moment == Moment::Before) {
      if (inst.op == Op::Asm && !lasts) return std::nullopt;
      if (is_call(inst.op) && !leaves) lasts = true;
      if (inst.op == Op::ThreadAddress && is_volatile) lasts = false;
    } else if (!is_volatile) {
      lasts |= moment == Moment::Calling;
    } else if (lasts && bundle.home != Bundle::kNoHome) {
      is_in_home = true;
    } else if (moment == Moment::Returned) {
      return std::nullopt;
    } else {
      lasts = false;
    }
    return FoundValue{is_in_home ? source_at(home(bundle), true)
                                 : Source{.base = Source::Base::Register, .number = machine_.dwarf_number(bundle.reg)},
                      lasts};
  };
  // Nested inlined calls mostly pass one value on, as `this`.
  Value latest;
  std::optional<FoundValue> place;
  emitter_.recorder.note_values([&](Value value) -> const std::optional<FoundValue>& {
    if (std::exchange(latest, value) != value) place = find(value);
    return place;
  });
}

}  // namespace quern::codegen::optimizing
