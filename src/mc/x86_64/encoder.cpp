// The general encoder: legacy prefixes, VEX and EVEX, every address form (Intel SDM volume 2, chapter 2).
#include "mc/x86_64/encoder.h"

#include "mc/x86_64/machine.h"
#include "object/elf.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;

class Encoder {
 public:
  Encoder(const Instruction& instruction, const Form& form, u8* out, Encoding& result)
      : instruction_(instruction),
        form_(form),
        row_(form.row),
        start_(out),
        out_(out),
        rex_(form.rex | instruction.rex),
        result_(result) {}

  void run() {
    assign_roles();
    put_legacy_prefixes();
    if (row_->has(Evex)) {
      put_evex();
    } else if (row_->has(Vex)) {
      put_vex();
    } else {
      put_legacy_opcode();
    }
    if (memory_) {
      put_address();
    } else if (rm_ != Reg::None) {
      out_ = put_direct(out_, reg_field(), rm_);
    }
    if (has_tail_) put_tail();
    result_.length = out_ - start_;
  }

 private:
  void assign_roles() {
    for (u32 i = 0; i < 4 && row_->operands[i].role != Role::None; ++i) {
      const Operand& operand = instruction_.operands[i];
      if (operand.kind == Operand::Kind::Register) {
        has_high_byte_ |= operand.reg >= Reg::Ah && operand.reg <= Reg::Bh;
        rex_ |= rex_for(operand.reg, 0, form_.byte_operands >> i & 1);
      }
      switch (row_->operands[i].role) {
      case Role::Reg: reg_ = operand.reg; break;
      case Role::RegAndRm: reg_ = rm_ = operand.reg; break;
      case Role::Vvvv: vvvv_ = number_of(operand.reg); break;
      case Role::Opcode: in_opcode_ = operand.reg; break;
      case Role::Implicit: break;
      case Role::Rm:
        rm_ = operand.reg;
        if (operand.kind == Operand::Kind::Memory) {
          memory_ = &operand;
          memory_spec_ = &row_->operands[i];
          use_segment(operand.memory);
        }
        break;
      case Role::AtRsi: check_string_operand(operand, Reg::Rsi); break;
      case Role::AtRdi: check_string_operand(operand, Reg::Rdi); break;
      case Role::Offset: use_segment(operand.memory); [[fallthrough]];
      default: has_tail_ = true; break;
      }
    }
    // The two-byte VEX prefix can extend ModRM.reg but not ModRM.rm.
    if (row_->has(Swappable) && !memory_ && number_of(rm_) >= 8 && number_of(reg_) < 8 &&
        instruction_.direction == Direction::Any && instruction_.space != Space::Vex3) {
      std::swap(reg_, rm_);
      ++row_;
    }
    rex_ |= rex_for(reg_, kRexR) | rex_for(rm_, kRexB) | rex_for(in_opcode_, kRexB);
    if (memory_) rex_ |= rex_for(memory_->memory);
  }

  void use_segment(const Mem& memory) {
    const Reg usual = memory.base == Reg::Rsp || memory.base == Reg::Rbp ? Reg::Ss : Reg::Ds;
    if (memory.segment != usual) segment_ = memory.segment;
  }

  void check_string_operand(const Operand& operand, Reg base) {
    const Mem& memory = operand.memory;
    if (memory.base != base || memory.index != Reg::None || memory.target || operand.number != 0) {
      result_.error = "a string instruction reads at rsi and writes at rdi";
    } else if (base == Reg::Rsi) {
      use_segment(memory);
    } else if (memory.segment != Reg::None && memory.segment != Reg::Es) {
      result_.error = "the segment of rdi in a string instruction is always es";
    }
  }

  u32 reg_field() const { return reg_ == Reg::None ? form_.digit : low_bits(reg_); }

