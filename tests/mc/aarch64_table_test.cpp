// Makes samples of every AArch64 row at every size, and checks the encoder, the printer, the parser and the
// disassembler against GNU as.
#include <random>

#include "mc/aarch64/disassembler.h"
#include "mc/aarch64/encoder.h"
#include "mc/aarch64/names.h"
#include "mc/aarch64/printer.h"
#include "mc/bytes.h"
#include "oracle.h"

namespace quern::mc::aarch64 {
namespace {

struct Sample {
  std::string text;
  u32 word;
};

class OneSymbol final : public TargetSpeller {
 public:
  void print(std::string& out, Target) const override { out += "elsewhere"; }
};

class Sampler {
 public:
  void add_row(Mnemonic mnemonic, const Row& row, Size size) {
    constexpr u32 kWanted = 6, kTries = 4000;
    const std::vector<u32> words = words_of(row);
    u32 found = 0;
    for (u32 i = 0; i < kTries && found < std::max<u32>(kWanted, words.size()); ++i) {
      // Fields that are all ones are the special cases: sp, the zero register, the largest shift.
      const u32 bits = random_() | (i % 3 == 2 ? random_() | random_() : 0);
      Instruction instruction = decode(bits, mnemonic, row, size);
      for (u32 index = 0; index < kMaxOperands; ++index) {
        const OperandSpec& spec = row.operands[index];
        Operand& operand = instruction.operands[index];
        if (spec.field == Field::Word) operand = {spec.vocabulary, words[found % words.size()]};
        if (spec.field == Field::Page) operand = address_of(SymbolId(0));
        if (spec.field == Field::Number && mnemonic == Mnemonic::Msr) operand.number &= 1;
      }
      const Encoding encoding = encode(instruction);
      if (encoding.row != &row || encoding.size != size) continue;
      samples.push_back({"", encoding.bits.word});
      Printer(&speller_, samples.back().text).instruction(instruction, row, size);
      ++found;
    }
    EXPECT_NE(found, 0u) << "no operands reach row " << &row - rows_of(mnemonic).data() << " of " << name_of(mnemonic);
  }

  std::vector<Sample> samples;

 private:
  // All that have a name, and a few system registers that have none.
  static std::vector<u32> words_of(const Row& row) {
    std::vector<u32> words;
    for (const OperandSpec& spec : row.operands) {
      if (spec.field != Field::Word || !words.empty()) continue;
      if (spec.vocabulary == Vocabulary::Barrier && row.kind == Row::Kind::Synonym) return {15};  // isb sy
      if (spec.vocabulary == Vocabulary::Control) return {0, 7, 15};
      if (spec.vocabulary == Vocabulary::SystemRegister) words = {0xc790, 0x9fff};
#define WORD(set, name, number) \
  if (spec.vocabulary == Vocabulary::set) words.push_back(number);
#include "mc/aarch64/words.def"
    }
    return words;
  }

  std::mt19937 random_;
  OneSymbol speller_;
};

class AArch64Table : public OracleTest {
 protected:
  static std::vector<Sample> all_samples() {
    Sampler sampler;
    for (u32 number = 0; number < static_cast<u32>(Mnemonic::Count); ++number) {
      for (const Row& row : rows_of(static_cast<Mnemonic>(number))) {
        for (u32 sizes = row.sizes.bits; sizes != 0; sizes &= sizes - 1)
          sampler.add_row(static_cast<Mnemonic>(number), row, static_cast<Size>(std::countr_zero(sizes)));
      }
    }
    return std::move(sampler.samples);
  }

  static std::string text_of(std::span<const Sample> samples) {
    std::string text;
    for (const Sample& sample : samples) append_format(text, "{}\n", sample.text);
    return text;
  }

  static void expect_words(std::span<const Sample> samples, std::span<const u8> code) {
    ASSERT_EQ(code.size(), 4 * samples.size());
    for (const Sample& sample : samples) {
      const u32 word = load<u32>(&code[4 * (&sample - samples.data())]);
      EXPECT_TRUE(word == sample.word) << format("{} is {:08x}, not {:08x}", sample.text, word, sample.word);
    }
  }

  void expect_gnu_agrees(std::span<const Sample> samples) const {
    write("samples.s", text_of(samples));
    ASSERT_TRUE(
        run("aarch64-linux-gnu-as -W -march=armv8.5-a+crypto+sha3+fp16+memtag+rng+sve samples.s -o samples.o && "
            "aarch64-linux-gnu-objcopy -O binary -j .text samples.o samples.bin"));
    expect_words(samples, as_bytes(read("samples.bin")));
  }
};

TEST_F(AArch64Table, EveryRowMatchesGnuAs) { expect_gnu_agrees(all_samples()); }

TEST_F(AArch64Table, ParserReadsEveryRow) {
  const std::vector<Sample> samples = all_samples();
  const std::string text = text_of(samples);
  object::Object object;
  std::string report;
  ASSERT_TRUE(assemble_file("samples.s", text, {.arch = Arch::AArch64}, object, report)) << report;
  expect_words(samples, object.sections[0].bytes);
}

TEST_F(AArch64Table, DisassemblyAssemblesToTheSameWords) {
  const Disassembler disassembler;
  std::vector<Sample> samples;
  for (const Sample& sample : all_samples()) {
    std::string text;
    const Disassembled result = disassembler.disassemble({reinterpret_cast<const u8*>(&sample.word), 4}, 0, text);
    EXPECT_TRUE(result.is_valid) << sample.text;
    // At address 0 a target is also the distance, which is how GNU as reads a number. For adrp it makes a relocation.
    if (!text.starts_with("adrp")) samples.push_back({text, sample.word});
  }
  expect_gnu_agrees(samples);
}

}  // namespace
}  // namespace quern::mc::aarch64
