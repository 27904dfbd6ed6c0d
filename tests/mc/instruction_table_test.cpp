// Makes sample instructions from every row at every size. GNU as says what their bytes are, and the encoder, the
// compiler's shortcuts, the parser of each syntax and the disassembler must all agree with it.
#include <set>

#include "mc/function_code.h"
#include "mc/oracle.h"
#include "mc/x86_64/code_buffer.h"
#include "mc/x86_64/disassembler.h"
#include "mc/x86_64/encoder.h"
#include "mc/x86_64/printer.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Type = OperandType;
using Kind = Operand::Kind;

constexpr u32 kVariants = 6;
constexpr u32 kSlot = 16;  // each sample is padded to this size

struct Sample {
  Instruction instruction;
  Form form;
  std::string bytes;
};

Reg sample_register(const Row& row, const OperandSpec& spec, u32 variant, u32 index) {
  // Low and high numbers in every position; all different, as gathers require.
  constexpr u8 kNumbers[kVariants][4] = {{1, 6, 3, 7},   {9, 14, 11, 8}, {5, 12, 2, 15},
                                         {13, 3, 10, 1}, {7, 9, 6, 2},   {10, 5, 14, 3}};
  const u32 number = kNumbers[variant][index];
  if (spec.accepts(Type::Gpr)) return gpr(number);
  if (spec.accepts(Type::Vector)) return xmm(number + (row.has(Evex) && (variant + index) % 3 != 0 ? 16 : 0));
  if (spec.accepts(Type::St)) return st(number % 7 + 1);
  if (spec.accepts(Type::Mmx)) return Reg::Mm0 + number % 8;
  if (spec.accepts(Type::Mask)) return Reg::K0 + number % 8;
  if (spec.accepts(Type::Segment)) return variant % 2 ? Reg::Ds : Reg::Gs;
  if (spec.accepts(Type::Control)) return Reg::Cr0 + (variant % 2 ? 8 : 3);
  if (spec.accepts(Type::Debug)) return Reg::Dr0 + variant;
  for (const Reg reg : {Reg::Rax, Reg::Rcx, Reg::Rdx, Reg::Xmm0, Reg::St0, Reg::Fs, Reg::Gs}) {
    if (spec.accepts(type_of(reg))) return reg;
  }
  return Reg::None;
}

Mem sample_address(u32 variant) {
  constexpr Mem kAddresses[kVariants] = {mem(Reg::Rsp),
                                         mem(Reg::R13),
                                         mem(Reg::Rbp, -64),
                                         mem(Reg::R12, Reg::R9, 4, 192),
                                         mem(Reg::Rax, Reg::Rbp, 8, 0x12344),
                                         {.displacement = 8, .index = Reg::R12, .scale = 2, .segment = Reg::Fs}};
  return kAddresses[variant];
}

Operand sample_operand(const Row& row, Size size, u32 variant, u32 index, Instruction& instruction) {
  const OperandSpec& spec = row.operands[index];
  const Size width = value_size(spec, size);
  if (spec.role == Role::AtRsi || spec.role == Role::AtRdi)
    return {mem(spec.role == Role::AtRsi ? Reg::Rsi : Reg::Rdi), width};
  if (spec.role == Role::Relative) return Operand::branch_to(Label(0), 20);
  if (spec.role == Role::SignedImmediate) return Imm{variant % 2 ? -128 : 127};
  if (spec.role == Role::Immediate) return Imm{0x7123456789abcdef >> (64 - 8 * bytes_of(width))};
  if (spec.accepts(Type::One)) return Imm{1};
  if (spec.role == Role::Offset) {
    Operand address{Mem{}, width};
    address.number = 0x1122334455667788;
    return address;
  }
  if (spec.accepts(Type::VectorIndexed)) {
    Mem address = sample_address(variant);
    address.index = xmm(row.has(Evex) && variant % 2 ? 20 : 4);
    instruction.index_size = register_size(spec, size);
    return address;
  }
  const Reg reg = sample_register(row, spec, variant, index);
  if (reg != Reg::None && (variant < 3 || !spec.accepts(Type::Memory))) return {reg, register_size(spec, size)};
  if (variant == 3 && row.has(Bcst)) instruction.broadcast = bytes_of(width) / row.element_bytes();
  return {sample_address(variant), width};
}

Instruction sample_instruction(Mnemonic mnemonic, const Row& row, Size size, u32 variant) {
  Instruction instruction{.mnemonic = mnemonic, .size = size};
  for (u32 i = 0; i < 4 && row.operands[i].role != Role::None; ++i)
    instruction.operands[i] = sample_operand(row, size, variant, i, instruction);
  const bool is_gather = instruction.index_size != Size::None;
  if (row.has(Evex) && !row.has(NoMask) && (variant % 2 || is_gather)) {
    instruction.mask = variant + 1;
    instruction.zeroing = variant == 1 && !is_gather && is_vector(instruction.operands[0].reg);
  }
  // Converting a 32-bit integer to a double is exact.
  const bool is_exact = size == Size::B32 && (mnemonic == Mnemonic::Vcvtsi2sd || mnemonic == Mnemonic::Vcvtusi2sd);
  if (variant == 2 && row.has(Round | Sae) && size != Size::B128 && size != Size::B256 && !is_exact) {
    instruction.rounding = row.has(Sae) ? VectorRounding::SuppressExceptions : VectorRounding::Up;
  }
  if (variant == 4 && row.has(Lockable) && instruction.operands[0].kind == Kind::Memory)
    instruction.prefix = Prefix::Lock;
  return instruction;
}