  void put_legacy_prefixes() {
    if (row_->has(Wait)) *out_++ = 0x9b;
    if (instruction_.segment != Reg::None) *out_++ = segment_prefix(instruction_.segment);
    if (segment_ != Reg::None && segment_ != instruction_.segment) *out_++ = segment_prefix(segment_);
    if (instruction_.address32 || row_->has(Address32)) *out_++ = 0x67;
    if (instruction_.data16) *out_++ = 0x66;
    if (!row_->has(Vex | Evex)) {
      store(out_, form_.prefixes);
      out_ += form_.prefix_length;
    }
    if (instruction_.prefix == Prefix::None) return;
    *out_++ = static_cast<u8>(instruction_.prefix);
    if (instruction_.prefix == Prefix::Lock && !(row_->has(Lockable) && memory_)) {
      result_.error = "lock needs an instruction that reads and writes memory";
    }
  }

  void put_legacy_opcode() {
    if (has_high_byte_ && rex_ != 0) result_.error = "ah, bh, ch and dh cannot be used where a REX prefix is needed";
    out_ = put_rex_and_opcode(out_, form_, rex_);
    if (in_opcode_ != Reg::None) out_[-1] += low_bits(in_opcode_);
  }

  // W, vvvv and the mandatory prefix, as in the last byte of VEX.
  u32 vex_tail() const { return (rex_ & kRexW) << 4 | (~vvvv_ & 15) << 3 | row_->prefix_number(); }

  void put_vex() {
    const u32 tail = vex_tail() | row_->vector_length(form_.size) << 2;
    if (row_->map == OpcodeMap::Escape0F && !(rex_ & (kRexW | kRexX | kRexB)) && instruction_.space != Space::Vex3) {
      *out_++ = 0xc5;
      *out_++ = (~rex_ & kRexR) << 5 | tail;
    } else {
      *out_++ = 0xc4;
      *out_++ = (~rex_ & 7) << 5 | static_cast<u32>(row_->map);
      *out_++ = tail;
    }
    *out_++ = row_->opcode;
  }

  void put_evex() {
    const bool has_vector_index = memory_ && is_vector(memory_->memory.index);
    const bool has_rounding = instruction_.rounding != VectorRounding::None;
    if (has_rounding && memory_) result_.error = "rounding control needs register operands";
    if (has_vector_index && instruction_.mask == 0) result_.error = "a gather or scatter needs a mask register";
    if (instruction_.zeroing &&
        (instruction_.mask == 0 || has_vector_index || !is_vector(instruction_.operands[0].reg))) {
      result_.error = "{z} needs a mask and a vector register as the destination";
    }
    const u32 extensions = (rex_ & 7) | (number_of(rm_) & 16 ? kRexX : 0);
    const u32 fifth_bit = (has_vector_index ? number_of(memory_->memory.index) : vvvv_) & 16;
    const u32 length = has_rounding ? static_cast<u32>(instruction_.rounding) & 3 : row_->vector_length(form_.size);
    *out_++ = 0x62;
    *out_++ = (~extensions & 7) << 5 | (~number_of(reg_) & 16) | static_cast<u32>(row_->map);
    *out_++ = vex_tail() | 4;
    *out_++ = instruction_.zeroing << 7 | length << 5 | (has_rounding || instruction_.broadcast) << 4 |
              (fifth_bit ? 0 : 8) | instruction_.mask;
    *out_++ = row_->opcode;
  }

