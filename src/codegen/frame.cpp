#include "codegen/frame.h"

#include "base/limits.h"
#include "codegen/inline_asm.h"

namespace quern::codegen {

using ir::Op;
using mc::CfiOp;

namespace {

constexpr u64 kSmallSlotSize = 8;

void check_frame_size(u64 size) {
  if (size > limits::kFrameBytes) throw CompileError{0, "the stack frame is larger than the limit of 1 GiB"};
}

}  // namespace

void FrameNeeds::note(const Emitter& emitter, const ir::Inst& inst) {
  switch (inst.op) {
  case Op::Call:
  case Op::Invoke: {
    if (inst.has(ir::kForwardsVarargs))
      throw CompileError{0, "'__builtin_va_arg_pack' is used in a function that was not inlined"};
    const ArgumentAssigner& used = emitter.module[inst.signature()].used;
    has_calls = true;
    returns_twice |= inst.has(ir::kReturnsTwice);
    outgoing_size = std::max(outgoing_size, used.stack_size);
    outgoing_alignment = std::max(outgoing_alignment, used.stack_alignment);
    break;
  }
  case Op::ThreadAddress: has_calls |= emitter.thread_address_is_call(inst); break;
  case Op::Alloca:
  case Op::StackRestore: has_alloca = true; break;
  case Op::VaStart: has_va_start = true; break;
  case Op::Asm: has_inline_asm = true; break;
  case Op::FrameAddress: reads_frame_address = true; break;
  case Op::ReturnAddress: (inst.imm != 0 ? reads_frame_address : reads_return_address) = true; break;
  default: break;
  }
}

Register Frame::choose_aligned_base() const {
  RegSet candidates = machine_.callee_saved & machine_.general & ~bit(machine_.frame_pointer);
  for (const ir::Inst& inst : emitter_.function->insts) {
    if (inst.op == Op::Asm && inst.block) candidates &= ~plan_inline_asm(emitter_, inst, 0).demanded;
  }
  return candidates != 0 ? first_reg(candidates) : usual_aligned_base(machine_);
}

RegSet Frame::begin(const FrameNeeds& needs, bool wants_frame_pointer) {
  const bool realigns = emitter_.attributes & ir::kAttrRealignStack;
  needs_ = needs;
  check_frame_size(needs.outgoing_size);
  needs_.outgoing_size = align_up(needs.outgoing_size, needs.outgoing_alignment);
  is_naked_ = emitter_.attributes & ir::kAttrNaked;
  u32 alignment = 0;
  for (const ir::Slot& slot : emitter_.function->slots) alignment = std::max(alignment, slot.alignment);
  aligned_area_alignment_ = alignment > kStackAlignment || (realigns && alignment == kStackAlignment) ? alignment : 0;
  has_frame_pointer_ = wants_frame_pointer || needs.has_alloca || needs.reads_frame_address || realigns ||
                       signature().staging_offset || needs.outgoing_alignment > kStackAlignment;
  if (aligned_area_alignment_ != 0) aligned_base_ = choose_aligned_base();
  reserved_ =
      (has_frame_pointer_ ? bit(machine_.frame_pointer) : 0) | (aligned_area_alignment_ != 0 ? bit(aligned_base_) : 0);
  const bool can_use_stack_pointer = machine_.prefers_stack_pointer && !needs.has_alloca && !realigns_stack();
  base_ = has_frame_pointer_ && !can_use_stack_pointer ? machine_.frame_pointer : machine_.stack_pointer;
  bias_ = canary_ = register_area_ = 0;
  canary_failure_ = {};
  return reserved_;
}

bool Frame::wants_canary() const {
  const StackProtector level = emitter_.options.stack_protector;
  if (level == StackProtector::None || emitter_.attributes & (ir::kAttrNoStackProtector | ir::kAttrNaked)) return false;
  if (level == StackProtector::All || emitter_.attributes & ir::kAttrStackProtect) return true;
  if (level == StackProtector::Explicit) return false;
  const bool is_strong = level == StackProtector::Strong;
  const auto is_at_risk = [&](const ir::Slot& slot) {
    return is_strong ? slot.has_array || slot.has_char_array : slot.has_char_array && slot.size >= 8;
  };
  const auto& slots = emitter_.function->slots;
  return needs_.has_alloca || (is_strong && needs_.has_escaping_slot) ||
         std::any_of(slots.begin(), slots.end(), is_at_risk);
}

void Frame::save_registers(RegSet registers) {
  saved_ = (registers | reserved_) & machine_.callee_saved & ~(has_frame_pointer_ ? bit(machine_.frame_pointer) : 0);
  const bool has_canary = wants_canary();
  needs_.has_calls |= has_canary;
  lowest_ = pushed_to_ = place_saved_registers();
  if (has_canary) {
    // The offset 0 means "none".
    lowest_ = std::min<i64>(lowest_, 0);
    canary_ = allocate(8, 8);
  }
  if (const std::optional<u64> first = signature().staging_offset) {
    if (signature().is_variadic)
      throw CompileError{0, "a variadic function cannot have a vector in a ymm or zmm register"};
    staging_bias_ = allocate(named_arguments().stack_size - *first, kStackAlignment) - static_cast<i32>(*first);
    if (signature().result.is_wide_vector) staged_result_ = allocate(2 * signature().result.size, kStackAlignment);
  }
}

i32 Frame::allocate(u64 size, u32 alignment) {
  check_frame_size(size);
  lowest_ = (lowest_ - static_cast<i64>(size)) & -i64{alignment};
  check_frame_size(incoming_offset({}) - lowest_);
  return static_cast<i32>(lowest_);
}

// Small objects go first, where short displacements reach them. With a canary, arrays do, so that an overrun meets the
// canary and not another variable.
void Frame::allocate_slots(std::span<const bool> wanted) {
  const auto& slots = emitter_.function->slots;
  slots_.clear();
  slots_.extend(slots.size());
  u64 aligned_size = 0;
  for (const bool is_first_pass : {true, false}) {
    for (u32 index = 0; index < slots.size(); ++index) {
      const ir::Slot& slot = slots[index];
      const bool goes_first = canary_ != 0 ? slot.has_array || slot.has_char_array : slot.size <= kSmallSlotSize;
      if (!wanted[index] || goes_first != is_first_pass) continue;
      if (aligned_area_alignment_ != 0 && slot.alignment >= kStackAlignment) {
        aligned_size = align_up(aligned_size, slot.alignment);
        slots_[index] = {static_cast<i32>(aligned_size), true};
        aligned_size += slot.size;
        check_frame_size(aligned_size);
      } else {
        slots_[index] = {allocate(slot.size, slot.alignment), false};
      }
    }
  }
  if (aligned_area_alignment_ != 0) aligned_area_ = allocate(aligned_size + aligned_area_alignment_, 1);
  if (needs_.has_va_start) register_area_ = allocate(register_area_size_, kStackAlignment);
}

bool Frame::is_empty() const {
  const bool fits_red_zone = pushed_to_ - lowest_ <= red_zone_size();
  return !has_frame_pointer_ && saved_ == 0 && !needs_.has_calls && !needs_.has_inline_asm && !needs_.has_va_start &&
         fits_red_zone;
}

void Frame::compute_size() {
  // Inline assembly may push or call.
  const bool is_leaf = !needs_.has_calls && !needs_.has_alloca && !needs_.has_inline_asm;
  const u64 used = pushed_to_ - lowest_;
  if (is_leaf && used <= red_zone_size()) {
    stack_size_ = 0;
  } else {
    const i64 bottom = (lowest_ - static_cast<i64>(needs_.outgoing_size)) & -i64{kStackAlignment};
    check_frame_size(incoming_offset({}) - bottom);
    stack_size_ = pushed_to_ - bottom;
  }
  bias_ = base_ == machine_.frame_pointer ? 0 : static_cast<i32>(stack_size_) - pushed_to_;
}

void Frame::note_variables(std::span<const bool> wanted) {
  for (u32 index = 0; index < wanted.size() && !is_naked_; ++index) {
    if (!wanted[index]) continue;
    const Register base = slots_[index].is_overaligned ? aligned_base_ : machine_.frame_pointer;
    emitter_.recorder.note_slot(emitter_.function->slots[index], machine_.dwarf_number(base), slots_[index].offset);
  }
}

void Frame::emit_prologue() {
  compute_size();
  if (is_naked_) return;
  enter();
  if (needs_.has_va_start) save_variadic_registers(named_arguments());
  if (canary_ != 0) store_canary();
}

void Frame::emit_epilogue(bool ends_function) {
  remembers_state_ = false;
  if (is_naked_ || is_empty()) return;
  if (canary_ != 0) {
    if (!canary_failure_) canary_failure_ = emitter_.buffer.new_label();
    check_canary(canary_failure_);
  }
  remembers_state_ = !ends_function || canary_ != 0;
  if (remembers_state_) emitter_.buffer.cfi(CfiOp::RememberState);
  leave();
}

void Frame::after_exit() {
  if (remembers_state_) emitter_.buffer.cfi(CfiOp::RestoreState);
}

void Frame::end() {
  if (!canary_failure_) return;
  emitter_.buffer.bind(canary_failure_);
  emitter_.transfer(Transfer::Call, runtime_function(ir::RuntimeFunction::StackCheckFail));
}

void Frame::emit_frame_query(Register to, const ir::Inst& inst) {
  Memory frame = at(0);
  for (i32 level = 0; level < inst.imm; ++level) {
    emitter_.load(ir::kPointer, to, frame);
    frame = memory_at(to);
  }
  if (inst.op == Op::FrameAddress) return emitter_.move(ir::kPointer, to, inst.imm == 0 ? machine_.frame_pointer : to);
  emitter_.load(ir::kPointer, to, frame + 8);
  strip_return_address(to);
}

}  // namespace quern::codegen