// Adds the pseudo-prefix, if any, that makes the assembler choose this row.
bool steer(Instruction& instruction, const Row& row, FormCache& forms) {
  if (forms.find(instruction).row == &row) return true;
  if (row.has(Vex | Evex)) instruction.space = row.has(Vex) ? Space::Vex : Space::Evex;
  if (forms.find(instruction).row == &row) return true;
  instruction.direction = row.operands[0].role == Role::Rm ? Direction::Store : Direction::Load;
  return forms.find(instruction).row == &row;
}

bool is_relaxable(const Instruction& instruction) {
  return instruction.operands[0].kind == Kind::Branch && instruction.mnemonic >= Mnemonic::Jmp &&
         instruction.mnemonic <= Mnemonic::Jg;
}

Sample make_sample(Instruction instruction, const Row& row, Size size) {
  Sample sample{instruction, make_form(row, size)};
  u8 bytes[kEncodingRoom];
  const Encoding encoding = encode(instruction, sample.form, bytes);
  EXPECT_EQ(encoding.error, nullptr) << name_of(instruction.mnemonic);
  if (encoding.field_count != 0) {
    const Field& field = encoding.fields[0];
    store(bytes + field.offset, field.addend - field.offset);
  }
  sample.bytes.assign(bytes, bytes + encoding.length);
  return sample;
}

std::vector<Sample> make_samples() {
  std::vector<Sample> samples;
  const auto forms = std::make_unique<FormCache>();
  for (u32 number = 0; number < static_cast<u32>(Mnemonic::Count); ++number) {
    const auto mnemonic = static_cast<Mnemonic>(number);
    for (const Row& row : rows_of(mnemonic)) {
      const std::size_t before = samples.size();
      for (u32 sizes = std::max(row.sizes(), 1u); sizes != 0; sizes &= sizes - 1) {
        const auto size = static_cast<Size>(std::countr_zero(sizes));
        for (u32 variant = 0; variant < (row.operands[0].role == Role::None ? 1 : kVariants); ++variant) {
          Instruction instruction = sample_instruction(mnemonic, row, size, variant);
          if (is_relaxable(instruction)) {
            if (value_size(row.operands[0], size) == Size::B32)
              instruction.displacement_width = DisplacementWidth::Long;
          } else if (!steer(instruction, row, *forms)) {
            continue;
          }
          samples.push_back(make_sample(instruction, row, size));
        }
      }
      EXPECT_GT(samples.size(), before) << "nothing selects row " << &row - rows_of(mnemonic).data() << " of "
                                        << name_of(mnemonic);
    }
  }
  return samples;
}

const std::vector<Sample>& all_samples() {
  static const std::vector<Sample> samples = make_samples();
  return samples;
}

struct HereSpeller final : TargetSpeller {
  void print(std::string& out, Target) const override { out += '.'; }
};

std::string text_of(const Sample& sample, Syntax syntax) {
  std::string text;
  const HereSpeller here;
  Printer(syntax, &here, text).instruction(sample.instruction, *sample.form.row, sample.form.size);
  return text;
}

std::string hex(std::string_view bytes) {
  std::string text;
  for (const u8 byte : bytes) append_format(text, "{:02x} ", byte);
  return text;
}

class InstructionTable : public OracleTest, public testing::WithParamInterface<Syntax> {
 protected:
  struct Line {
    std::string text;
    std::string_view bytes;
  };

  static std::string source(const std::vector<Line>& lines) {
    std::string text = GetParam() == Syntax::Intel ? ".intel_syntax noprefix\n" : "";
    for (const Line& line : lines) append_format(text, "{}; .balign {}, 0xcc\n", line.text, kSlot);
    return text;
  }

  static void expect_bytes(const std::vector<Line>& lines, std::string_view code) {
    ASSERT_EQ(code.size(), lines.size() * kSlot);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      std::string expected(lines[i].bytes);
      expected.resize(kSlot, '\xcc');
      const std::string_view actual = code.substr(i * kSlot, kSlot);
      if (actual != expected)
        ADD_FAILURE() << lines[i].text << ": encoded " << hex(lines[i].bytes) << "but assembled " << hex(actual);
    }
  }

  static void expect_own_bytes(const std::vector<Line>& lines) {
    object::Object object;
    assemble(source(lines), object);
    ASSERT_FALSE(object.sections.empty());
    expect_bytes(lines, std::string(object.sections[0].bytes.begin(), object.sections[0].bytes.end()));
  }

  static std::vector<Line> printed_samples() {
    std::vector<Line> lines;
    for (const Sample& sample : all_samples()) lines.push_back({text_of(sample, GetParam()), sample.bytes});
    return lines;
  }
};

