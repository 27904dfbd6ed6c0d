// Builds the instruction table at compile time.
#include "mc/x86_64/table.h"

#include "mc/keyword_table.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Type = OperandType;

constexpr Width fixed(Size size) { return static_cast<Width>(size); }
constexpr Width k8 = fixed(Size::B8), k16 = fixed(Size::B16), k32 = fixed(Size::B32), k64 = fixed(Size::B64),
                k128 = fixed(Size::B128), k256 = fixed(Size::B256);
constexpr Width kSame = Width::Same, kAny = Width::Any, kLong = Width::Either32Or64;

constexpr u32 kGpr = type_set(Type::Gpr, Type::Accumulator, Type::Counter, Type::Data);
constexpr u32 kVector = type_set(Type::Vector, Type::Vector0);
constexpr u32 kMemory = type_set(Type::Memory, Type::Absolute);
constexpr u32 kMmx = type_set(Type::Mmx), kMask = type_set(Type::Mask), kAccumulator = type_set(Type::Accumulator);
constexpr u32 kImmediate =
    type_set(Type::One, Type::Signed8, Type::Unsigned8, Type::Signed16, Type::Unsigned16, Type::Near16, Type::Signed32,
             Type::Unsigned32, Type::Near32, Type::Wide, Type::Symbolic);

constexpr OperandSpec in_reg(u32 types, Width width = kAny) { return {types, Role::Reg, width}; }
constexpr OperandSpec in_vvvv(u32 types, Width width = kAny) { return {types, Role::Vvvv, width}; }
constexpr OperandSpec in_rm(u32 types, Width width = kAny) { return {types, Role::Rm, width}; }
constexpr OperandSpec or_memory(u32 types, Width width, Width memory) {
  return {types | kMemory, Role::Rm, width, memory};
}
constexpr OperandSpec memory(Width width) { return or_memory(0, kAny, width); }
constexpr OperandSpec implicit(Type type, Width width = kAny) { return {type_set(type), Role::Implicit, width}; }
constexpr OperandSpec immediate(Width width) { return {kImmediate, Role::Immediate, kAny, width}; }
constexpr OperandSpec vectors(Width width) { return or_memory(kVector | type_set(Type::Broadcast), width, width); }

// The operands of instructions.def. A name without a number has the instruction's size.
constexpr OperandSpec none;

// General registers and memory
constexpr OperandSpec r = in_reg(kGpr, kSame), r32 = in_reg(kGpr, k32), r64 = in_reg(kGpr, k64),
                      r32_or_64 = in_reg(kGpr, kLong), r32_or_same = in_reg(kGpr, Width::AtLeast32);
constexpr OperandSpec r_rm = in_rm(kGpr, kSame), r32_rm = in_rm(kGpr, k32), r64_rm = in_rm(kGpr, k64);
constexpr OperandSpec r_vex = in_vvvv(kGpr, kSame), r_twice = {kGpr, Role::RegAndRm, kSame};
constexpr OperandSpec r_opcode = {kGpr, Role::Opcode, kSame},
                      r_opcode_not_acc = {kGpr & ~kAccumulator, Role::Opcode, kSame};
constexpr OperandSpec rm = or_memory(kGpr, kSame, kSame), rm8 = or_memory(kGpr, k8, k8),
                      rm16 = or_memory(kGpr, k16, k16), rm32 = or_memory(kGpr, k32, k32),
                      rm64 = or_memory(kGpr, k64, k64);
constexpr OperandSpec r32_m8 = or_memory(kGpr, kLong, k8), r32_m16 = or_memory(kGpr, kLong, k16),
                      r32_m32 = or_memory(kGpr, kLong, k32);
constexpr OperandSpec m = memory(kSame), m_any = memory(kAny), m8 = memory(k8), m16 = memory(k16), m32 = memory(k32),
                      m64 = memory(k64), m128 = memory(k128), m256 = memory(k256);
