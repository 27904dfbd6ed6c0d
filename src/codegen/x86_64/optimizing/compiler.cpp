// The optimizing back end's steps, its walk over the function, and the moves and jumps between blocks.
#include "codegen/x86_64/optimizing/compiler.h"

#include "codegen/legalize.h"
#include "codegen/x86_64/optimizing/shrink_wrap.h"

namespace quern::codegen::x86_64 {

std::unique_ptr<FunctionCompiler> make_optimizing_compiler(Emitter& emitter) {
  return std::make_unique<optimizing::Compiler>(emitter);
}

namespace optimizing {

using enum Mnemonic;

namespace {

// Ordering the moves of an edge takes time cubic in their number, at worst.
constexpr u32 kMaxPhis = 500;
constexpr u32 kMaxMovesBeforeBranch = 2;
constexpr u32 kLoopAlignment = 16;
constexpr u32 kMaxLoopPadding = 10;

}  // namespace

Compiler::Compiler(Emitter& emitter)
    : emitter_(emitter),
      code_(emitter.code),
      baseline_(make_baseline_compiler(emitter)),
      frame_(emitter),
      allocator_(emitter, cfg_, loops_, selection_, liveness_) {}

void Compiler::compile() {
  function_ = emitter_.function;
  if (!prepare()) return baseline_->compile();
  if (!try_compile(0)) QUERN_CHECK(try_compile(bit(Reg::R10)));
}

// Returns false for the functions that are left to the baseline: those that ask for it, that setjmp may come back to,
// whose assembly wants the x87 or a scratch register, or that are too tangled to allocate in reasonable time.
bool Compiler::prepare() {
  if ((emitter_.attributes & (ir::kAttrNaked | ir::kAttrNoOptimize)) || emitter_.options.general_registers_only)
    return false;
  legalize(emitter_.module, *function_, emitter_.options.optimize_size);
  analyze();
  if (selection_.needs().returns_twice) return false;
  frame_regs_ = frame_.begin(selection_.needs(), !emitter_.options.omit_frame_pointer);
  uses_x87_ = false;
  const auto is_awkward = [](const AsmPlace& place) {
    return place.kind == AsmPlace::Kind::X87 || place.reg == Reg::Rsp || place.reg == kScratch ||
           place.reg == kVectorScratch || place.reg == kOtherVectorScratch;
  };
  for (const BlockId block : cfg_.order()) {
    u32 phi_count = 0;
    for (const InstId id : function_->insts_of(block)) {
      const Inst& inst = (*function_)[id];
      phi_count += inst.op == Op::Phi;
      uses_x87_ |= inst.type == Type::F80 || selection_[id].type == Type::F80;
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
#ifndef NDEBUG
  allocator_.check();
#endif
}

bool Compiler::try_compile(RegSet withheld) {
  allocate(withheld);
  emitter_.begin();
  frame_.begin(selection_.needs(), !emitter_.options.omit_frame_pointer);
  frame_.save_registers(allocator_.used_registers());
  frame_.allocate_slots(selection_.used_slots());
  if (uses_x87_) x87_bytes_ = frame_.allocate(16, 16);
  home_offsets_.clear();
  for (const u8 size : allocator_.home_sizes()) home_offsets_.push_back(frame_.allocate(size, size));
  spare_regs_ = kGeneralRegs & (kCallerSavedRegs | allocator_.used_registers()) & ~frame_regs_;
  cached_.assign(function_->insts.size(), {});
  lacks_temporary_ = false;
  epilogue_ = {};
  has_frame_ = false;

  const std::span<const BlockId> layout = function_->layout;
  for (u32 index = 0; index < layout.size(); ++index) {
    next_block_ = index + 1 < layout.size() ? layout[index + 1] : BlockId();
    if (cfg_.is_reachable(layout[index])) {
      emit_block(layout[index]);
    } else if ((*function_)[layout[index]].label) {
      emitter_.bind_block(layout[index]);
      code_.emit(Ud2);
    }
  }
  emit_stubs();
  frame_.end();
  emitter_.end();
  return !lacks_temporary_;
}

void Compiler::enter_block(BlockId block) {
  const ir::LoopId loop = loops_.loop_of(block);
  const Segment extent = liveness_.extent(block);
  const bool is_hot_loop = loops_.is_header(block) && loops_[loop].is_innermost && !(*function_)[block].is_cold;
  if (is_hot_loop && !emitter_.options.optimize_size) code_.align(kLoopAlignment, kMaxLoopPadding);
  emitter_.bind_block(block);
  if (block == frame_block_) {
    frame_.emit_prologue();
    has_frame_ = !frame_.is_empty();
  }
  block_ = block;
  position_ = extent.start;
  temporaries_ = 0;
  keeps_flags_ = has_left_ = false;
  sets_zero_flag_ = {};
  for (const u32 index : loop ? allocator_.caches_of(loop) : std::span<const u32>()) {
    cached_[allocator_.bundle(index).first.index] = {allocator_.bundle(index).reg, extent.start, extent.end};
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
    had_zero_flag_ = std::exchange(sets_zero_flag_, {});
    if ((*function_)[id].location != 0) emitter_.note_location((*function_)[id]);
    fill_caches();
    emit_inst(id, Inst((*function_)[id]), selection_[id]);
    if (has_left_) break;
  }
  const Op exit = function_->terminator(block).op;
  if (has_left_ || exit == Op::Return || exit == Op::IndirectJump) emit_stubs();
}

void Compiler::emit_inst(InstId id, const Inst& inst, const Node& node) {
  const Op op = inst.op;
  if ((op >= Op::FAdd && op <= Op::FSqrt) || (is_vector(inst.type) && op >= Op::Add && op <= Op::FCmp))
    return emit_float_operation(id, inst, node);
  if (op >= Op::Add && op <= Op::Xor) return emit_arithmetic(id, inst, node);
  if (op >= Op::Shl && op <= Op::RotR) return emit_shift(id, inst, node);
  if ((op >= Op::SDiv && op <= Op::UMulHigh) || op == Op::UMulOverflow) return emit_wide_arithmetic(id, inst, node);
  if (op >= Op::Neg && op <= Op::ByteSwap) return emit_unary(id, inst, node);
  if (op >= Op::SAddOverflow && op <= Op::FCmp) return emit_truth(id, emit_test(node));
  switch (op) {
  case Op::Copy: return define(id, operand(node, 0));
  case Op::Select: return emit_select(id, inst, node);
  case Op::ZExt:
  case Op::SExt: return emit_extension(id, op == Op::ZExt ? Movzx : Movsx, inst.type, node.type, operand(node, 0));
  case Op::FConvert:
  case Op::SIToF:
  case Op::FToSI: return emit_float_conversion(id, inst, node);
  case Op::Bitcast:
  case Op::Splat:
  case Op::ExtractLane:
  case Op::Shuffle: return emit_lane_operation(id, inst, node);
  case Op::Load:
  case Op::AtomicLoad: {
    const Mem from = address(node.address);
    if (inst.type == Type::F80)
      return store(node.is_needed ? result_place(id).memory : frame_.at(x87_bytes_), from, inst.type);
    temporaries_ = 0;
    const Reg result = result_register(id);
    emitter_.load(inst.type, result, from);
    return define(id, result);
  }
  case Op::Store: return emit_store(node);
  case Op::MemCopy: {
    const Mem to = address(node.address);
    const Mem from = address({.base = node.operands[1]});
    return emitter_.copy_bytes(to, from, function_->integer_value(node.operands[2]), Reg::Rax, kVectorScratch);
  }
  case Op::MemSet: {
    const Mem to = address(node.address);
    const u8 byte = function_->integer_value(node.operands[1]);
    return emitter_.fill_bytes(to, byte, function_->integer_value(node.operands[2]), byte ? temporary() : Reg::None,
                               kVectorScratch);
  }
  case Op::Prefetch: return emitter_.prefetch(inst, address(node.address));
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: return emit_atomic(id, inst, node);
  case Op::Fence: return emitter_.fence(inst);
  case Op::Call:
  case Op::Invoke: return emit_call(id, inst, node);
  case Op::Asm: return emit_asm(id, inst);
  case Op::DebugTrap: return code_.emit(Int3);
  case Op::Jump: {
    Moves moves = edge_moves(function_->successors(block_)[0]);
    return leave_for(function_->successors(block_)[0], moves);
  }
  case Op::Branch: return emit_branch(node);
  case Op::Switch: return emit_switch(inst, node);
  case Op::IndirectJump: return code_.emit(Jmp, Size::B64, in_register(operand(node, 0), ir::kPointer));
  case Op::Return: return emit_return(inst);
  case Op::Unreachable:
  case Op::Trap: has_left_ = true; return code_.emit(Ud2);
  case Op::ThreadAddress:
  case Op::Alloca:
  case Op::StackSave:
  case Op::StackRestore:
  case Op::FrameAddress:
  case Op::ReturnAddress:
  case Op::TypeSelector:
  case Op::VaStart: return emit_frame_operation(id, inst, node);
  default: QUERN_UNREACHABLE("an operation was not legalized");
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
    moves.push_back({cache.reg, place_at(cache.first, end), whole_type(cache.first)});
  }
  return moves;
}

Label Compiler::edge_label(BlockId target, const Moves& moves, bool is_landing) {
  if (moves.empty() && !(is_landing && starts_with_phi(target))) return Emitter::label_of(target);
  const Label label = code_.new_label();
  stubs_.push_back({label, target, stub_moves_.size(), moves.size(), is_landing});
  stub_moves_.append(moves);
  return label;
}

// Stubs wait for the next place that nothing falls into.
void Compiler::emit_stubs() {
  keeps_flags_ = false;
  for (const Stub& stub : stubs_) {
    code_.bind(stub.label);
    if (stub.is_landing && emitter_.options.protect_branches) code_.emit(Endbr64);
    Moves moves;
    moves.append({stub_moves_.data() + stub.first_move, stub.move_count});
    move_all(moves);
    if (stub.target != next_block_ || &stub != &stubs_.back()) code_.jump(Emitter::label_of(stub.target));
  }
  stubs_.clear();
  stub_moves_.clear();
}

void Compiler::leave_for(BlockId target, Moves& moves) {
  keeps_flags_ = false;
  move_all(moves);
  // The unwind records of a stub must agree with those of its edge.
  if (target == next_block_ && (target != frame_block_ || stubs_.empty())) return;
  // Each computed goto gets its own copy of the jump, which the processor then predicts apart from the others.
  const InstId exit = (*function_)[target].last;
  const Value destination = selection_[exit].operands[0];
  if ((*function_)[exit].op == Op::IndirectJump &&
      liveness_.position(exit) == liveness_.extent(target).start + kInstStep && destination.is_inst() &&
      (*function_)[destination.inst()].block == target) {
    bool stores_phis = false;
    for (InstId id = (*function_)[target].first; (*function_)[id].op == Op::Phi; id = (*function_)[id].next) {
      stores_phis |= allocator_.bundle_of(id).stores_definitions && allocator_.bundle_of(id).reg != Reg::None;
    }
    if (const Place to = result_place(destination.inst()); !stores_phis) {
      code_.emit(Jmp, Size::B64, to.is_register() ? Operand(to.reg) : Operand(to.memory));
      has_left_ = true;
      return;
    }
  }
  code_.jump(Emitter::label_of(target));
  has_left_ = true;
}

void Compiler::emit_branch(const Node& node) {
  const FloatCondition condition = emit_test(node);
  const std::span<const BlockId> targets = function_->successors(block_);
  std::array moves = {edge_moves(targets[0]), edge_moves(targets[1])};
  const auto is_backward = [&](u32 side) { return liveness_.extent(targets[side]).start <= position_; };
  u32 taken = targets[0] == next_block_;
  if (targets[1 - taken] != next_block_)
    taken = moves[0].empty() == moves[1].empty() ? is_backward(1) : moves[1].empty();

  // Moves into registers that hold nothing can be made for both sides, which saves the jump of a stub.
  const Position end = position_ + kInstStep;
  const auto is_harmless = [&](const Move& move) {
    return move.to.is_register() && allocator_.is_free(move.to.reg, {end - 1, end});
  };
  const bool is_rare = (*function_)[targets[taken]].is_cold > (*function_)[block_].is_cold ||
                       loops_.depth(targets[taken]) < loops_.depth(block_);
  if (!is_rare && moves[taken].size() <= kMaxMovesBeforeBranch && std::ranges::all_of(moves[taken], is_harmless))
    move_all(moves[taken]);
  if (!moves[taken].empty() && moves[1 - taken].empty() && is_backward(taken)) {
    taken = 1 - taken;
  }
  emitter_.jump_if(condition, taken == 0, edge_label(targets[taken], moves[taken]));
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
  const Reg value = in_register(operand(node, 0), node.type);
  has_left_ = !stubs_.empty();
  emitter_.switch_on(inst, value, labels, Reg::Rax, temporary(), has_left_ ? Label() : Emitter::label_of(next_block_));
}

}  // namespace optimizing
}  // namespace quern::codegen::x86_64
