// Matches the key of an instruction against the rows of its mnemonic.
#include "mc/x86_64/form.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Type = OperandType;

static_assert(static_cast<u32>(Mnemonic::Count) <= 1 << FormKey::kSizeShift);

enum Demand : u32 { kEvex = 1, kVex = 2, kMasked = 4, kRounding = 8, kSae = 16, kLoad = 32, kStore = 64 };

bool immediate_fits(Type type, const OperandSpec& spec, Size size) {
  if (spec.role == Role::SignedImmediate) {
    return type == Type::Near16 ? size == Size::B16 : type != Type::Near32 || size == Size::B32;
  }
  if (type == Type::Symbolic) return true;
  switch (value_size(spec, size)) {
  case Size::B8: return type <= Type::Unsigned8;
  case Size::B16: return type <= Type::Near16;
  case Size::B32: return type <= (size == Size::B64 ? Type::Signed32 : Type::Near32);
  default: return true;
  }
}

bool operand_fits(const Row& row, Size size, const OperandSpec& spec, Type type, Size stated) {
  if (!spec.accepts(type)) return false;
  if (type >= Type::One) return type == Type::Branch || spec.role == Role::Implicit || immediate_fits(type, spec, size);
  if (type == Type::Broadcast) {
    // The key holds the count of elements in place of a size.
    const u32 count = bytes_of(stated);
    return row.has(Bcst) &&
           (count == Instruction::kBroadcastToFill || count * row.element_bytes() == bytes_of(value_size(spec, size)));
  }
  if (stated == Size::None) return true;
  if (type == Type::Memory || type == Type::Absolute) {
    return spec.value_width == Width::Any || stated == value_size(spec, size);
  }
  return stated == register_size(spec, size) || (spec.register_width == Width::Either32Or64 && stated == Size::B64);
}

bool meets_demands(const Row& row, Size size, u32 demands) {
  if ((demands & kEvex) && !row.has(Evex)) return false;
  if ((demands & kVex) && !row.has(Vex)) return false;
  if ((demands & kMasked) && row.has(NoMask)) return false;
  if ((demands & kLoad) && row.operands[0].role == Role::Rm) return false;
  if ((demands & kStore) && (row.operands[0].role != Role::Rm || row.find(Role::Reg) < 0)) return false;
  if (!(demands & (kRounding | kSae))) return true;
  // The rounding mode takes the place of the vector length, which is then the greatest.
  return row.has(demands & kSae ? Sae : Round) && size != Size::B128 && size != Size::B256;
}

bool fits(const Row& row, Size size, u64 key) {
  for (u32 i = 0; i < 4; ++i) {
    const u64 bits = key >> (FormKey::kOperandShift + i * FormKey::kOperandBits);
    if (!operand_fits(row, size, row.operands[i], static_cast<Type>(bits & 31), static_cast<Size>(bits >> 5 & 15))) {
      return false;
    }
  }
  return meets_demands(row, size, key >> FormKey::kDemandShift);
}

Form match(u64 key) {
  const auto mnemonic = static_cast<Mnemonic>(key & ((1 << FormKey::kSizeShift) - 1));
  const auto stated = static_cast<Size>(key >> FormKey::kSizeShift & 15);
  Form best;
  for (const Row& row : rows_of(mnemonic)) {
    u32 sizes = row.sizes() == 0 ? size_bit(Size::None) : row.sizes();
    if (row.sizes() != 0 && stated != Size::None) sizes &= size_bit(stated);
    while (sizes != 0) {
      const auto size = static_cast<Size>(std::bit_width(sizes) - 1);
      sizes &= ~size_bit(size);
      if (!fits(row, size, key)) continue;
      if (!best.row) {
        best = make_form(row, size);
        if (stated != Size::None || row.has(Default64)) return best;
      } else if (size != best.size || (mnemonic >= Mnemonic::Movzx && mnemonic <= Mnemonic::Movsx)) {
        best.is_ambiguous = true;
      }
    }
  }
  constexpr u64 kDirections = u64{kLoad | kStore} << FormKey::kDemandShift;
  return !best.row && (key & kDirections) ? match(key & ~kDirections) : best;
}

