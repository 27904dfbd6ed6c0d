// The prefixes and the opcode are read once. Then every row with that opcode is tried, and the one that explains the
// most of the prefixes wins.
#include "mc/x86_64/disassembler.h"

#include "base/format.h"
#include "mc/x86_64/encoder.h"
#include "mc/x86_64/machine.h"
#include "mc/x86_64/printer.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Type = OperandType;

constexpr u32 kLongestInstruction = 15;

// Reading past the end gives zeros, and is found out afterwards.
struct Reader {
  std::span<const u8> code;
  u32 used = 0;

  u8 peek() const { return used < code.size() ? code[used] : 0; }
  u8 byte() { return ++used <= code.size() ? code[used - 1] : 0; }
  i64 number(u32 length) {
    u64 value = 0;
    for (u32 i = 0; i < length; ++i) value |= u64{byte()} << 8 * i;
    const u32 unused = 64 - 8 * length;
    return static_cast<i64>(value << unused) >> unused;
  }
};

// Everything up to and including the opcode.
struct Head {
  u64 space = 0;  // Vex, Evex or neither
  u32 map = 0;
  u8 opcode = 0;
  u32 rex = 0;
  bool has_66 = false;
  bool address32 = false;
  bool has_lock = false;
  u8 repeat = 0;
  Reg segment = Reg::None;

  u32 prefix_number = 0;
  u32 vvvv = 0;
  u32 length = 0;
  u32 reg_fifth_bit = 0;
  u8 mask = 0;
  bool zeroing = false;
  bool b = false;
};

void read_vector_prefix(Reader& in, Head& head, u8 first) {
  const u8 second = in.byte();
  const u8 tail = first == 0xc5 ? second & 0x7f : in.byte();
  head.space = first == 0x62 ? Evex : Vex;
  head.map = first == 0xc5 ? 1 : second & (first == 0x62 ? 15 : 31);
  head.rex = (~second >> 5 & (first == 0xc5 ? kRexR : 7)) | (tail >> 4 & kRexW);
  head.vvvv = ~tail >> 3 & 15;
  head.length = tail >> 2 & 1;
  head.prefix_number = tail & 3;
  if (first == 0x62) {
    const u8 last = in.byte();
    head.reg_fifth_bit = ~second & 16;
    head.vvvv |= last & 8 ? 0 : 16;
    head.length = last >> 5 & 3;
    head.mask = last & 7;
    head.zeroing = last & 0x80;
    head.b = last & 0x10;
  }
  head.opcode = in.byte();
}

Head read_head(Reader& in) {
  Head head;
  u8 byte = in.byte();
  for (; in.used < kLongestInstruction; byte = in.byte()) {
    if (byte == 0x66) {
      head.has_66 = true;
    } else if (byte == 0x67) {
      head.address32 = true;
    } else if (byte == 0xf0) {
      head.has_lock = true;
    } else if (byte == 0xf2 || byte == 0xf3) {
      head.repeat = byte;
    } else if (segment_of_prefix(byte) != Reg::None) {
      head.segment = segment_of_prefix(byte);
    } else {
      break;
    }
  }
  if (byte == 0xc4 || byte == 0xc5 || byte == 0x62) {
    read_vector_prefix(in, head, byte);
    return head;
  }
  if ((byte & 0xf0) == 0x40) head.rex = std::exchange(byte, in.byte());
  if (byte == 0x0f) {
    head.map = in.peek() == 0x38 ? 2 : in.peek() == 0x3a ? 3 : 1;
    if (head.map != 1) in.byte();
    byte = in.byte();
  }
  head.opcode = byte;
  return head;
}

// One row at one size, tried against the bytes.
class Attempt {
 public:
  Attempt(const Head& head, Reader in, Mnemonic mnemonic, const Row& row, Size size)
      : instruction{.mnemonic = mnemonic,
                    .size = size,
                    .address32 = head.address32 && !row.has(Address32),
                    .segment = head.segment},
        in(in),
        row(&row),
        head_(&head) {}

  bool decode() {
    if (!(head_->space != 0 ? fits_vector_prefix() : fits_legacy_prefixes())) return false;
    if (row->fixed_modrm != 0 && in.byte() != row->fixed_modrm) return false;
    if (row->find(Role::Rm) >= 0 || row->find(Role::RegAndRm) >= 0) modrm_ = in.byte();
    if (row->has(HasDigit) && (modrm_ >> 3 & 7) != row->digit()) return false;
    for (u32 i = 0; i < 4 && row->operands[i].role != Role::None; ++i) {
      if (!decode_operand(row->operands[i], instruction.operands[i])) return false;
    }
    if (instruction.mnemonic == Mnemonic::Mov && row->operands[1].value_width == static_cast<Width>(Size::B64)) {
      instruction.mnemonic = Mnemonic::Movabs;
    }
    if (row->find(Role::Opcode) < 0 && row->find(Role::Rm) < 0 && (head_->rex & kRexB)) unexplained += 2;
    unexplained += row->operands[0].role != Role::None;
    return true;
  }

