// A function's stack frame: its layout, prologue and epilogue with their unwind records, the stack protector, stack
// probes, alloca and the register save area of a variadic function.
//
// From the top: arguments, return address, saved rbp if it is the frame pointer, other saved registers, canary,
// objects, dynamic allocations, outgoing arguments. Objects are placed by their offset from where rbp would point.
#pragma once

#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {

// What the function's instructions ask of its frame. A back end notes each instruction before it assigns registers.
struct FrameNeeds {
  bool has_calls = false;
  bool has_alloca = false;
  bool has_va_start = false;
  bool has_inline_asm = false;
  bool returns_twice = false;
  bool reads_frame_address = false;
  bool has_escaping_slot = false;  // set by the back end, for -fstack-protector-strong
  u32 outgoing_alignment = 16;
  u64 outgoing_size = 0;

  void note(const Emitter& emitter, const ir::Inst& inst);
};

class Frame {
 public:
  // Points at the slots that are aligned to more than 16 bytes, if there are any.
  static constexpr Reg kAlignedBase = Reg::Rbx;

  explicit Frame(Emitter& emitter) : emitter_(emitter) {}

  // Step 1. Returns the registers that the frame keeps for itself: rbp, kAlignedBase, both or neither.
  RegSet begin(const FrameNeeds& needs, bool wants_frame_pointer);
  // Step 2: the callee-saved registers that the body changes.
  void save_registers(RegSet registers);
  // Step 3. `wanted` has an entry for each slot. allocate() is for spills, aligned to at most 16, and returns an
  // offset.
  void allocate_slots(std::span<const bool> wanted);
  i32 allocate(u64 size, u32 alignment);
  // Step 4, after which the addresses below are known. Keeps the argument registers, rax and r10; changes r11.
  void emit_prologue();
  // Undoes the prologue, up to the ret or the jump of a tail call, which must be followed by after_exit(). Changes r11.
  void emit_epilogue(bool ends_function);
  void after_exit();
  // After the prologue: tells the emitter where the slots that debug records name lie. It needs a frame pointer.
  void note_variables(std::span<const bool> wanted);
  // Cold code that follows the body.
  void end();

  bool has_frame_pointer() const { return has_frame_pointer_; }
  // No prologue is needed: nothing is saved and rsp stays where it is.
  bool is_empty() const;

  Mem at(i32 offset) const { return mem(base_, offset + bias_); }
  Mem slot(ir::SlotId id) const {
    const SlotPlace place = slots_[id.index];
    return place.is_overaligned ? mem(kAlignedBase, place.offset) : at(place.offset);
  }
  // The offset of a Stack or StackCopy parameter.
  static i32 incoming_offset(const ir::AbiValue& value) { return static_cast<i32>(value.offset) + 16; }
  static Mem outgoing(const ir::AbiValue& value) { return mem(Reg::Rsp, static_cast<i32>(value.offset)); }

  // Turns the size in `reg` into the address of new stack memory. Changes r11. StackSave and StackRestore only move
  // rsp.
  void emit_alloca(Reg reg, u32 alignment);
  void emit_va_start(const Mem& list, Reg scratch);
  // FrameAddress or ReturnAddress.
  void emit_frame_query(Reg to, const ir::Inst& inst);

 private:
  struct SlotPlace {
    i32 offset;
    bool is_overaligned;
  };

  bool wants_canary() const;
  void compute_size();
  void allocate_stack();
  void probe_down_to(Reg limit);
  void save_variadic_registers();
  void adjust_stack(Mnemonic mnemonic, u32 bytes);
  void note_stack_move(i32 pushed_bytes);

  Emitter& emitter_;
  FrameNeeds needs_;
  FlatVector<SlotPlace> slots_;
  RegSet reserved_ = 0;
  RegSet saved_ = 0;  // without the frame pointer
  bool has_frame_pointer_ = false;
  bool is_naked_ = false;
  Reg base_ = Reg::Rbp;
  i32 bias_ = 0;
  i64 lowest_ = 0;      // the offset of the last object allocated
  i32 pushed_to_ = 0;   // the offset of rsp after the pushes
  u32 stack_size_ = 0;  // what the prologue subtracts after them
  i32 depth_ = 0;       // the CFA less rsp, while a prologue or epilogue is emitted
  i32 canary_ = 0;      // 0: none
  i32 register_area_ = 0;
  i32 aligned_area_ = 0;
  u32 aligned_area_alignment_ = 0;
  Label canary_failure_;
  bool remembers_state_ = false;
};

}  // namespace quern::codegen::x86_64