TEST_P(InstructionTable, EncodesAsGnuAsDoes) {
  const std::vector<Line> lines = printed_samples();
  write("rows.s", source(lines));
  ASSERT_TRUE(run("as -W rows.s -o rows.o && objcopy -O binary -j .text rows.o rows.bin"));
  expect_bytes(lines, read("rows.bin"));
}

TEST_P(InstructionTable, ParsesWhatItPrints) { expect_own_bytes(printed_samples()); }

TEST_P(InstructionTable, DisassemblesToTextWithTheSameBytes) {
  const Disassembler disassembler(GetParam());
  std::vector<Line> lines;
  for (const Sample& sample : all_samples()) {
    const Instruction& instruction = sample.instruction;
    const std::string_view bytes = std::string_view(sample.bytes).substr(sample.form.row->has(Wait));
    std::string text;
    const Disassembled result = disassembler.disassemble(as_bytes(bytes), 1000, text);
    EXPECT_TRUE(result.is_valid && result.length == bytes.size())
        << text_of(sample, GetParam()) << " came back as " << text;
    if (instruction.operands[0].kind == Kind::Branch) {
      EXPECT_EQ(result.target, 1020u) << text;
      EXPECT_TRUE(text.starts_with(name_of(instruction.mnemonic))) << text;
    } else if (instruction.space == Space::Any && instruction.direction == Direction::Any) {
      lines.push_back({text, bytes});
    }
    for (std::size_t length = 1; length < bytes.size(); length += 2) {
      EXPECT_FALSE(disassembler.disassemble(as_bytes(bytes.substr(0, length)), 0, text).is_valid) << hex(bytes);
    }
  }
  expect_own_bytes(lines);
}

INSTANTIATE_TEST_SUITE_P(Syntaxes, InstructionTable, testing::Values(Syntax::Att, Syntax::Intel));

void emit_by_overload(CodeBuffer& code, const Instruction& instruction) {
  const Operand &first = instruction.operands[0], &second = instruction.operands[1], &third = instruction.operands[2];
  const Mnemonic mnemonic = instruction.mnemonic;
  const Size size = instruction.size;
  if (instruction.prefix != Prefix::None) code.prefix(instruction.prefix);
  const auto is = [&](Kind a, Kind b) { return first.kind == a && second.kind == b && third.kind == Kind::None; };
  if (mnemonic == Mnemonic::Movzx || mnemonic == Mnemonic::Movsx) {
    second.kind == Kind::Register ? code.extend(mnemonic, size, second.size, first.reg, second.reg)
                                  : code.extend(mnemonic, size, second.size, first.reg, second.memory);
  } else if (is(Kind::None, Kind::None)) {
    code.emit(mnemonic, size);
  } else if (is(Kind::Register, Kind::None)) {
    code.emit(mnemonic, size, first.reg);
  } else if (is(Kind::Register, Kind::Register)) {
    code.emit(mnemonic, size, first.reg, second.reg);
  } else if (is(Kind::Register, Kind::Memory)) {
    code.emit(mnemonic, size, first.reg, second.memory);
  } else if (is(Kind::Memory, Kind::Register)) {
    code.emit(mnemonic, size, first.memory, second.reg);
  } else if (is(Kind::Register, Kind::Immediate)) {
    code.emit(mnemonic, size, first.reg, Imm{second.number});
  } else if (is(Kind::Memory, Kind::Immediate)) {
    code.emit(mnemonic, size, first.memory, Imm{second.number});
  } else {
    code.emit(mnemonic, size, first, second, third);
  }
}

TEST(CodeBufferShortcuts, GiveTheGeneralEncodersBytes) {
  CodeBuffer code({});
  Arena arena;
  const auto forms = std::make_unique<FormCache>();
  std::set<Form::Shape> shapes;
  for (const Sample& sample : all_samples()) {
    Instruction instruction = sample.instruction;
    // The overloads have no way to state the width of one operand.
    for (Operand& operand : instruction.operands) operand.size = Size::None;
    const bool is_extension = instruction.mnemonic == Mnemonic::Movzx || instruction.mnemonic == Mnemonic::Movsx;
    if (sample.form.row->has(Evex) || instruction.space != Space::Any || instruction.direction != Direction::Any ||
        sample.form.row->find(Role::Offset) >= 0 || instruction.operands[0].kind == Kind::Branch ||
        instruction.index_size != Size::None || instruction.operands[3].kind != Kind::None ||
        (forms->find(instruction).row != sample.form.row && !is_extension)) {
      continue;
    }
    code.begin(SymbolId(0));

    emit_by_overload(code, sample.instruction);
    const std::span<const u8> bytes = code.finish(arena)->parts[FunctionCode::kCode].bytes;
    EXPECT_EQ(hex(std::string(bytes.begin(), bytes.end())), hex(sample.bytes)) << text_of(sample, Syntax::Att);
    shapes.insert(sample.form.shape);
  }
  EXPECT_EQ(shapes.size(), 6u);
}

}  // namespace
}  // namespace quern::mc::x86_64
