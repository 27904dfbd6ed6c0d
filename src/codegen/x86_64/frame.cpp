// The x86-64 prologue and epilogue with their unwind records, the stack protector, stack probes, alloca and the
// register save area of a variadic function. Only r11 is changed on the way.
#include "codegen/frame.h"

#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {
namespace {

using enum Mnemonic;
using mc::CfiOp;

constexpr i32 kCanaryThreadOffset = 40;

class Frame final : public codegen::Frame {
 public:
  explicit Frame(Emitter& emitter) : codegen::Frame(emitter, VaList::kRegisterAreaSize), code_(emitter.code) {}

  void emit_alloca(Register reg, u32 alignment) override;
  void emit_va_start(const Memory& list, Register scratch) override;
  void load_staged(const ir::Signature& callee) override;
  void store_staged(const ir::Signature& callee) override;

 private:
  i32 place_saved_registers() override { return 8 - 8 * (std::popcount(saved_) + has_frame_pointer_); }
  void enter() override;
  void leave() override;
  void save_variadic_registers(const ArgumentAssigner& named) override;
  void store_canary() override;
  void check_canary(Label failure) override;

  void receive_staged();
  void move_wide(u64 size, u32 number, const Memory& memory, bool is_store);
  void allocate_stack();
  void probe_down_to(Reg limit);
  void adjust_stack(Mnemonic mnemonic, u32 bytes);
  void note_stack_move(i32 pushed_bytes);