  void put_address() {
    const Mem& memory = memory_->memory;
    const i64 number = memory_->number;
    const bool is_call_marker = memory.modifier == Modifier::TlsCall;
    const bool wraps = instruction_.address32 || (instruction_.mnemonic == Mnemonic::Lea && form_.size != Size::B64);
    if (!memory.target && !fits_i32(number) && !(wraps && number == static_cast<u32>(number))) {
      result_.error = "the displacement does not fit in 32 bits";
    }
    const i32 displacement = memory.target ? 0 : number;
    if (is_gpr(memory.base)) {
      const i32 unit =
          row_->has(Evex) ? displacement_unit(*row_, *memory_spec_, form_.size, instruction_.broadcast) : 1;
      u32 length = unit == 1 || displacement % unit == 0 ? shortest_displacement(memory.base, displacement / unit) : 4;
      if (instruction_.displacement_width == DisplacementWidth::Byte) length = std::max(length, 1u);
      if (instruction_.displacement_width == DisplacementWidth::Long || (memory.target && !is_call_marker)) length = 4;
      out_ = put_based(out_, reg_field(), memory, length == 4 ? displacement : displacement / unit, length);
    } else {
      *out_++ = reg_field() << 3 | (memory.base == Reg::Rip ? 5 : 4);
      if (memory.base != Reg::Rip) *out_++ = sib_byte(memory, 5);
      store(out_, displacement);
      out_ += 4;
    }
    if (!memory.target) return;
    if (is_call_marker) return add_field(start_, R_X86_64_TLSDESC_CALL, *memory_, 0);
    if (memory.base != Reg::Rip) {
      return add_field(out_ - 4, relocation_type(memory.modifier, 4, wraps ? FieldKind::Plain : FieldKind::Signed),
                       *memory_, 0);
    }
    u32 type = relocation_type(memory.modifier, 4, FieldKind::PcRelative);
    if (type == R_X86_64_GOTPCREL && linker_can_relax()) type = rex_ ? R_X86_64_REX_GOTPCRELX : R_X86_64_GOTPCRELX;
    add_field(out_ - 4, type, *memory_, -4 - form_.immediate_length);
  }

  // The loads from the GOT that the psABI lets a linker rewrite: call, jmp, mov, test and the binary operators.
  bool linker_can_relax() const {
    if (row_->map != OpcodeMap::Base || form_.size == Size::B16) return false;
    return row_->has(Indirect) || row_->opcode == 0x8b || row_->opcode == 0x85 || (row_->opcode & ~0x38) == 3;
  }

  // Immediates, and the operands that are encoded like them.
  void put_tail() {
    for (u32 i = 0; i < 4; ++i) {
      const Operand& operand = instruction_.operands[i];
      const OperandSpec& spec = row_->operands[i];
      switch (spec.role) {
      case Role::ImmediateTop: *out_++ = number_of(operand.reg) << 4; break;
      case Role::Offset: put_value(operand, instruction_.address32 ? 4 : 8, FieldKind::Plain); break;
      case Role::Relative: put_value(operand, bytes_of(value_size(spec, form_.size)), FieldKind::Branch); break;
      case Role::Immediate:
      case Role::SignedImmediate:
        put_value(operand, bytes_of(value_size(spec, form_.size)),
                  form_.size == Size::B64 ? FieldKind::Signed : FieldKind::Plain);
        break;
      default: break;
      }
    }
  }

  void put_value(const Operand& operand, i32 length, FieldKind kind) {
    const bool is_branch = kind == FieldKind::Branch;
    const bool is_field = operand.memory.target || is_branch;
    if (is_field)
      add_field(out_, relocation_type(operand.memory.modifier, length, kind), operand, is_branch ? -length : 0);
    store(out_, is_field ? 0 : operand.number);
    out_ += length;
  }

  void add_field(const u8* place, u32 relocation, const Operand& operand, i64 bias) {
    if (relocation == R_X86_64_NONE) result_.error = "this operand cannot take that @ suffix";
    const i64 addend = static_cast<u64>(operand.number) + bias;
    result_.fields[result_.field_count++] = {static_cast<u8>(place - start_), static_cast<u8>(relocation),
                                             operand.memory.target, addend};
  }

  const Instruction& instruction_;
  const Form& form_;
  const Row* row_;
  u8* const start_;
  u8* out_;
  u32 rex_;
  u32 vvvv_ = 0;
  Reg reg_ = Reg::None;
  Reg rm_ = Reg::None;
  Reg in_opcode_ = Reg::None;
  Reg segment_ = Reg::None;
  bool has_high_byte_ = false;
  bool has_tail_ = false;
  const Operand* memory_ = nullptr;
  const OperandSpec* memory_spec_ = nullptr;
  Encoding& result_;
};

}  // namespace

Encoding encode(const Instruction& instruction, const Form& form, u8* out) {
  Encoding result;
  Encoder(instruction, form, out, result).run();
  return result;
}

}  // namespace quern::mc::x86_64
