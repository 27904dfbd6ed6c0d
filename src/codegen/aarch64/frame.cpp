// The AArch64 prologue and epilogue with their unwind records, the stack protector, stack probes, alloca and the
// register save area of a variadic function.
//
// Registers are saved in pairs, with the frame record (x29 and x30) on top. The store of the lowest pair moves sp.
#include "codegen/frame.h"

#include "codegen/aarch64/emitter.h"

namespace quern::codegen::aarch64 {
namespace {

using enum Mnemonic;
using ir::kPointer;
using mc::CfiOp;

// From the frame pointer to the canonical frame address.
constexpr i32 kRecordSize = 16;

class Frame final : public codegen::Frame {
 public:
  explicit Frame(Emitter& emitter)
      : codegen::Frame(emitter, AArch64VaList::kRegisterAreaSize), target_(emitter), code_(emitter.code) {}

  void emit_alloca(Register reg, u32 alignment) override;
  void emit_va_start(const Memory& list, Register scratch) override;

 private:
  // One register, or two with `upper` just above `lower`.
  struct Save {
    Reg lower;
    Reg upper;
    i32 offset;  // from sp, once all are saved
  };

  i32 place_saved_registers() override;
  void enter() override;
  void leave() override;
  void save_variadic_registers(const ArgumentAssigner& named) override;
  void store_canary() override;
  void check_canary(Label failure) override;
  void strip_return_address(Register reg) override;

  void access(Direction direction, const Save& save, const Mem& address);
  void note_saves(CfiOp op);
  void change_signature(Mnemonic mnemonic);
  void note_depth(i64 below_saves);
  void move_stack(i64 from, i64 to);
  void probe_down_to(Reg limit);
  void load_guard(Reg to);
  void save_arguments(Reg first, u32 named_count, u32 bytes, const Memory& area);