constexpr OperandSpec moffs = {type_set(Type::Absolute), Role::Offset, kAny, kSame};
constexpr OperandSpec at_rsi = {type_set(Type::Memory), Role::AtRsi, kAny, kSame},
                      at_rdi = {type_set(Type::Memory), Role::AtRdi, kAny, kSame};

// Fixed and special registers
constexpr OperandSpec acc = implicit(Type::Accumulator, kSame), ax = implicit(Type::Accumulator, k16),
                      cl = implicit(Type::Counter, k8), dx = implicit(Type::Data, k16), fs = implicit(Type::Fs),
                      gs = implicit(Type::Gs), st0 = implicit(Type::St0), xmm0 = implicit(Type::Vector0, k128);
constexpr OperandSpec sreg = in_reg(type_set(Type::Segment, Type::Fs, Type::Gs)),
                      creg = in_reg(type_set(Type::Control)), dreg = in_reg(type_set(Type::Debug)),
                      sti = in_rm(type_set(Type::St, Type::St0));

// Immediates and branch targets
constexpr OperandSpec imm = immediate(Width::AtMost32), imm8 = immediate(k8), imm16 = immediate(k16),
                      imm64 = immediate(k64), one = implicit(Type::One);
constexpr OperandSpec simm8 = {type_set(Type::One, Type::Signed8, Type::Near16, Type::Near32), Role::SignedImmediate,
                               kAny, k8};
constexpr OperandSpec rel8 = {type_set(Type::Branch), Role::Relative, kAny, k8},
                      rel32 = {type_set(Type::Branch), Role::Relative, kAny, k32};

// MMX and mask registers
constexpr OperandSpec mm = in_reg(kMmx), mm_rm = in_rm(kMmx), mmm = or_memory(kMmx, kAny, k64),
                      mmm32 = or_memory(kMmx, kAny, k32);
constexpr OperandSpec k = in_reg(kMask), k_vex = in_vvvv(kMask), k_rm = in_rm(kMask);

// x is always an xmm register; v has the instruction's vector length.
constexpr OperandSpec x = in_reg(kVector, k128), x_vex = in_vvvv(kVector, k128), x_rm = in_rm(kVector, k128);
constexpr OperandSpec xm8 = or_memory(kVector, k128, k8), xm16 = or_memory(kVector, k128, k16),
                      xm32 = or_memory(kVector, k128, k32), xm64 = or_memory(kVector, k128, k64),
                      xm128 = or_memory(kVector, k128, k128);
constexpr OperandSpec v = in_reg(kVector, kSame), v_vex = in_vvvv(kVector, kSame), v_rm = in_rm(kVector, kSame),
                      v_imm = {kVector, Role::ImmediateTop, kSame};
constexpr OperandSpec v_half = in_reg(kVector, Width::Half), v_half_vex = in_vvvv(kVector, Width::Half);
constexpr OperandSpec vm = vectors(kSame), vm_half = vectors(Width::Half), vm_quarter = vectors(Width::Quarter),
                      vm_eighth = vectors(Width::Eighth);
constexpr OperandSpec vsib = {type_set(Type::VectorIndexed), Role::Rm, kSame},
                      vsib_half = {type_set(Type::VectorIndexed), Role::Rm, Width::Half};

constexpr Row make_row(u32 bytes, u64 flags, OperandSpec a = {}, OperandSpec b = {}, OperandSpec c = {},
                       OperandSpec d = {}) {
  const u32 escape = bytes >> 8;
  const u8 last = bytes;
  if (escape == 0) return {flags, OpcodeMap::Base, last, 0, {a, b, c, d}};
  if (escape == 0x0f) return {flags, OpcodeMap::Escape0F, last, 0, {a, b, c, d}};
  if (escape == 0x0f38) return {flags, OpcodeMap::Escape0F38, last, 0, {a, b, c, d}};
  if (escape == 0x0f3a) return {flags, OpcodeMap::Escape0F3A, last, 0, {a, b, c, d}};
  return {flags, escape > 0xff ? OpcodeMap::Escape0F : OpcodeMap::Base, static_cast<u8>(escape), last, {a, b, c, d}};
}