  CodeBuffer& code_;
  i32 depth_ = 0;  // the CFA less rsp, while a prologue or epilogue is emitted
};

void Frame::note_stack_move(i32 pushed_bytes) {
  depth_ += pushed_bytes;
  if (!has_frame_pointer_) code_.cfi(CfiOp::DefCfaOffset, 0, depth_);
}

void Frame::adjust_stack(Mnemonic mnemonic, u32 bytes) {
  if (bytes == 0) return;
  code_.emit(mnemonic, Size::B64, Reg::Rsp, Imm{bytes});
  note_stack_move(mnemonic == Sub ? static_cast<i32>(bytes) : -static_cast<i32>(bytes));
}

// Moves rsp down to `limit`, touching each page on the way so that the guard page cannot be jumped over.
void Frame::probe_down_to(Reg limit) {
  const Label touch = code_.new_labels(2);
  const Label step(touch.index + 1);
  code_.jump(step);
  code_.bind(touch);
  code_.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
  code_.bind(step);
  code_.emit(Sub, Size::B64, Reg::Rsp, Imm{kGuardPageSize});
  code_.emit(Cmp, Size::B64, Reg::Rsp, limit);
  code_.jump_if(Condition::A, touch);
  code_.emit(Mov, Size::B64, Reg::Rsp, limit);
  code_.emit(Or, Size::B64, mem(Reg::Rsp), Imm{0});
}

void Frame::allocate_stack() {
  const bool realigns = realigns_stack();
  const Imm alignment_mask{-i64{needs_.outgoing_alignment}};
  if (!emitter_.options.stack_clash_protection || stack_size_ + needs_.outgoing_alignment <= kGuardPageSize) {
    adjust_stack(Sub, stack_size_);
    if (realigns) code_.emit(And, Size::B64, Reg::Rsp, alignment_mask);
    return;
  }
  code_.emit(Lea, Size::B64, Reg::R11, mem(Reg::Rsp, -static_cast<i32>(stack_size_)));
  if (realigns) code_.emit(And, Size::B64, Reg::R11, alignment_mask);
  depth_ += static_cast<i32>(stack_size_);
  if (!has_frame_pointer_) code_.cfi(CfiOp::DefCfa, dwarf_number(Reg::R11), depth_);
  probe_down_to(Reg::R11);
  if (!has_frame_pointer_) code_.cfi(CfiOp::DefCfaRegister, dwarf_number(Reg::Rsp));
}

void Frame::save_variadic_registers(const ArgumentAssigner& named) {
  const Memory area = at(register_area_);
  for (u32 index = named.integer_registers; index < machine_.integer_arguments.size(); ++index) {
    code_.emit(Mov, Size::B64, area + static_cast<i32>(index * 8), machine_.integer_arguments[index]);
  }
  if (emitter_.options.general_registers_only) return;
  const Label done = code_.new_label();
  code_.emit(Test, Size::B8, Reg::Rax, Reg::Rax);
  code_.jump_if(Condition::E, done);
  for (u32 index = named.vector_registers; index < ArgumentAssigner::kVectorRegisters; ++index) {
    code_.emit(Movups, Size::None, area + static_cast<i32>(VaList::kIntegerAreaSize + index * 16), xmm(index));
  }
  code_.bind(done);
}

void Frame::move_wide(u64 size, u32 number, const Memory& memory, bool is_store) {
  const Operand reg(xmm(number), size_of_bytes(size)), place(Mem(memory), size_of_bytes(size));
  code_.emit(Vmovups, size_of_bytes(size), is_store ? place : reg, is_store ? reg : place);
}

void Frame::load_staged(const ir::Signature& callee) {
  for (const ir::AbiValue& operand : callee.operands) {
    if (operand.is_staged && operand.size != 0) move_wide(operand.size, operand.index, outgoing(operand), false);
  }
}

// The rest of the code uses SSE's encodings, which are slow while the upper halves of the registers hold anything.
void Frame::store_staged(const ir::Signature& callee) {
  if (callee.result.is_wide_vector) {
    code_.emit(Mov, Size::B64, Reg::Rax, outgoing(callee.operands[0]));
    move_wide(callee.result.size, 0, memory_at(Reg::Rax), true);
  }
  code_.emit(Vzeroupper);
}

void Frame::receive_staged() {
  for (const ir::AbiValue& operand : signature().operands) {
    if (operand.is_staged && operand.size != 0)
      move_wide(operand.size, operand.index, at(incoming_offset(operand)), true);
  }
  code_.emit(Vzeroupper);
  if (!signature().result.is_wide_vector) return;
  const auto size = static_cast<i32>(signature().result.size);
  code_.emit(Lea, Size::B64, Reg::R11, at(staged_result_) + size);
  code_.emit(And, Size::B64, Reg::R11, Imm{-size});
  code_.emit(Mov, Size::B64, at(incoming_offset(signature().operands[0])), Reg::R11);
}

void Frame::enter() {
  depth_ = 8;
  if (has_frame_pointer_) {
    code_.emit(Push, Size::None, Reg::Rbp);
    depth_ += 8;
    code_.cfi(CfiOp::DefCfaOffset, 0, depth_);
    code_.cfi(CfiOp::Offset, dwarf_number(Reg::Rbp), -depth_);
    code_.emit(Mov, Size::B64, Reg::Rbp, Reg::Rsp);
    code_.cfi(CfiOp::DefCfaRegister, dwarf_number(Reg::Rbp));
  }
  for (RegSet left = saved_; left != 0; left &= left - 1) {
    code_.emit(Push, Size::None, first_reg(left));
    note_stack_move(8);
    code_.cfi(CfiOp::Offset, dwarf_number(first_reg(left)), -depth_);
  }
  allocate_stack();
  if (aligned_area_alignment_ != 0) {
    code_.emit(Lea, Size::B64, aligned_base_, at(aligned_area_) + static_cast<i32>(aligned_area_alignment_ - 1));
    code_.emit(And, Size::B64, aligned_base_, Imm{-i64{aligned_area_alignment_}});
  }
  if (signature().staging_offset) receive_staged();
}

void Frame::store_canary() {
  code_.emit(Mov, Size::B64, Reg::R11, thread_memory(kCanaryThreadOffset));
  code_.emit(Mov, Size::B64, at(canary_), Reg::R11);
  code_.emit(Xor, Size::B32, Reg::R11, Reg::R11);
}

void Frame::check_canary(Label failure) {
  code_.emit(Mov, Size::B64, Reg::R11, at(canary_));
  code_.emit(Sub, Size::B64, Reg::R11, thread_memory(kCanaryThreadOffset));
  code_.jump_if(Condition::Ne, failure);
}

void Frame::leave() {
  if (signature().result.is_wide_vector) {
    code_.emit(Mov, Size::B64, Reg::R11, at(incoming_offset(signature().operands[0])));
    move_wide(signature().result.size, 0, memory_at(Reg::R11), false);
  }
  const ScopedValue body_depth(depth_, depth_);
  const bool has_moved = stack_size_ != 0 || needs_.has_alloca || realigns_stack();
  if (!has_frame_pointer_) {
    adjust_stack(Add, stack_size_);
  } else if (has_moved && saved_ != 0) {
    code_.emit(Lea, Size::B64, Reg::Rsp, at(pushed_to_));
  }
  for (RegSet left = saved_; left != 0; left ^= std::bit_floor(left)) {
    code_.emit(Pop, Size::None, first_reg(std::bit_floor(left)));
    note_stack_move(-8);
  }
  if (!has_frame_pointer_) return;
  if (has_moved && saved_ == 0) {
    code_.emit(Leave);
  } else {
    code_.emit(Pop, Size::None, Reg::Rbp);
  }
  code_.cfi(CfiOp::DefCfa, dwarf_number(Reg::Rsp), 8);
}

// The new object takes the place of the outgoing arguments, which move below it.
void Frame::emit_alloca(Register reg, u32 alignment) {
  const i32 outgoing = static_cast<i32>(needs_.outgoing_size);
  code_.emit(Neg, Size::B64, reg);
  code_.emit(Lea, Size::B64, reg, mem(Reg::Rsp, reg, 1, outgoing));
  code_.emit(And, Size::B64, reg, Imm{-i64{std::max(alignment, needs_.outgoing_alignment)}});
  const bool probes = emitter_.options.stack_clash_protection;
  code_.emit(Lea, Size::B64, probes ? Reg::R11 : Reg::Rsp, mem(reg, -outgoing));
  if (probes) probe_down_to(Reg::R11);
}

void Frame::emit_va_start(const Memory& list, Register scratch) {
  const ArgumentAssigner& named = named_arguments();
  code_.emit(Mov, Size::B32, list + VaList::kIntegerOffset, Imm{i64{named.integer_registers} * 8});
  code_.emit(Mov, Size::B32, list + VaList::kVectorOffset,
             Imm{VaList::kIntegerAreaSize + i64{named.vector_registers} * 16});
  code_.emit(Lea, Size::B64, scratch, at(incoming_offset({.offset = named.stack_size})));
  code_.emit(Mov, Size::B64, list + VaList::kStackArea, scratch);
  code_.emit(Lea, Size::B64, scratch, at(register_area_));
  code_.emit(Mov, Size::B64, list + VaList::kRegisterArea, scratch);
}

}  // namespace

std::unique_ptr<codegen::Frame> Emitter::make_frame() { return std::make_unique<Frame>(*this); }

}  // namespace quern::codegen::x86_64