Form::Shape shape_of(const Row& row) {
  using Shape = Form::Shape;
  if (row.has(Vex | Evex | Wait | Address32)) return Shape::Other;
  const Role first = row.operands[0].role, second = row.operands[1].role;
  if (first == Role::Reg && second == Role::Rm) return Shape::RegRm;
  if (first == Role::Rm && second == Role::Reg) return Shape::RmReg;
  if (second != Role::None && second != Role::Implicit && second != Role::Immediate &&
      second != Role::SignedImmediate) {
    return Shape::Other;
  }
  if (first == Role::Rm) return Shape::Rm;
  if (first == Role::Opcode) return Shape::Opcode;
  return first == Role::None || first == Role::Implicit ? Shape::Bare : Shape::Other;
}

}  // namespace

u64 FormKey::of(const Instruction& instruction) {
  u64 key = head(instruction.mnemonic, instruction.size);
  u32 demands = 0;
  const auto needs_evex = [](Reg reg) { return is_vector(reg) && number_of(reg) >= 16; };
  for (u32 i = 0; i < 4 && instruction.operands[i].kind != Operand::Kind::None; ++i) {
    const Operand& given = instruction.operands[i];
    const Mem& memory = given.memory;
    if (given.kind == Operand::Kind::Register) {
      key |= operand(i, type_of(given.reg), given.size);
      if (needs_evex(given.reg)) demands |= kEvex;
    } else if (given.kind == Operand::Kind::Immediate) {
      key |= operand(i, memory.target ? Type::Symbolic : type_of(Imm{given.number}));
    } else if (given.kind == Operand::Kind::Branch) {
      key |= operand(i, Type::Branch);
    } else if (is_vector(memory.index)) {
      key |= operand(i, Type::VectorIndexed, instruction.index_size);
      if (needs_evex(memory.index)) demands |= kEvex;
    } else if (instruction.broadcast != 0) {
      key |= operand(i, Type::Broadcast, size_of_bytes(instruction.broadcast));
    } else {
      key |=
          operand(i, memory.base == Reg::None && memory.index == Reg::None ? Type::Absolute : Type::Memory, given.size);
    }
  }
  if (instruction.mask != 0) demands |= kEvex | kMasked;
  if (instruction.rounding != VectorRounding::None)
    demands |= instruction.rounding == VectorRounding::SuppressExceptions ? kSae : kRounding;
  if (instruction.space != Space::Any) demands |= instruction.space == Space::Evex ? kEvex : kVex;
  if (instruction.direction != Direction::Any) demands |= instruction.direction == Direction::Load ? kLoad : kStore;
  return key | u64{demands} << kDemandShift;
}

Form make_form(const Row& row, Size size) {
  constexpr u8 kPrefixBytes[] = {0, 0x66, 0xf3, 0xf2};
  Form form{.row = &row,
            .rex = static_cast<u8>(row.sets_w(size) ? 0x48 : 0),
            .digit = row.digit(),
            .size = size,
            .shape = shape_of(row)};
  const auto add_prefix = [&](u8 byte) { form.prefixes |= byte << 8 * form.prefix_length++; };
  const auto add_opcode = [&](u32 byte) { form.opcode |= byte << 8 * form.opcode_length++; };
  if (row.has_size_prefix(size)) add_prefix(0x66);
  if (row.prefix_number() != 0) add_prefix(kPrefixBytes[row.prefix_number()]);
  if (row.map != OpcodeMap::Base) add_opcode(0x0f);
  if (row.map > OpcodeMap::Escape0F) add_opcode(row.map == OpcodeMap::Escape0F38 ? 0x38 : 0x3a);
  add_opcode(row.opcode);
  if (row.fixed_modrm != 0) add_opcode(row.fixed_modrm);
  for (u32 i = 0; i < 4; ++i) {
    const OperandSpec& spec = row.operands[i];
    if (register_size(spec, size) == Size::B8) form.byte_operands |= 1 << i;
    if (spec.role == Role::ImmediateTop) form.immediate_length += 1;
    if (spec.role == Role::Immediate || spec.role == Role::SignedImmediate) {
      form.immediate_length += bytes_of(value_size(spec, size));
    }
  }
  return form;
}

const Form& FormCache::find_slowly(u64 key) {
  u32 slot = first_slot(key);
  for (; entries_[slot].inverted_key != 0; slot = (slot + 1) % kSlotCount) {
    if (entries_[slot].inverted_key == ~key) return entries_[slot].form;
  }
  if (++used_ > kSlotCount * 3 / 4) {
    std::fill_n(entries_, kSlotCount, Entry{});
    used_ = 1;
    slot = first_slot(key);
  }
  entries_[slot] = {~key, match(key)};
  return entries_[slot].form;
}

}  // namespace quern::mc::x86_64