constexpr Row kRows[] = {
#define INSTRUCTION(name, ...) __VA_ARGS__
#define ROW(...) make_row(__VA_ARGS__),
#include "mc/x86_64/instructions.def"
};

constexpr u32 kMnemonicCount = static_cast<u32>(Mnemonic::Count);

constexpr auto kFirstRow = [] {
  std::array<u16, kMnemonicCount + 1> first = {
      0,
#define INSTRUCTION(name, ...) 0 __VA_ARGS__,
#define ROW(...) +1
#include "mc/x86_64/instructions.def"
  };
  for (u32 i = 0; i < kMnemonicCount; ++i) first[i + 1] += first[i];
  return first;
}();

struct MnemonicName {
  char text[19] = {};
  u8 length = 0;

  template <std::size_t N>
  constexpr MnemonicName(const char (&capitalized)[N]) : length(N - 1) {
    for (std::size_t i = 0; i < N; ++i) text[i] = capitalized[i];
    text[0] |= 0x20;
  }
  constexpr std::string_view view() const { return {text, length}; }
};

constexpr MnemonicName kNames[] = {
#define INSTRUCTION(name, ...) #name,
#include "mc/x86_64/instructions.def"
};

constexpr KeywordTable<kMnemonicCount> kNameIndex([](u32 i) { return kNames[i].view(); });

Size resolve(Width width, Size size) {
  const auto halved = [size](int times) { return static_cast<Size>(static_cast<int>(size) - times); };
  switch (width) {
  case Width::Same: return size;
  case Width::Half: return halved(1);
  case Width::Quarter: return halved(2);
  case Width::Eighth: return halved(3);
  case Width::AtMost32: return std::min(size, Size::B32);
  case Width::AtLeast32: return std::max(size, Size::B32);
  case Width::Either32Or64: return Size::B32;
  default: return static_cast<Size>(width);
  }
}

}  // namespace

std::span<const Row> rows_of(Mnemonic mnemonic) {
  const u32 index = static_cast<u32>(mnemonic);
  return {kRows + kFirstRow[index], kRows + kFirstRow[index + 1]};
}

std::string_view name_of(Mnemonic mnemonic) { return kNames[static_cast<u32>(mnemonic)].view(); }

std::optional<Mnemonic> find_mnemonic(std::string_view lower_case_name) {
  const int index = kNameIndex.find(lower_case_name, [](u32 i) { return kNames[i].view(); });
  if (index < 0) return std::nullopt;
  return static_cast<Mnemonic>(index);
}

Size value_size(const OperandSpec& spec, Size size) { return resolve(spec.value_width, size); }

Size register_size(const OperandSpec& spec, Size size) {
  const Size width = resolve(spec.register_width, size);
  return spec.types & (kVector | type_set(Type::VectorIndexed)) ? std::max(width, Size::B128) : width;
}

u32 displacement_unit(const Row& row, const OperandSpec& memory, Size size, bool is_broadcast) {
  return is_broadcast || row.has(ByElement | BySmallElement) ? row.element_bytes() : bytes_of(value_size(memory, size));
}

Mnemonic att_reversed(Mnemonic mnemonic) {
  using enum Mnemonic;
  constexpr std::pair<Mnemonic, Mnemonic> kPairs[] = {{Fsub, Fsubr}, {Fsubp, Fsubrp}, {Fdiv, Fdivr}, {Fdivp, Fdivrp}};
  for (const auto& [plain, reversed] : kPairs) {
    if (mnemonic == plain) return reversed;
    if (mnemonic == reversed) return plain;
  }
  return mnemonic;
}

}  // namespace quern::mc::x86_64