  Instruction instruction;
  Reader in;
  const Row* row;
  u32 unexplained = 0;  // the lower, the better the fit

 private:
  bool fits_legacy_prefixes() {
    const Size size = instruction.size;
    const u32 wanted = row->prefix_number();
    const bool uses_66 = wanted == 1 || row->has_size_prefix(size), uses_repeat = wanted > 1,
               has_w = head_->rex & kRexW;
    if ((uses_66 && !head_->has_66) || (uses_repeat && head_->repeat != (wanted == 2 ? 0xf3 : 0xf2))) return false;
    if ((row->sets_w(size) && !has_w) || (row->has(Address32) && !head_->address32)) return false;
    instruction.data16 = head_->has_66 && !uses_66;
    instruction.prefix = head_->has_lock ? Prefix::Lock
                         : uses_repeat   ? Prefix::None
                                         : static_cast<Prefix>(head_->repeat);
    if (has_w && !row->sets_w(size)) instruction.rex = 0x48;
    const bool has_spare_prefix = instruction.data16 || (head_->repeat != 0 && !uses_repeat);
    unexplained = 2 * (has_spare_prefix + instruction.address32) + (instruction.rex != 0 ? 4 : 0);
    // Such a prefix turns one vector instruction into another.
    return !has_spare_prefix || std::none_of(row->operands.begin(), row->operands.end(), [](const OperandSpec& spec) {
      return spec.accepts(Type::Vector) || spec.accepts(Type::Mmx);
    });
  }

  bool fits_vector_prefix() {
    const Size size = instruction.size;
    if (head_->has_66 || head_->repeat != 0 || head_->has_lock || head_->prefix_number != row->prefix_number())
      return false;
    if (row->sets_w(size) != ((head_->rex & kRexW) != 0)) {
      // VEX ignores W where it has no meaning.
      if (row->sets_w(size) || row->has(Evex)) return false;
      unexplained += 2;
    }
    u32 length = head_->length;
    if (head_->b && in.peek() >= 0xc0) {
      if (!row->has(Round | Sae)) return false;
      instruction.rounding = row->has(Round) ? static_cast<VectorRounding>(length) : VectorRounding::SuppressExceptions;
      length = row->has(XYZ) ? 2 : 0;
    } else if (head_->b) {
      if (!row->has(Bcst)) return false;
      instruction.broadcast = Instruction::kBroadcastToFill;
    }
    instruction.mask = head_->mask;
    instruction.zeroing = head_->zeroing;
    const bool has_vector_index = std::any_of(row->operands.begin(), row->operands.end(), [](const OperandSpec& spec) {
      return spec.accepts(Type::VectorIndexed);
    });
    return length == row->vector_length(size) && (head_->mask == 0 || !row->has(NoMask)) &&
           (row->find(Role::Vvvv) >= 0 || (head_->vvvv & (has_vector_index ? 15 : 31)) == 0);
  }

  u32 extension(u32 bit) const { return head_->rex & bit ? 8 : 0; }

  bool set_register(const OperandSpec& spec, Operand& operand, u32 number) {
    struct Bank {
      Type type;
      Reg first;
      u32 count;
    };
    constexpr Bank kBanks[] = {{Type::Gpr, Reg::Rax, 16},     {Type::Vector, Reg::Xmm0, 32},
                               {Type::St, Reg::St0, 8},       {Type::Mmx, Reg::Mm0, 8},
                               {Type::Mask, Reg::K0, 8},      {Type::Segment, Reg::Es, 6},
                               {Type::Control, Reg::Cr0, 16}, {Type::Debug, Reg::Dr0, 16}};
    for (const Bank& bank : kBanks) {
      if (!spec.accepts(bank.type) || number >= bank.count) continue;
      const bool is_high_byte = register_size(spec, instruction.size) == Size::B8 && head_->rex == 0 && number >= 4;
      operand = is_high_byte ? Reg::Ah + (number - 4) : bank.first + number;
      return spec.accepts(type_of(operand.reg));
    }
    return false;
  }

  void set_implicit(const OperandSpec& spec, Operand& operand) {
    operand = Imm{1};
    for (const Reg reg : {Reg::Rax, Reg::Rcx, Reg::Rdx, Reg::Xmm0, Reg::St0, Reg::Fs, Reg::Gs}) {
      if (spec.accepts(type_of(reg))) operand = reg;
    }
  }

