// The optimizing back end's steps, its walk over the function, and the moves and jumps between blocks.
#include "codegen/optimizing/compiler.h"

#include "codegen/inline_asm.h"
#include "codegen/legalize.h"
#include "codegen/optimizing/shrink_wrap.h"

namespace quern::codegen::optimizing {

namespace {

// Ordering the moves of an edge takes time cubic in their number, at worst.
constexpr u32 kMaxPhis = 500;
constexpr u32 kMaxMovesBeforeBranch = 2;
#ifdef NDEBUG
constexpr bool kAlwaysChecks = false;
#else
constexpr bool kAlwaysChecks = true;
#endif

}  // namespace

Compiler::Compiler(Emitter& emitter, Selection& selection)
    : emitter_(emitter),
      machine_(emitter.machine),
      baseline_(emitter.make_baseline_compiler()),
      frame_(emitter.make_frame()),
      selection_(selection),
      allocator_(emitter, cfg_, loops_, selection_, liveness_),
      checker_(kAlwaysChecks || emitter.options.check_allocation
                   ? std::make_unique<Checker>(emitter, selection, liveness_)
                   : nullptr) {}

void Compiler::compile() {
  function_ = emitter_.function;
  if (!prepare()) return baseline_->compile();
  if (!try_compile(0)) QUERN_CHECK(try_compile(machine_.reserve));
  if (checker_) checker_->check();
}

// Returns false for the functions that are left to the baseline: those that ask for it, that setjmp may come back to,
// whose assembly wants a stack of registers or a scratch register, or that are too tangled to allocate in reasonable
// time.
bool Compiler::prepare() {
  if ((emitter_.attributes & (ir::kAttrNaked | ir::kAttrNoOptimize)) || emitter_.options.general_registers_only)
    return false;
  legalize(machine_, emitter_.module, *function_, emitter_.options);
  analyze();
  if (selection_.needs().returns_twice) return false;
  frame_regs_ = frame_->begin(selection_.needs(), !emitter_.options.omit_frame_pointer);
  has_f80_ = false;
  const auto is_awkward = [&](const AsmPlace& place) {
    return place.kind == AsmPlace::Kind::Stacked ||
           (place.reg.exists() && bit(place.reg) & (machine_.scratch_regs() | bit(machine_.stack_pointer)));
  };
  for (const BlockId block : cfg_.order()) {
    u32 phi_count = 0;
    for (const InstId id : function_->insts_of(block)) {
      const Inst& inst = (*function_)[id];
      phi_count += inst.op == Op::Phi;
      has_f80_ |= inst.type == Type::F80 || selection_[id].type == Type::F80;
      if (inst.op == Op::Asm && std::ranges::any_of(plan_inline_asm(emitter_, inst, frame_regs_).places, is_awkward))
        return false;
    }
    if (phi_count > kMaxPhis) return false;
  }
  const bool may_wrap = frame_regs_ == 0 && !selection_.needs().has_va_start && !emitter_.options.optimize_size &&
                        emitter_.options.stack_protector == StackProtector::None;
  frame_block_ = may_wrap ? shrink_wrap(emitter_, cfg_, dominators_, loops_) : BlockId();
  if (frame_block_) {
    analyze();
  } else {
    frame_block_ = function_->entry();
  }
  return liveness_.run(emitter_, cfg_, loops_, selection_);
}

void Compiler::analyze() {
  cfg_.compute(*function_);
  dominators_.compute(cfg_);
  loops_.compute(*function_, cfg_, dominators_);
  selection_.run(emitter_, cfg_);
}

// The prologue goes back to the entry if the code in front of it runs out of registers.
void Compiler::allocate(RegSet withheld) {
  const Position frame_start = liveness_.extent(frame_block_).start;
  allocator_.run(frame_regs_, withheld, frame_start);
  const auto needs_home_early = [&](InstId value) {
    return liveness_.definition(value).position < frame_start && allocator_.bundle_of(value).home != Bundle::kNoHome;
  };
  if (std::ranges::any_of(liveness_.values(), needs_home_early)) {
    frame_block_ = function_->entry();
    allocator_.run(frame_regs_, withheld, 0);
  }
}

bool Compiler::try_compile(RegSet withheld) {
  allocate(withheld);
  emitter_.begin();
  if (checker_) checker_->begin();
  frame_->begin(selection_.needs(), !emitter_.options.omit_frame_pointer);
  frame_->save_registers(allocator_.used_registers());
  frame_->allocate_slots(selection_.used_slots());
  if (has_f80_) conversion_bytes_ = frame_->allocate(16, 16);
  home_offsets_.clear();
  for (const u8 size : allocator_.home_sizes()) home_offsets_.push_back(frame_->allocate(size, size));
  spare_regs_ = machine_.general & (machine_.caller_saved() | allocator_.used_registers()) & ~frame_regs_;
  cached_.assign(function_->insts.size(), {});
  lacks_temporary_ = false;
  epilogue_ = {};
  has_frame_ = false;
  if (!function_->bindings.empty()) find_frame_copies();

  const std::span<const BlockId> layout = function_->layout;
  for (u32 index = 0; index < layout.size(); ++index) {
    next_block_ = index + 1 < layout.size() ? layout[index + 1] : BlockId();
    if (cfg_.is_reachable(layout[index])) {
      emit_block(layout[index]);
    } else if ((*function_)[layout[index]].label) {
      emitter_.bind_block(layout[index]);
      emitter_.trap();
    }
  }
  emit_stubs();
  frame_->end();
  emitter_.end();
  return !lacks_temporary_;
}

void Compiler::enter_block(BlockId block) {
  const ir::LoopId loop = loops_.loop_of(block);
  const Segment extent = liveness_.extent(block);
  const bool is_hot_loop = loops_.is_header(block) && loops_[loop].is_innermost && !(*function_)[block].is_cold;
  if (is_hot_loop && !emitter_.options.optimize_size)
    emitter_.buffer.align(machine_.loop_alignment, machine_.max_loop_padding);
  emitter_.bind_block(block);
  if (checker_) checker_->start(Emitter::label_of(block));
  if (block == frame_block_) {
    frame_->emit_prologue();
    has_frame_ = !frame_->is_empty();
  }
  block_ = block;
  position_ = extent.start;
  temporaries_ = 0;
  keeps_flags_ = has_left_ = false;
  cached_constants_.clear();
  for (const u32 index : loop ? allocator_.caches_of(loop) : std::span<const u32>()) {
    start_cache(allocator_.bundle(index), extent);
  }
  if (checker_) {
    for (const InstId id : function_->phis_of(block)) checker_->place_phi(id, location_of(result_place(id)));
  }
  if (block == function_->entry()) receive_parameters();
  if ((*function_)[(*function_)[block].first].op == Op::LandingPad) {
    Moves moves;
    add_landing(moves, block);
    move_all(moves);
  }
  for (InstId id = (*function_)[block].first; selection_[id].form == Form::Skipped; id = (*function_)[id].next) {
    if (liveness_.definition(id).position == extent.start) store_definition(id);
  }
}

void Compiler::emit_block(BlockId block) {
  enter_block(block);
  for (const InstId id : function_->insts_of(block)) {
    if (selection_[id].form == Form::Skipped) continue;
    position_ = liveness_.position(id);
    temporaries_ = 0;
    keeps_flags_ = false;
    emitter_.recorder.note_location((*function_)[id].location);
    note_values((*function_)[id], Moment::Before);
    fill_caches();
    if (checker_) checker_->instruction(id);
    emit_inst(id, Inst((*function_)[id]), selection_[id]);
    if (has_left_) break;
  }
  emitter_.recorder.forget_values();
  const Op exit = function_->terminator(block).op;
  if (has_left_ || exit == Op::Return || exit == Op::IndirectJump) emit_stubs();
}

void Compiler::emit_common(InstId id, const Inst& inst, const Node& node) {
  switch (inst.op) {
  case Op::Copy: return define(id, operand(node, 0));
  case Op::MemCopy: {
    const Memory to = address(node.address);
    const Memory from = address({.base = node.operands[1]});
    return emitter_.copy_bytes(to, from, function_->integer_value(node.operands[2]), machine_.helper);
  }
  case Op::MemSet: {
    const Memory to = address(node.address);
    const u8 byte = function_->integer_value(node.operands[1]);
    return emitter_.fill_bytes(to, byte, function_->integer_value(node.operands[2]), byte ? temporary() : Register());
  }
  case Op::Prefetch: return emitter_.prefetch(inst, address(node.address));
  case Op::Fence: return emitter_.fence(inst);
  case Op::Call:
  case Op::Invoke: return emit_call(id, inst, node);
  case Op::Asm: return emit_asm(id, inst);
  case Op::DebugTrap: return emitter_.debug_trap();
  case Op::Jump: {
    Moves moves = edge_moves(function_->successors(block_)[0]);
    return leave_for(function_->successors(block_)[0], moves);
  }
  case Op::Branch: return emit_branch(node);
  case Op::Switch: return emit_switch(inst, node);
  case Op::IndirectJump:
    emitter_.transfer(Transfer::Jump, in_register(operand(node, 0), ir::kPointer));
    if (!checker_) return;
    for (const BlockId target : function_->successors(block_)) checker_->edge(block_, target);
    return;
  case Op::Return: return emit_return(inst);
  case Op::Unreachable:
  case Op::Trap: has_left_ = true; return emitter_.trap();
  default: return emit_frame_operation(id, inst, node);
  }
}

// Those for the target's phis, and those that fill the caches of a loop that is entered.
Moves Compiler::edge_moves(BlockId target) {
  Moves moves;
  const std::span<const PhiInput> inputs = liveness_.phi_inputs(block_);
  const Position end = liveness_.extent(block_).end - 1;
  for (auto input = std::ranges::lower_bound(inputs, target, {}, &PhiInput::target);
       input != inputs.end() && input->target == target; ++input) {
    const Move move{result_place(input->phi), place_at(input->value, end), whole_type(input->phi)};
    if (move.to != move.from) moves.push_back(move);
  }
  const ir::LoopId loop = loops_.loop_of(target);
  if (!loops_.is_header(target) || loops_.contains(loop, block_)) return moves;
  for (const u32 index : allocator_.caches_of(loop)) {
    const Bundle& cache = allocator_.bundle(index);
    moves.push_back({cache.reg, place_at(cache.value(), end), whole_type(cache.value())});
  }
  return moves;
}

Label Compiler::edge_label(BlockId target, const Moves& moves, bool is_landing) {
  if (moves.empty() && !(is_landing && function_->has_phis(target))) return Emitter::label_of(target);
  const Label label = emitter_.buffer.new_label();
  stubs_.push_back({label, target, stub_moves_.size(), moves.size(), is_landing, block_});
  stub_moves_.append(moves);
  return label;
}

// Stubs wait for the next place that nothing falls into.
void Compiler::emit_stubs() {
  keeps_flags_ = false;
  for (const Stub& stub : stubs_) {
    emitter_.buffer.bind(stub.label);
    if (checker_) checker_->start(stub.label);
    if (stub.is_landing && emitter_.options.protect_branches) emitter_.allow_indirect_entry();
    Moves moves;
    moves.append({stub_moves_.data() + stub.first_move, stub.move_count});
    if (stub.is_landing && function_->has_phis(stub.target)) add_landing(moves, stub.target);
    move_all(moves);
    if (checker_) checker_->edge(stub.source, stub.target);
    if (stub.target != next_block_ || &stub != &stubs_.back()) emitter_.jump(Emitter::label_of(stub.target));
  }
  stubs_.clear();
  stub_moves_.clear();
}

// Control may now go to the target, through `label`.
void Compiler::note_edge(BlockId target, Label label) {
  if (!checker_) return;
  label == Emitter::label_of(target) ? checker_->edge(block_, target) : checker_->branch(label);
}

void Compiler::leave_for(BlockId target, Moves& moves) {
  keeps_flags_ = false;
  move_all(moves);
  note_edge(target, Emitter::label_of(target));
  // The unwind records of a stub must agree with those of its edge.
  if (target == next_block_ && (target != frame_block_ || stubs_.empty())) return;
  // Each computed goto gets its own copy of the jump, which the processor then predicts apart from the others.
  const InstId exit = (*function_)[target].last;
  const Value destination = selection_[exit].operands[0];
  if ((*function_)[exit].op == Op::IndirectJump &&
      liveness_.position(exit) == liveness_.extent(target).start + kInstStep && destination.is_inst() &&
      (*function_)[destination.inst()].block == target) {
    bool stores_phis = false;
    for (const InstId id : function_->phis_of(target)) {
      stores_phis |= allocator_.bundle_of(id).stores_definitions && allocator_.bundle_of(id).reg.exists();
    }
    if (const Place to = result_place(destination.inst()); !stores_phis) {
      transfer(Transfer::Jump, to);
      has_left_ = true;
      return;
    }
  }
  emitter_.jump(Emitter::label_of(target));
  has_left_ = true;
}

void Compiler::emit_branch(const Node& node) {
  const RegSet tested = begin_branch(node);
  const std::span<const BlockId> targets = function_->successors(block_);
  std::array moves = {edge_moves(targets[0]), edge_moves(targets[1])};
  const auto is_backward = [&](u32 side) { return liveness_.extent(targets[side]).start <= position_; };
  u32 taken = targets[0] == next_block_;
  if (targets[1 - taken] != next_block_)
    taken = moves[0].empty() == moves[1].empty() ? is_backward(1) : moves[1].empty();

  // Moves into registers that hold nothing can be made for both sides, which saves the jump of a stub.
  const Position end = position_ + kInstStep;
  const auto is_harmless = [&](const Move& move) {
    return move.to.is_register() && !(reg_set(move.to.reg, machine_.scratch) & tested) &&
           allocator_.is_free(move.to.reg, {end - 1, end});
  };
  const bool is_rare = (*function_)[targets[taken]].is_cold > (*function_)[block_].is_cold ||
                       loops_.depth(targets[taken]) < loops_.depth(block_);
  if (!is_rare && moves[taken].size() <= kMaxMovesBeforeBranch && std::ranges::all_of(moves[taken], is_harmless))
    move_all(moves[taken]);
  if (!moves[taken].empty() && moves[1 - taken].empty() && is_backward(taken)) {
    taken = 1 - taken;
  }
  const Label label = edge_label(targets[taken], moves[taken]);
  jump_on_test(taken == 0, label);
  note_edge(targets[taken], label);
  leave_for(targets[1 - taken], moves[1 - taken]);
}

void Compiler::emit_switch(const Inst& inst, const Node& node) {
  const std::span<const BlockId> successors = function_->successors(block_);
  SmallVector<u32, 32> order;
  for (u32 index = 0; index < successors.size(); ++index) order.push_back(index);
  std::ranges::sort(order, {}, [&](u32 index) { return successors[index]; });
  SmallVector<Label, 32> labels;
  labels.resize(successors.size());
  for (u32 at = 0; at < order.size(); ++at) {
    const BlockId target = successors[order[at]];
    const bool repeats = at > 0 && successors[order[at - 1]] == target;
    labels[order[at]] = repeats ? labels[order[at - 1]] : edge_label(target, edge_moves(target));
  }
  const Register value = in_register(operand(node, 0), node.type);
  has_left_ = !stubs_.empty();
  emitter_.switch_on(
      {inst, value, labels, machine_.helper, temporary(), has_left_ ? Label() : Emitter::label_of(next_block_)});
  for (u32 index = 0; checker_ && index < labels.size(); ++index) note_edge(successors[index], labels[index]);
}

}  // namespace quern::codegen::optimizing
