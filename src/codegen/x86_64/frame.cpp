#include "codegen/x86_64/frame.h"

namespace quern::codegen::x86_64 {

using enum Mnemonic;
using ir::Op;
using mc::CfiOp;

namespace {

constexpr u32 kStackAlignment = 16;
constexpr u32 kRedZoneSize = 128;
constexpr u32 kGuardPageSize = 4096;
constexpr i32 kCanaryThreadOffset = 40;
constexpr u64 kSmallSlotSize = 8;
// Half of what a displacement reaches, so that adding a small constant to a frame offset cannot overflow.
constexpr u64 kMaxFrameSize = u64{1} << 30;

void check_frame_size(u64 size) {
  if (size > kMaxFrameSize) throw CompileError{0, "the stack frame is larger than the limit of 1 GiB"};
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
  case Op::ReturnAddress: reads_frame_address |= inst.imm != 0; break;
  default: break;
  }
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
                       needs.outgoing_alignment > kStackAlignment;
  reserved_ = (has_frame_pointer_ ? bit(Reg::Rbp) : 0) | (aligned_area_alignment_ != 0 ? bit(kAlignedBase) : 0);
  base_ = has_frame_pointer_ ? Reg::Rbp : Reg::Rsp;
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
  saved_ = (registers | reserved_) & kCalleeSavedRegs & ~(has_frame_pointer_ ? bit(Reg::Rbp) : 0);
  pushed_to_ = 8 - 8 * (std::popcount(saved_) + has_frame_pointer_);
  lowest_ = pushed_to_;
  if (wants_canary()) {
    // The offset 0 means "none".
    lowest_ = std::min<i64>(lowest_, 0);
    canary_ = allocate(8, 8);
    needs_.has_calls = true;
  }
}

i32 Frame::allocate(u64 size, u32 alignment) {
  check_frame_size(size);
  lowest_ = (lowest_ - static_cast<i64>(size)) & -i64{alignment};
  check_frame_size(8 - lowest_);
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
  if (needs_.has_va_start) register_area_ = allocate(VaList::kRegisterAreaSize, kStackAlignment);
}

bool Frame::is_empty() const {
  const bool fits_red_zone = emitter_.options.red_zone && pushed_to_ - lowest_ <= kRedZoneSize;
  return !has_frame_pointer_ && saved_ == 0 && !needs_.has_calls && !needs_.has_inline_asm && !needs_.has_va_start &&
         (lowest_ == pushed_to_ || fits_red_zone);
}

void Frame::compute_size() {
  // Inline assembly may push or call.
  const bool is_leaf = !needs_.has_calls && !needs_.has_alloca && !needs_.has_inline_asm;
  const u64 used = pushed_to_ - lowest_;
  if (is_leaf && used <= (emitter_.options.red_zone ? kRedZoneSize : 0)) {
    stack_size_ = 0;
  } else {
    const i64 bottom = (lowest_ - static_cast<i64>(needs_.outgoing_size)) & -i64{kStackAlignment};
    check_frame_size(-bottom);
    stack_size_ = pushed_to_ - bottom;
  }
  bias_ = has_frame_pointer_ ? 0 : static_cast<i32>(stack_size_) - pushed_to_;
}

void Frame::note_stack_move(i32 pushed_bytes) {
  depth_ += pushed_bytes;
  if (!has_frame_pointer_) emitter_.code.cfi(CfiOp::DefCfaOffset, 0, depth_);
}

void Frame::adjust_stack(Mnemonic mnemonic, u32 bytes) {
  if (bytes == 0) return;
  emitter_.code.emit(mnemonic, Size::B64, Reg::Rsp, Imm{bytes});
  note_stack_move(mnemonic == Sub ? static_cast<i32>(bytes) : -static_cast<i32>(bytes));
}

// Moves rsp down to `limit`, touching each page on the way so that the guard page cannot be jumped over.
void Frame::probe_down_to(Reg limit) {
  CodeBuffer& code = emitter_.code;
  const Label touch = code.new_labels(2);
  const Label step(touch.index + 1);
  code.jump(step);
  code.bind(touch);
  code.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
  code.bind(step);
  code.emit(Sub, Size::B64, Reg::Rsp, Imm{kGuardPageSize});
  code.emit(Cmp, Size::B64, Reg::Rsp, limit);
  code.jump_if(Condition::A, touch);
  code.emit(Mov, Size::B64, Reg::Rsp, limit);
  code.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
}

void Frame::allocate_stack() {
  CodeBuffer& code = emitter_.code;
  const bool realigns = needs_.outgoing_alignment > kStackAlignment || emitter_.attributes & ir::kAttrRealignStack;
  const Imm alignment_mask{-i64{needs_.outgoing_alignment}};
  if (!emitter_.options.stack_clash_protection || stack_size_ + needs_.outgoing_alignment <= kGuardPageSize) {
    adjust_stack(Sub, stack_size_);
    if (realigns) code.emit(And, Size::B64, Reg::Rsp, alignment_mask);
    return;
  }
  code.emit(Lea, Size::B64, Reg::R11, mem(Reg::Rsp, -static_cast<i32>(stack_size_)));
  if (realigns) code.emit(And, Size::B64, Reg::R11, alignment_mask);
  depth_ += static_cast<i32>(stack_size_);
  if (!has_frame_pointer_) code.cfi(CfiOp::DefCfa, dwarf_number(Reg::R11), depth_);
  probe_down_to(Reg::R11);
  if (!has_frame_pointer_) code.cfi(CfiOp::DefCfaRegister, dwarf_number(Reg::Rsp));
}

void Frame::save_variadic_registers() {
  CodeBuffer& code = emitter_.code;
  const ArgumentAssigner& named = emitter_.module[emitter_.function->signature].used;
  const Mem area = at(register_area_);
  for (u32 index = named.integer_registers; index < std::size(kArgumentRegs); ++index) {
    code.emit(Mov, Size::B64, area + static_cast<i32>(index * 8), kArgumentRegs[index]);
  }
  if (emitter_.options.general_registers_only) return;
  const Label done = code.new_label();
  code.emit(Test, Size::B8, Reg::Rax, Reg::Rax);
  code.jump_if(Condition::E, done);
  for (u32 index = named.vector_registers; index < ArgumentAssigner::kVectorRegisters; ++index) {
    code.emit(Movups, Size::None, area + static_cast<i32>(VaList::kIntegerAreaSize + index * 16), xmm(index));
  }
  code.bind(done);
}

void Frame::note_variables(std::span<const bool> wanted) {
  constexpr u8 kDwarfRbx = 3, kDwarfRbp = 6;
  for (u32 index = 0; index < wanted.size() && !is_naked_; ++index) {
    const u32 entry = emitter_.function->slots[index].variable;
    if (entry == 0 || !wanted[index]) continue;
    emitter_.variables.push_back(
        {entry, slot(ir::SlotId(index)).displacement, slots_[index].is_overaligned ? kDwarfRbx : kDwarfRbp});
  }
}

void Frame::emit_prologue() {
  CodeBuffer& code = emitter_.code;
  compute_size();
  if (is_naked_) return;
  depth_ = 8;
  if (has_frame_pointer_) {
    code.emit(Push, Size::None, Reg::Rbp);
    depth_ += 8;
    code.cfi(CfiOp::DefCfaOffset, 0, depth_);
    code.cfi(CfiOp::Offset, dwarf_number(Reg::Rbp), -depth_);
    code.emit(Mov, Size::B64, Reg::Rbp, Reg::Rsp);
    code.cfi(CfiOp::DefCfaRegister, dwarf_number(Reg::Rbp));
  }
  for (RegSet left = saved_; left != 0; left &= left - 1) {
    code.emit(Push, Size::None, first_reg(left));
    note_stack_move(8);
    code.cfi(CfiOp::Offset, dwarf_number(first_reg(left)), -depth_);
  }
  allocate_stack();
  if (aligned_area_alignment_ != 0) {
    code.emit(Lea, Size::B64, kAlignedBase, at(aligned_area_) + static_cast<i32>(aligned_area_alignment_ - 1));
    code.emit(And, Size::B64, kAlignedBase, Imm{-i64{aligned_area_alignment_}});
  }
  if (needs_.has_va_start) save_variadic_registers();
  if (canary_ != 0) {
    code.emit(Mov, Size::B64, Reg::R11, thread_memory(kCanaryThreadOffset));
    code.emit(Mov, Size::B64, at(canary_), Reg::R11);
    code.emit(Xor, Size::B32, Reg::R11, Reg::R11);
  }
}

void Frame::emit_epilogue(bool ends_function) {
  CodeBuffer& code = emitter_.code;
  remembers_state_ = false;
  if (is_naked_ || is_empty()) return;
  if (canary_ != 0) {
    if (!canary_failure_) canary_failure_ = code.new_label();
    code.emit(Mov, Size::B64, Reg::R11, at(canary_));
    code.emit(Sub, Size::B64, Reg::R11, thread_memory(kCanaryThreadOffset));
    code.jump_if(Condition::Ne, canary_failure_);
  }
  remembers_state_ = !ends_function || canary_ != 0;
  if (remembers_state_) code.cfi(CfiOp::RememberState);
  const ScopedValue body_depth(depth_, depth_);
  const bool has_moved = stack_size_ != 0 || needs_.has_alloca || emitter_.attributes & ir::kAttrRealignStack ||
                         needs_.outgoing_alignment > kStackAlignment;
  if (!has_frame_pointer_) {
    adjust_stack(Add, stack_size_);
  } else if (has_moved && saved_ != 0) {
    code.emit(Lea, Size::B64, Reg::Rsp, at(pushed_to_));
  }
  for (RegSet left = saved_; left != 0; left ^= std::bit_floor(left)) {
    code.emit(Pop, Size::None, first_reg(std::bit_floor(left)));
    note_stack_move(-8);
  }
  if (!has_frame_pointer_) return;
  if (has_moved && saved_ == 0) {
    code.emit(Leave);
  } else {
    code.emit(Pop, Size::None, Reg::Rbp);
  }
  code.cfi(CfiOp::DefCfa, dwarf_number(Reg::Rsp), 8);
}

void Frame::after_exit() {
  if (remembers_state_) emitter_.code.cfi(CfiOp::RestoreState);
}

void Frame::end() {
  if (!canary_failure_) return;
  emitter_.code.bind(canary_failure_);
  emitter_.call(runtime_function(ir::RuntimeFunction::StackCheckFail));
}

// The new object takes the place of the outgoing arguments, which move below it.
void Frame::emit_alloca(Reg reg, u32 alignment) {
  CodeBuffer& code = emitter_.code;
  const i32 outgoing = static_cast<i32>(needs_.outgoing_size);
  code.emit(Neg, Size::B64, reg);
  code.emit(Lea, Size::B64, reg, mem(Reg::Rsp, reg, 1, outgoing));
  code.emit(And, Size::B64, reg, Imm{-i64{std::max(alignment, needs_.outgoing_alignment)}});
  const bool probes = emitter_.options.stack_clash_protection;
  code.emit(Lea, Size::B64, probes ? Reg::R11 : Reg::Rsp, mem(reg, -outgoing));
  if (probes) probe_down_to(Reg::R11);
}

void Frame::emit_va_start(const Mem& list, Reg scratch) {
  CodeBuffer& code = emitter_.code;
  const ArgumentAssigner& named = emitter_.module[emitter_.function->signature].used;
  code.emit(Mov, Size::B32, list + VaList::kIntegerOffset, Imm{i64{named.integer_registers} * 8});
  code.emit(Mov, Size::B32, list + VaList::kVectorOffset,
            Imm{VaList::kIntegerAreaSize + i64{named.vector_registers} * 16});
  code.emit(Lea, Size::B64, scratch, at(incoming_offset({.offset = named.stack_size})));
  code.emit(Mov, Size::B64, list + VaList::kStackArea, scratch);
  code.emit(Lea, Size::B64, scratch, at(register_area_));
  code.emit(Mov, Size::B64, list + VaList::kRegisterArea, scratch);
}

void Frame::emit_frame_query(Reg to, const ir::Inst& inst) {
  Mem frame = at(0);
  for (i32 level = 0; level < inst.imm; ++level) {
    emitter_.code.emit(Mov, Size::B64, to, frame);
    frame = mem(to);
  }
  if (inst.op == Op::FrameAddress) return emitter_.move(ir::kPointer, to, frame.base);
  emitter_.code.emit(Mov, Size::B64, to, frame + 8);
}

}  // namespace quern::codegen::x86_64