  bool set_address(const OperandSpec& spec, Operand& operand) {
    const bool has_vector_index = spec.accepts(Type::VectorIndexed);
    const u32 mode = modrm_ >> 6;
    Mem memory{.segment = std::exchange(instruction.segment, Reg::None)};
    u32 base = modrm_ & 7;
    if (base == 4) {
      const u8 sib = in.byte();
      const u32 index = (sib >> 3 & 7) | extension(kRexX);
      memory.index = has_vector_index ? xmm(index | (head_->vvvv & 16)) : index == 4 ? Reg::None : gpr(index);
      memory.scale = 1 << (sib >> 6);
      base = sib & 7;
    }
    const bool has_base = mode != 0 || base != 5;
    memory.base = has_base ? gpr(base | extension(kRexB)) : (modrm_ & 7) == 5 ? Reg::Rip : Reg::None;
    if (mode == 2 || !has_base) memory.displacement = in.number(4);
    if (mode == 1) {
      memory.displacement =
          in.number(1) * (row->has(Evex) ? displacement_unit(*row, spec, instruction.size, head_->b) : 1);
    }
    operand = memory;
    if (has_vector_index) instruction.index_size = register_size(spec, instruction.size);
    return has_vector_index ? is_vector(memory.index) : spec.accepts(Type::Memory);
  }

  bool decode_operand(const OperandSpec& spec, Operand& operand) {
    const u32 length = bytes_of(value_size(spec, instruction.size));
    switch (spec.role) {
    case Role::Reg: return set_register(spec, operand, (modrm_ >> 3 & 7) | extension(kRexR) | head_->reg_fifth_bit);
    case Role::Vvvv: return set_register(spec, operand, head_->vvvv);
    case Role::Opcode: return set_register(spec, operand, (head_->opcode & 7) | extension(kRexB));
    case Role::ImmediateTop: return set_register(spec, operand, in.byte() >> 4);
    case Role::Rm:
      if (modrm_ < 0xc0) return set_address(spec, operand);
      return set_register(spec, operand, (modrm_ & 7) | extension(kRexB) | (row->has(Evex) ? 2 * extension(kRexX) : 0));
    case Role::Implicit: set_implicit(spec, operand); return true;
    case Role::SignedImmediate: operand = Imm{in.number(length)}; return true;
    case Role::Immediate:
      operand = Imm{in.number(length)};
      // A count or a selector is not a signed number.
      if (length <= 2 && spec.value_width != Width::AtMost32) operand.number &= (1 << 8 * length) - 1;
      return true;
    case Role::Relative: operand = Operand::branch_to({}, in.number(length)); return true;
    case Role::Offset:
      operand = Mem{.segment = std::exchange(instruction.segment, Reg::None)};
      operand.number = in.number(head_->address32 ? 4 : 8);
      return true;
    default: return false;  // a second way to write another row
    }
  }

  const Head* head_;
  u8 modrm_ = 0;
};

}  // namespace

Disassembler::Disassembler(Syntax syntax) : syntax_(syntax) {
  for (u32 i = 0; i < static_cast<u32>(Mnemonic::Count); ++i) {
    for (const Row& row : rows_of(static_cast<Mnemonic>(i))) {
      // A waiting x87 instruction is fwait followed by another.
      const u32 count = row.has(Wait) ? 0 : row.find(Role::Opcode) >= 0 ? 8 : 1;
      for (u32 low = 0; low < count; ++low) {
        entries_.push_back(
            {static_cast<u16>(static_cast<u32>(row.map) << 8 | (row.opcode + low)), static_cast<Mnemonic>(i), &row});
      }
    }
  }
  std::stable_sort(entries_.begin(), entries_.end(),
                   [](const Entry& left, const Entry& right) { return left.opcode < right.opcode; });
}

Disassembled Disassembler::disassemble(std::span<const u8> code, u64 address, std::string& out) const {
  Reader in{code};
  const Head head = read_head(in);
  const u32 opcode = head.map << 8 | head.opcode;
  std::optional<Attempt> best;
  const Entry* entry =
      std::partition_point(entries_.begin(), entries_.end(), [=](const Entry& other) { return other.opcode < opcode; });
  for (; entry != entries_.end() && entry->opcode == opcode; ++entry) {
    const Row& row = *entry->row;
    if ((row.flags & (Vex | Evex)) != head.space) continue;
    for (u32 sizes = row.sizes() == 0 ? 1 : row.sizes(); sizes != 0; sizes &= sizes - 1) {
      Attempt attempt(head, in, entry->mnemonic, row, static_cast<Size>(std::countr_zero(sizes)));
      if (attempt.decode() && (!best || attempt.unexplained < best->unexplained)) best = attempt;
    }
  }
  if (!best || best->in.used > std::min<std::size_t>(code.size(), kLongestInstruction)) {
    append_format(out, ".byte\t{:#04x}", code[0]);
    return {};
  }

  Disassembled result{.length = best->in.used, .is_valid = true};
  for (Operand& operand : best->instruction.operands) {
    if (operand.kind != Operand::Kind::Branch && operand.memory.base != Reg::Rip) continue;
    result.target = address + result.length + operand.number;
    result.is_branch = operand.kind == Operand::Kind::Branch;
    if (result.is_branch) operand.number = *result.target;
  }
  Printer(syntax_, nullptr, out, true).instruction(best->instruction, *best->row, best->instruction.size);
  return result;
}

}  // namespace quern::mc::x86_64
