// A function's stack frame: its layout, and what a target's prologue and epilogue work from.
//
// From the top: arguments, return address, the saved frame pointer if one is kept, other saved registers, canary,
// objects, dynamic allocations, outgoing arguments. Objects are placed by their offset from where the frame pointer
// would point, which is 16 bytes below the arguments.
#pragma once

#include "codegen/emitter.h"

namespace quern::codegen {

// Whether the call is made by a jump, after the epilogue.
inline bool is_tail_call(const ir::Module& module, const ir::Inst& inst) {
  return inst.op == ir::Op::Call && inst.has(ir::kTailCall) && !inst.has(ir::kForwardsVarargs) &&
         module[inst.signature()].used.stack_size == 0;
}

// What the function's instructions ask of its frame. A back end notes each instruction before it assigns registers.
struct FrameNeeds {
  bool has_calls = false;
  bool has_alloca = false;
  bool has_va_start = false;
  bool has_inline_asm = false;
  bool returns_twice = false;
  bool reads_frame_address = false;
  bool reads_return_address = false;
  bool has_escaping_slot = false;  // set by the back end, for -fstack-protector-strong
  u32 outgoing_alignment = 16;
  u64 outgoing_size = 0;

  void note(const Emitter& emitter, const ir::Inst& inst);
};

class Frame {
 public:
  virtual ~Frame() = default;

  // Step 1. Returns the registers that the frame keeps for itself: the frame pointer, and a callee-saved one that
  // points at the slots that are aligned to more than 16 bytes. It may need neither.
  RegSet begin(const FrameNeeds& needs, bool wants_frame_pointer);
  // Step 2: the callee-saved registers that the body changes.
  void save_registers(RegSet registers);
  // Step 3. `wanted` has an entry for each slot. allocate() is for spills, aligned to at most 16, and returns an
  // offset.
  void allocate_slots(std::span<const bool> wanted);
  i32 allocate(u64 size, u32 alignment);
  // Step 4, after which the addresses below are known. It changes only scratch registers.
  void emit_prologue();
  // Undoes the prologue, up to the return or the jump of a tail call, which must be followed by after_exit().
  void emit_epilogue(bool ends_function);
  void after_exit();
  // After the prologue: tells the emitter where the slots that debug records name lie. It needs a frame pointer.
  void note_variables(std::span<const bool> wanted);
  // Cold code that follows the body.
  void end();

  // The register that points at the slots aligned to more than 16 bytes, unless inline assembly wants it.
  static Register usual_aligned_base(const Machine& machine) {
    return first_reg(machine.callee_saved & machine.general);
  }
  // No prologue is needed: nothing is saved and the stack pointer stays where it is.
  bool is_empty() const;

  Memory at(i32 offset) const { return memory_at(base_, offset + bias_); }
  // For a slot that is aligned to less than 16 bytes.
  i32 slot_offset(ir::SlotId id) const { return slots_[id.index].offset; }
  Memory slot(ir::SlotId id) const {
    const SlotPlace place = slots_[id.index];
    return place.is_overaligned ? memory_at(aligned_base_, place.offset) : at(place.offset);
  }
  // The offset of a Stack or StackCopy parameter.
  i32 incoming_offset(const ir::AbiValue& value) const {
    return static_cast<i32>(value.offset) + (value.is_staged ? staging_bias_ : 16);
  }
  Memory outgoing(const ir::AbiValue& value) const {
    return memory_at(machine_.stack_pointer, static_cast<i32>(value.offset));
  }

  // Turns the size in `reg` into the address of new stack memory. Changes Machine::scratch. StackSave and StackRestore
  // only move the stack pointer.
  virtual void emit_alloca(Register reg, u32 alignment) = 0;
  virtual void emit_va_start(const Memory& list, Register scratch) = 0;
  // Right before and after the instruction of a call that has staged operands.
  virtual void load_staged(const ir::Signature& /*callee*/) {}
  virtual void store_staged(const ir::Signature& /*callee*/) {}
  // FrameAddress or ReturnAddress.
  void emit_frame_query(Register to, const ir::Inst& inst);

 protected:
  static constexpr u32 kStackAlignment = 16;
  static constexpr u32 kGuardPageSize = 4096;

  Frame(Emitter& emitter, u32 register_area_size)
      : emitter_(emitter), machine_(emitter.machine), register_area_size_(register_area_size) {}

  // What a target supplies. The first may add to `saved_`, and returns `pushed_to_`.
  virtual i32 place_saved_registers() = 0;
  // Saves the registers, moves the stack pointer, and sets up the frame pointer and the aligned base.
  virtual void enter() = 0;
  virtual void leave() = 0;
  // `named` tells which argument registers need no saving.
  virtual void save_variadic_registers(const ArgumentAssigner& named) = 0;
  virtual void store_canary() = 0;
  virtual void check_canary(Label failure) = 0;
  // Makes a plain address of one that was saved for a return.
  virtual void strip_return_address(Register /*reg*/) {}

  // Whether the stack pointer is rounded down after the registers are saved.
  bool realigns_stack() const {
    return needs_.outgoing_alignment > kStackAlignment || emitter_.attributes & ir::kAttrRealignStack;
  }
  const ir::Signature& signature() const { return emitter_.module[emitter_.function->signature]; }
  const ArgumentAssigner& named_arguments() const { return signature().used; }

  Emitter& emitter_;
  const Machine& machine_;
  FrameNeeds needs_;
  RegSet saved_ = 0;  // without the frame pointer
  bool has_frame_pointer_ = false;
  i32 pushed_to_ = 0;   // the offset of the stack pointer once the registers are saved
  u32 stack_size_ = 0;  // what the prologue subtracts after that
  i32 canary_ = 0;      // 0: none
  i32 register_area_ = 0;
  i32 staging_bias_ = 0;   // from a staged parameter's offset to its place in this frame
  i32 staged_result_ = 0;  // twice the result's size, so that it can be aligned
  Register aligned_base_;
  i32 aligned_area_ = 0;
  u32 aligned_area_alignment_ = 0;

 private:
  struct SlotPlace {
    i32 offset;
    bool is_overaligned;
  };

  Register choose_aligned_base() const;
  bool wants_canary() const;
  u32 red_zone_size() const { return emitter_.options.red_zone ? machine_.red_zone_size : 0; }
  void compute_size();

  const u32 register_area_size_;
  FlatVector<SlotPlace> slots_;
  RegSet reserved_ = 0;
  bool is_naked_ = false;
  Register base_;
  i32 bias_ = 0;
  i64 lowest_ = 0;  // the offset of the last object allocated
  Label canary_failure_;
  bool remembers_state_ = false;
};

}  // namespace quern::codegen
