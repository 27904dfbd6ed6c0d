#include "explain/history.h"

#include "base/format.h"
#include "base/hash.h"

namespace quern::explain {
namespace {

using ir::BlockId;
using ir::Function;
using ir::Inst;
using ir::InstId;
using ir::Op;
using ir::Value;

constexpr std::string_view kLowering = "lowering";
constexpr std::string_view kPromotion = "promote";

// Differs whenever the text would. It may also differ when the text would not.
u64 hash_of(const Function& function, const Inst& inst) {
  u64 hash = u32(inst.op) | u32(inst.type) << 8 | inst.flags << 16 | u32{inst.detail} << 24 | u64{u32(inst.imm)} << 32;
  hash = hash_combine(hash_combine(1, hash), inst.args[0].bits() | u64{inst.args[1].bits()} << 32);
  hash = hash_combine(hash, inst.args[2].bits());
  if (ir::has_trait(inst.op, ir::kHasList)) {
    for (const Value value : function.list(inst)) hash = hash_combine(hash, value.bits());
  }
  if (inst.op == Op::Phi) {
    for (const BlockId from : function.phi_blocks(inst)) hash = hash_combine(hash, from.index);
  }
  if (!ir::is_terminator(inst.op)) return hash;
  for (const BlockId to : function.successors(inst.block)) hash = hash_combine(hash, to.index);
  if (inst.op != Op::Switch) return hash;
  for (const ir::SwitchCase& range : function.switch_cases(inst)) {
    hash = hash_combine(hash_combine(hash_combine(hash, range.low), range.high), range.successor);
  }
  return hash;
}

SmallVector<u32> slots_in(const Function& function, const Inst& inst) {
  SmallVector<u32> slots;
  function.for_each_operand(inst, [&](Value value) {
    if (value.is_slot()) slots.push_back(value.index());
  });
  return slots;
}

}  // namespace

History::History(const ir::Module& module, const LineResolver& lines, const Function& lowered,
                 std::span<const SlotName> names)
    : module_(module), resolver_(lines), global_(lowered.global), slots_(lowered.slots.size()) {
  for (const SlotName& name : names) {
    slots_[name.slot].name = name.name;
    slots_[name.slot].line = name.line;
  }
  record(lowered, kLowering);
  for (const SlotState& slot : slots_) {
    if (!slot.name.empty() && !slot.was_read) notes_.push_back({0, "never read", slot.line, slot.name});
  }
}

// Code that was inlined from a system header counts as part of the user's line that called it.
SourceLine History::line_of(const Function& function, ir::LocationIndex index) const {
  if (index == 0) return {};
  const ir::Location* location = &function.locations[index];
  while (location->inlined_at != 0 && resolver_.is_system(location->file)) {
    location = &function.locations[location->inlined_at];
  }
  return {location->file, location->line};
}

// Numbers what is new, and sees how the slots are used.
void History::number(const Function& function) {
  value_numbers_.resize(function.insts.size(), -1);
  insts_.resize(function.insts.size());
  block_numbers_.resize(function.blocks.size(), -1);
  blocks_.resize(function.blocks.size());
  slots_.resize(function.slots.size());
  slot_numbers_.truncate(std::min(slot_numbers_.size(), function.slots.size()));
  while (slot_numbers_.size() < slots_.size()) slot_numbers_.push_back(slot_count_++);
  for (SlotState& slot : slots_) slot.is_used = false;

  for (const BlockId block : function.layout) {
    if (block_numbers_[block.index] < 0) block_numbers_[block.index] = block_count_++;
    for (const InstId id : function.insts_of(block)) {
      const Inst& inst = function[id];
      i32& number = value_numbers_[id.index];
      number = !ir::has_result(inst) ? -1 : number < 0 ? value_count_++ : number;
      if (slots_.empty()) continue;
      bool only_writes = inst.op == Op::Store || inst.op == Op::MemSet || inst.op == Op::MemCopy ||
                         inst.op == Op::SlotStart || inst.op == Op::SlotEnd;
      function.for_each_operand(inst, [&](Value value) {
        const bool is_target = std::exchange(only_writes, false);
        if (!value.is_slot()) return;
        slots_[value.index()].is_used = true;
        slots_[value.index()].was_read |= !is_target;
      });
    }
  }
}

void History::add_edit(i32 start) {
  const bool has_edits = edits_.size() > (steps_.empty() ? 0 : steps_.back().edits_end);
  if (has_edits) {
    Edit& last = edits_.back();
    if (start == (last.start == kNew ? kNew : last.start + i32(last.count))) return void(++last.count);
  }
  edits_.push_back({start, 1});
}

template <class Print, class Locate>
void History::add_line(Item& item, u64 hash, const Print& print, const Locate& locate) {
  const bool was_there = item.version != 0 && item.version + 1 == version_;
  bool is_same = was_there && item.hash == hash;
  if (!is_same) {
    const u32 start = text_.size();
    print();
    const std::string_view text = text_;
    is_same = was_there && text.substr(start) == text.substr(item.text_start, item.text_size);
    if (is_same) {
      text_.resize(start);
    } else {
      item.text_start = start;
      item.text_size = text_.size() - start;
      text_ += '\n';
      origins_.push_back(locate());
    }
  }
  add_edit(is_same ? item.position : kNew);
  item.hash = hash;
  item.version = version_;
  item.position = line_count_++;
}

// The table of slots only grows, so a slot counts as gone when its last use has.
void History::record_slots(const Function& function, std::string_view pass) {
  for (u32 index = 0; index < slots_.size(); ++index) {
    SlotState& state = slots_[index];
    const bool was_gone = state.is_gone;
    state.is_gone = !state.is_used && (was_gone || state.was_used || pass == kPromotion);
    state.was_used |= state.is_used;
    if (state.is_gone && !was_gone && !state.name.empty() && (!state.was_read || pass == kPromotion)) {
      notes_.push_back({steps_.size(), state.was_read ? "promoted" : "unused", state.line, state.name});
    }
    if (state.is_gone) continue;
    const ir::Slot& slot = function.slots[index];
    const auto print = [&] {
      ir::print_slot(text_ += "  ", slot, slot_numbers_[index]);
      if (!state.name.empty()) (text_ += "  ; ") += state.name;
    };
    add_line(state.item, hash_combine(slot.size, slot.alignment), print, [&] { return state.line; });
  }
}

void History::record(const Function& function, std::string_view pass) {
  number(function);
  ++version_;
  const u32 first_edit = edits_.size();
  const u32 lines_before = std::exchange(line_count_, 0);
  const ir::Numbering numbering{value_numbers_, block_numbers_, slot_numbers_};

  add_line(
      heading_, function.signature.index, [&] { ir::print_heading(text_, module_, function); },
      [&] { return line_of(function, function.locations.size() > 1); });
  record_slots(function, pass);
  for (const BlockId block : function.layout) {
    const bool is_cold = function[block].is_cold;
    const auto print_label = [&] {
      ((text_ += 'b') += std::to_string(block_numbers_[block.index])) += is_cold ? ": cold" : ":";
    };
    add_line(blocks_[block.index], is_cold, print_label, [] { return SourceLine(); });
    for (const InstId id : function.insts_of(block)) {
      add_line(
          insts_[id.index], hash_of(function, function[id]),
          [&] { ir::print_instruction(text_ += "  ", module_, function, id, numbering); },
          [&] { return line_of(function, function[id].location); });
    }
  }

  const Edit& last = edits_.back();
  if (edits_.size() == first_edit + 1 && last.start == 0 && last.count == lines_before) return void(edits_.pop_back());
  steps_.push_back({pass, edits_.size()});
}

void History::after_pass(const Function& function, std::string_view pass) { record(function, pass); }

// A block that only jumps on, or whose instructions have moved elsewhere, is not worth a note.
void History::unreachable(const Function& function, BlockId block) {
  if (block.index >= blocks_.size() || blocks_[block.index].version != version_) return;
  for (const InstId id : function.insts_of(block)) {
    const Inst& inst = function[id];
    if (inst.op == Op::Phi || inst.op == Op::Jump || inst.op == Op::Branch) continue;
    const std::string subject = format("b{}", block_numbers_[block.index]);
    return notes_.push_back({steps_.size(), "unreachable", line_of(function, inst.location), subject});
  }
}

void History::renumber(const Function& old, const Function& fresh) {
  number(old);
  FlatVector<i32> value_numbers, block_numbers, slot_numbers;
  FlatVector<Item> insts, blocks;
  value_numbers.resize(fresh.insts.size(), -1);
  insts.resize(fresh.insts.size());
  block_numbers.resize(fresh.blocks.size(), -1);
  blocks.resize(fresh.blocks.size());
  slot_numbers.resize(fresh.slots.size(), -1);
  std::vector<SlotState> slots(fresh.slots.size());

  for (u32 position = 0; position < std::min(old.layout.size(), fresh.layout.size()); ++position) {
    const BlockId from = old.layout[position], to = fresh.layout[position];
    block_numbers[to.index] = block_numbers_[from.index];
    blocks[to.index] = blocks_[from.index];
    for (InstId a = old[from].first, b = fresh[to].first; a && b; a = old[a].next, b = fresh[b].next) {
      value_numbers[b.index] = value_numbers_[a.index];
      Item& item = insts[b.index] = insts_[a.index];
      item.hash = item.hash == hash_of(old, old[a]) ? hash_of(fresh, fresh[b]) : 0;
      if (slots.empty()) continue;
      const SmallVector<u32> before = slots_in(old, old[a]), after = slots_in(fresh, fresh[b]);
      for (u32 index = 0; index < std::min(before.size(), after.size()); ++index) {
        if (std::exchange(slot_numbers[after[index]], slot_numbers_[before[index]]) < 0) {
          slots[after[index]] = slots_[before[index]];
        }
      }
    }
  }
  for (i32& number : slot_numbers) number = number < 0 ? slot_count_++ : number;
  value_numbers_ = std::move(value_numbers);
  block_numbers_ = std::move(block_numbers);
  slot_numbers_ = std::move(slot_numbers);
  insts_ = std::move(insts);
  blocks_ = std::move(blocks);
  slots_ = std::move(slots);
}

void History::write(Json& json) const {
  json.number("passesRun", version_ - 1).string("lines", text_).open_array("places");
  SourceLine last;
  i64 place = 0;
  for (const SourceLine origin : origins_) {
    const i64 before = place;
    if (origin.line != last.line || origin.file != last.file) place = resolver_.place_of(last = origin);
    json.number(place - before);
  }
  json.close_array().open_array("steps");
  u32 edit = 0;
  auto note = notes_.begin();
  for (u32 index = 0; index < steps_.size(); ++index) {
    json.open_object().string("pass", steps_[index].pass).open_array("edits");
    for (; edit < steps_[index].edits_end; ++edit) json.number(edits_[edit].start).number(edits_[edit].count);
    json.close_array().open_array("notes");
    for (; note != notes_.end() && note->step <= index; ++note) {
      json.open_array().string(note->reason).string(note->subject).number(resolver_.place_of(note->line)).close_array();
    }
    json.close_array().close_object();
  }
  json.close_array();
}

}  // namespace quern::explain