  Emitter& target_;
  CodeBuffer& code_;
  SmallVector<Save, 12> saves_;  // from the top down
  i32 saves_size_ = 0;
};

i32 Frame::place_saved_registers() {
  const bool has_record = has_frame_pointer_ || needs_.reads_return_address;
  if (has_record || needs_.has_calls) saved_ |= bit(Reg::Lr);
  const RegSet all = saved_ | (has_record ? bit(Reg::Fp) : 0);
  saves_size_ = static_cast<i32>(align_up(8 * std::popcount(all), kStackAlignment));
  saves_.clear();
  i32 offset = saves_size_;
  for (RegSet left : {all & ~machine_.vector, all & machine_.vector}) {
    const auto take_highest = [&left] {
      return first_reg(std::bit_floor(std::exchange(left, left ^ std::bit_floor(left))));
    };
    while (left != 0) {
      const Reg highest = take_highest();
      offset -= left != 0 ? 16 : 8;
      saves_.push_back(left != 0 ? Save{take_highest(), highest, offset} : Save{highest, Reg::None, offset});
    }
  }
  if (!saves_.empty()) saves_.back().offset = 0;
  return kRecordSize - saves_size_;
}

void Frame::access(Direction direction, const Save& save, const Mem& address) {
  const bool loads = direction == Direction::Load;
  if (save.upper == Reg::None) return code_.emit(loads ? Ldr : Str, Size::B64, save.lower, address);
  code_.emit(loads ? Ldp : Stp, Size::B64, save.lower, save.upper, Operand(address));
}

void Frame::note_saves(CfiOp op) {
  for (const Save& save : saves_) {
    code_.cfi(op, dwarf_number(save.lower), save.offset - saves_size_);
    if (save.upper != Reg::None) code_.cfi(op, dwarf_number(save.upper), save.offset + 8 - saves_size_);
  }
}

void Frame::note_depth(i64 below_saves) {
  if (!has_frame_pointer_) code_.cfi(CfiOp::DefCfaOffset, 0, static_cast<i32>(saves_size_ + below_saves));
}

// Both are depths below the saved registers. Each instruction that moves sp gets its record.
void Frame::move_stack(i64 from, i64 to) {
  const i64 low_bits = is_add_immediate(to - from) ? 0 : (to - from) % kGuardPageSize;
  for (const i64 depth : {to - low_bits, to}) {
    if (depth == from) continue;
    target_.add_offset(Reg::Sp, Reg::Sp, std::exchange(from, depth) - depth);
    note_depth(depth);
  }
}

// Moves sp down to `limit`, touching each page on the way so that the guard page cannot be jumped over.
void Frame::probe_down_to(Reg limit) {
  const Label step = code_.new_label();
  code_.jump(step);
  const Label touch = emitter_.bind_new_label();
  code_.load(Size::B64, Reg::Zr, mem(Reg::Sp));
  code_.bind(step);
  code_.emit(Sub, Size::B64, Reg::Sp, Reg::Sp, Imm{kGuardPageSize});
  code_.emit(Cmp, Size::B64, Reg::Sp, shifted(limit, Shift::Uxtx));
  code_.jump_if(Condition::Hi, touch);
  target_.move(kPointer, Reg::Sp, limit);
  code_.load(Size::B64, Reg::Zr, mem(Reg::Sp));
}

// Signs or authenticates a return address that spends time in memory.
void Frame::change_signature(Mnemonic mnemonic) {
  if (!emitter_.options.protect_returns || !(saved_ & bit(Reg::Lr))) return;
  code_.emit(mnemonic);
  code_.cfi(CfiOp::NegateReturnAddressState);
}

// Any caller may have signed its own. The instruction works only on x30, which this frame has saved.
void Frame::strip_return_address(Register reg) {
  target_.move(kPointer, Reg::Lr, reg);
  code_.emit(Xpaclri);
  target_.move(kPointer, reg, Reg::Lr);
}

void Frame::enter() {
  change_signature(Paciasp);
  if (!saves_.empty()) {
    access(Direction::Store, saves_.back(), pre_indexed(Reg::Sp, -saves_size_));
    code_.cfi(CfiOp::DefCfaOffset, 0, saves_size_);
    for (u32 index = saves_.size() - 1; index-- > 0;)
      access(Direction::Store, saves_[index], mem(Reg::Sp, saves_[index].offset));
    note_saves(CfiOp::Offset);
  }
  if (has_frame_pointer_) {
    target_.add_offset(Reg::Fp, Reg::Sp, -pushed_to_);
    code_.cfi(CfiOp::DefCfa, dwarf_number(Reg::Fp), kRecordSize);
  }
  // A call pushes nothing, so gcc's callees count on a touch within 1 KiB of sp.
  constexpr u32 kUnprobedSize = 1024;
  if (emitter_.options.stack_clash_protection && stack_size_ > kUnprobedSize) {
    target_.add_offset(kScratch, Reg::Sp, -i64{stack_size_});
    if (!has_frame_pointer_)
      code_.cfi(CfiOp::DefCfa, dwarf_number(kScratch), saves_size_ + static_cast<i32>(stack_size_));
    probe_down_to(kScratch);
    if (!has_frame_pointer_) code_.cfi(CfiOp::DefCfaRegister, dwarf_number(Reg::Sp));
  } else {
    move_stack(0, stack_size_);
  }
  if (aligned_area_alignment_ == 0) return;
  target_.load_address(aligned_base_, at(aligned_area_) + static_cast<i32>(aligned_area_alignment_ - 1));
  code_.emit(And, Size::B64, aligned_base_, aligned_base_, Imm{-i64{aligned_area_alignment_}});
}

// Nothing below sp lasts, so the records say that the registers are restored as soon as it has moved.
void Frame::leave() {
  if (!has_frame_pointer_) {
    move_stack(stack_size_, 0);
  } else if (stack_size_ != 0 || needs_.has_alloca) {
    target_.add_offset(Reg::Sp, Reg::Fp, pushed_to_);
  }
  if (saves_.empty()) return;
  if (has_frame_pointer_) code_.cfi(CfiOp::DefCfa, dwarf_number(Reg::Sp), saves_size_);
  for (u32 index = 0; index + 1 < saves_.size(); ++index)
    access(Direction::Load, saves_[index], mem(Reg::Sp, saves_[index].offset));
  access(Direction::Load, saves_.back(), post_indexed(Reg::Sp, saves_size_));
  note_saves(CfiOp::Restore);
  code_.cfi(CfiOp::DefCfaOffset, 0, 0);
  change_signature(Autiasp);
}

void Frame::load_guard(Reg to) {
  target_.load_from_got(to, runtime_function(ir::RuntimeFunction::StackCheckGuard));
  code_.load(Size::B64, to, mem(to));
}

void Frame::store_canary() {
  load_guard(kScratch);
  target_.store(kPointer, at(canary_), kScratch);
  target_.clear(kScratch);
}

void Frame::check_canary(Label failure) {
  target_.load(kPointer, kScratch, at(canary_));
  load_guard(kWork);
  code_.emit(Eor, Size::B64, kScratch, kScratch, kWork);
  target_.clear(kWork);
  code_.jump_if_zero(false, Size::B64, kScratch, failure);
}

void Frame::save_arguments(Reg first, u32 named_count, u32 bytes, const Memory& area) {
  const auto place_of = [&](u32 index) { return area + static_cast<i32>(index * bytes); };
  if (named_count % 2 != 0) target_.store(ir::integer_type(bytes), place_of(named_count), first + named_count);
  for (u32 index = named_count + named_count % 2; index < ArgumentAssigner::kVectorRegisters; index += 2)
    target_.access_pair(Direction::Store, bytes, first + index, first + (index + 1), place_of(index));
}

void Frame::save_variadic_registers(const ArgumentAssigner& named) {
  save_arguments(Reg::X0, named.integer_registers, 8, at(register_area_));
  if (emitter_.options.general_registers_only) return;
  save_arguments(Reg::V0, named.vector_registers, 16, at(register_area_) + AArch64VaList::kIntegerAreaSize);
}

void Frame::emit_va_start(const Memory& list, Register scratch) {
  using List = AArch64VaList;
  const ArgumentAssigner& named = named_arguments();
  const std::pair<i32, i32> pointers[] = {{List::kStackArea, incoming_offset({.offset = named.stack_size})},
                                          {List::kIntegerTop, register_area_ + List::kIntegerAreaSize},
                                          {List::kVectorTop, register_area_ + List::kRegisterAreaSize}};
  for (const auto& [field, offset] : pointers) {
    target_.load_address(scratch, at(offset));
    target_.store(kPointer, list + field, scratch);
  }
  const u32 integer_offset = named.integer_registers * 8 - List::kIntegerAreaSize;
  const u32 vector_offset =
      emitter_.options.general_registers_only ? 0 : (named.vector_registers - ArgumentAssigner::kVectorRegisters) * 16;
  static_assert(List::kVectorOffset == List::kIntegerOffset + 4);
  code_.move_immediate(Size::B64, scratch, u64{vector_offset} << 32 | integer_offset);
  target_.store(ir::Type::I64, list + List::kIntegerOffset, scratch);
}

// The new object takes the place of the outgoing arguments, which move below it.
void Frame::emit_alloca(Register reg, u32 alignment) {
  const i64 outgoing = static_cast<i64>(needs_.outgoing_size);
  code_.emit(Sub, Size::B64, reg, Reg::Sp, shifted(Reg(reg), Shift::Uxtx));
  target_.add_offset(reg, reg, outgoing);
  code_.emit(And, Size::B64, reg, reg, Imm{-i64{std::max(alignment, kStackAlignment)}});
  const bool probes = emitter_.options.stack_clash_protection;
  target_.add_offset(probes ? kScratch : Reg::Sp, reg, -outgoing);
  if (probes) probe_down_to(kScratch);
}

}  // namespace

std::unique_ptr<codegen::Frame> Emitter::make_frame() { return std::make_unique<Frame>(*this); }

}  // namespace quern::codegen::aarch64
