#include "codegen/debug_recorder.h"

namespace quern::codegen {

using debug::EntryId;
using debug::Point;
using debug::Source;
using debug::VariableRange;

namespace {

constexpr u32 kNoRange = ~u32{0};
// The `end` of a range that goes on.
constexpr Point kOpen = ~u32{0};

}  // namespace

void DebugRecorder::begin(const ir::Function& function, u32 start_symbol) {
  start_symbol_ = start_symbol;
  if (!is_on()) return;
  function_ = &function;
  location_ = row_count_ = 0;
  points_.clear();
  calls_.assign(function.inlined_call_count + 1, {});
  stretches_.clear();
  ranges_.clear();
  pieces_.clear();
  open_.clear();
  last_notes_.assign(calls_.size(), 0);
  note_count_ = 0;
  point_is_stale_ = true;
  code_.define(mc::SymbolId(start_symbol));
  enter(ir::kOpeningLocation);
}

Point DebugRecorder::here() {
  if (std::exchange(point_is_stale_, false) || code_.here() != point_position_) {
    point_position_ = code_.here();
    code_.bind(points_.push_back(code_.new_label()));
  }
  return points_.size() - 1;
}

void DebugRecorder::enter(ir::LocationIndex index) {
  // Until the parameters of an inlined call have their values, it has not been entered.
  while (function_->locations[index].is_prologue && function_->locations[index].inlined_at != 0)
    index = function_->locations[index].inlined_at;
  location_ = index;
  const ir::Location& location = function_->locations[index];
  const u32 call = call_of(location);
  const bool is_other_call = stretches_.empty() || stretches_.back().call != call;
  if (is_other_call || stretches_.back().scope.index != location.scope) {
    const Point point = here();
    if (!stretches_.empty() && stretches_.back().start == point) stretches_.pop_back();
    stretches_.push_back({point, call, EntryId(location.scope)});
    note_calls(location.inlined_at);
  }
  // The second row ends the prologue, even if it is on the line of the first.
  const bool is_in_prologue = row_count_ == 1 && location.is_prologue;
  const bool is_same = row_count_ > 1 && !is_other_call && location.line == row_.line && location.file == row_.file;
  if (location.line == 0 || is_in_prologue || is_same) return;
  row_ = {.file = location.file, .line = location.line, .ends_prologue = ++row_count_ == 2};
  code_.line(row_);
}

void DebugRecorder::note_calls(ir::LocationIndex site) {
  while (site != 0 && !calls_[function_->locations[site].call].scope) {
    const ir::Location& location = function_->locations[site];
    calls_[location.call] = {call_of(location), EntryId(location.scope), location.file, location.line};
    site = location.inlined_at;
  }
}

void DebugRecorder::note_slot(const ir::Slot& slot, u32 dwarf_register, i32 offset) {
  if (slot.variable == 0) return;
  ranges_.push_back({slot.inlined_call, EntryId(slot.variable), pieces_.size(), 1}).is_fixed = true;
  pieces_.push_back(
      {.source = {Source::Base::Register, slot.holds_address, dwarf_register, offset}, .is_address = true});
}

void DebugRecorder::add_constant(u32 call, const ir::VariableValue& binding) {
  const ir::Value value = binding.value;
  if (value.is_global()) {
    add_piece(call, binding, {{.base = Source::Base::Symbol, .number = value.index()}, true});
  } else if (value.is_constant() && size_of(function_->type_of(value)) <= sizeof(i64)) {
    add_piece(call, binding, {{.offset = static_cast<i64>(function_->constant_bits(value))}, true});
  }
}

void DebugRecorder::add_piece(u32 call, const ir::VariableValue& binding, const FoundValue& found) {
  if (!binding.is_address && size_of(function_->type_of(binding.value)) < binding.size) return;
  if (current_.empty() || current_.back().variable != binding.variable || current_.back().call != call)
    current_.push_back({call, binding.variable, current_pieces_.size(), 0, true});
  debug::Piece& piece = *current_pieces_.extend(1);
  piece.source = found.source;
  piece.source.addend = binding.addend;
  piece.offset = binding.offset;
  piece.size = binding.size;
  piece.whole_size = binding.whole_size;
  piece.is_address = binding.is_address;
  ++current_.back().piece_count;
  current_.back().lasts &= found.lasts;
}

bool DebugRecorder::has_same_pieces(const VariableRange& range, const Current& current) const {
  return std::ranges::equal(std::span(&pieces_[range.first_piece], range.piece_count),
                            std::span(&current_pieces_[current.first_piece], current.piece_count));
}

// The range that `current` continues, if any. Variables mostly come in the order of the note before.
u32 DebugRecorder::take_open_range(const Current& current, Point point) {
  if (last_notes_[current.call] != note_count_) return kNoRange;
  for (u32 count = open_.size(); count > 0; --count, ++search_start_) {
    if (search_start_ >= open_.size()) search_start_ = 0;
    const VariableRange& range = ranges_[open_[search_start_]];
    if (range.variable.index != current.variable || range.call != current.call) continue;
    return range.end == point && has_same_pieces(range, current) ? open_[search_start_++] : kNoRange;
  }
  return kNoRange;
}

// The ranges stay in open_, since a note at the same point may continue them.
void DebugRecorder::forget_values() {
  if (open_.empty()) return;
  const Point point = here();
  for (const u32 index : open_) {
    if (ranges_[index].end < point) continue;
    ranges_[index].end = point;
    ranges_[index].includes_end = false;
  }
}

void DebugRecorder::update_ranges() {
  const auto is_unchanged = [this](u32 index, const Current& current) {
    const VariableRange& range = ranges_[index];
    return current.lasts && range.end == kOpen && range.variable.index == current.variable &&
           range.call == current.call && has_same_pieces(range, current);
  };
  if (!std::ranges::equal(open_, current_, is_unchanged)) {
    forget_values();
    const Point point = here();
    next_open_.clear();
    for (const Current& current : current_) {
      u32 index = take_open_range(current, point);
      if (index == kNoRange) {
        index = ranges_.size();
        ranges_.push_back({current.call, EntryId(current.variable), pieces_.size(), current.piece_count, point});
        pieces_.append({&current_pieces_[current.first_piece], current.piece_count});
      }
      ranges_[index].end = current.lasts ? kOpen : point;
      ranges_[index].includes_end = !current.lasts;
      next_open_.push_back(index);
    }
    std::swap(open_, next_open_);
    ++note_count_;
    for (const Current& current : current_) last_notes_[current.call] = note_count_;
  }
  current_.clear();
  current_pieces_.clear();
}

void DebugRecorder::end() {
  if (!is_on()) return;
  forget_values();
  point_is_stale_ |= points_.size() == 1;
  if (here() == stretches_.back().start) stretches_.pop_back();
}

// Without those that are empty. Only small keys are moved about: the variable and the range's index, call by call.
std::span<const VariableRange> DebugRecorder::sorted_ranges(Arena& arena) {
  u32 count = 0;
  keys_by_call_.build(calls_.size(), [&](auto add) {
    count = 0;
    for (u32 index = 0; index < ranges_.size(); ++index) {
      const VariableRange& range = ranges_[index];
      if (range.start == range.end && !range.includes_end && !range.is_fixed) continue;
      add(range.call, u64{range.variable.index} << 32 | index);
      ++count;
    }
  });
  const auto sorted = arena.make_array<VariableRange>(count);
  VariableRange* next = sorted.data();
  for (u32 call = 0; call < calls_.size(); ++call) {
    const std::span<u64> keys = keys_by_call_[call];
    std::ranges::sort(keys);
    for (const u64 key : keys) *next++ = ranges_[static_cast<u32>(key)];
  }
  return sorted;
}

const debug::CodeMap* DebugRecorder::finish(Arena& arena, bool is_text) {
  if (!is_on()) return nullptr;
  debug::CodeMap& map = *arena.make<debug::CodeMap>();
  map.start_symbol = start_symbol_;
  if (is_text) {
    const auto labels = arena.make_array<std::string_view>(points_.size());
    std::ranges::transform(points_, labels.begin(), [&](mc::Label label) {
      std::string name;
      code_.print(name, label);
      return arena.copy_string(name);
    });
    map.labels = labels;
  } else {
    const auto offsets = arena.make_array<u32>(points_.size());
    std::ranges::transform(points_, offsets.begin(), [&](mc::Label label) { return code_.address_of(label); });
    map.offsets = offsets;
  }
  map.calls = arena.copy(calls_);
  map.stretches = arena.copy(stretches_);
  map.variables = sorted_ranges(arena);
  map.pieces = arena.copy(pieces_);
  return &map;
}

}  // namespace quern::codegen
