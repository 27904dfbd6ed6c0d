// Text is matched to the table through the same forms as the compiler's calls, so both give the same bytes.
#include "mc/x86_64/instruction_parser.h"

#include "base/hash.h"
#include "mc/x86_64/encoder.h"
#include "mc/x86_64/machine.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using Kind = Operand::Kind;

// The condition of a jump that has both a short and a long form.
std::optional<u8> relaxable_condition(Mnemonic mnemonic) {
  if (mnemonic == Mnemonic::Jmp) return kAlways;
  if (mnemonic < Mnemonic::Jo || mnemonic > Mnemonic::Jg) return std::nullopt;
  return static_cast<u16>(mnemonic) - static_cast<u16>(Mnemonic::Jo);
}

bool is_far_address(const Operand& operand) {
  return operand.kind == Kind::Memory && !operand.memory.target && operand.memory.base == Reg::None &&
         operand.memory.index == Reg::None && !fits_i32(operand.number);
}

}  // namespace

const Spellings& InstructionParser::spellings_of(std::string_view word) {
  u64 text[2] = {};
  if (word.size() > sizeof text) return long_word_ = find_spellings(word);
  for (std::size_t i = 0; i < word.size() && i < 8; ++i) text[0] = text[0] << 8 | static_cast<u8>(word[i]);
  for (std::size_t i = 8; i < word.size(); ++i) text[1] = text[1] << 8 | static_cast<u8>(word[i]);
  KnownWord& known = known_words_[hash_words(text[0], text[1]) % std::size(known_words_)];
  if (known.text[0] != text[0] || known.text[1] != text[1]) known = {{text[0], text[1]}, find_spellings(word)};
  return known.spellings;
}

void InstructionParser::pseudo_prefix(Instruction& instruction) {
  const LowerCase lower(scanner_.word());
  const std::string_view name = lower;
  if (name == "vex" || name == "vex2" || name == "vex3" || name == "evex") {
    instruction.space = name == "evex" ? Space::Evex : name == "vex3" ? Space::Vex3 : Space::Vex;
  } else if (name == "disp8" || name == "disp32") {
    instruction.displacement_width = name == "disp8" ? DisplacementWidth::Byte : DisplacementWidth::Long;
  } else if (name == "load" || name == "store") {
    instruction.direction = name == "load" ? Direction::Load : Direction::Store;
  } else if (name == "rex") {
    instruction.rex |= 0x40;
  } else if (name != "nooptimize") {
    scanner_.fail("unknown prefix '{{{}}}'", name);
  }
  scanner_.expect('}');
}

void InstructionParser::add_prefix(Instruction& instruction, u8 byte) {
  // An instruction holds one prefix of each kind. An earlier one goes out on its own.
  if (byte >= static_cast<u8>(Prefix::Lock)) {
    if (instruction.prefix != Prefix::None) assembly_.bytes().push_back(static_cast<u8>(instruction.prefix));
    instruction.prefix = static_cast<Prefix>(byte);
  } else if (byte == 0x66) {
    if (std::exchange(instruction.data16, true)) assembly_.bytes().push_back(byte);
  } else if (byte == 0x67) {
    instruction.address32 = true;
  } else if ((byte & 0xf0) == 0x40) {
    instruction.rex |= byte;
  } else {
    if (instruction.segment != Reg::None) assembly_.bytes().push_back(segment_prefix(instruction.segment));
    instruction.segment = segment_of_prefix(byte);
  }
}

// For prefixes with no instruction, or before a branch whose form is not chosen yet.
void InstructionParser::put_prefixes(const Instruction& instruction) {
  Bytes& bytes = assembly_.bytes();
  if (instruction.segment != Reg::None) bytes.push_back(segment_prefix(instruction.segment));
  if (instruction.address32) bytes.push_back(0x67);
  if (instruction.data16) bytes.push_back(0x66);
  if (instruction.prefix != Prefix::None) bytes.push_back(static_cast<u8>(instruction.prefix));
  if (instruction.rex != 0) bytes.push_back(instruction.rex);
}

// Most of what compilers write repeats earlier lines exactly, so in a long text the bytes of recent ones are kept.
void InstructionParser::parse(std::string_view word) {
  constexpr u32 kWorthRemembering = 2000, kRemembered = 4096;
  KnownStatement::Text text;
  const std::size_t size = scanner_.end() - word.data();
  if (++statement_count_ < kWorthRemembering || size >= sizeof text || operands_.has_register_aliases)
    return parse_anew(word);
  if (known_statements_.empty()) known_statements_.resize(kRemembered);
  for (std::size_t i = 0; i < size / 8; ++i) text.words[i] = load<u64>(word.data() + 8 * i);
  u64 last = size << 1 | static_cast<u32>(expressions_.syntax);
  for (std::size_t i = size & ~std::size_t{7}; i < size; ++i) last = last << 8 | static_cast<u8>(word.data()[i]);
  text.words[3] = last;

  KnownStatement& known =
      known_statements_[hash_words(text.words[0], text.words[1], text.words[2], last) % kRemembered];
  Bytes& bytes = assembly_.bytes();
  const u32 start = bytes.size();
  bytes.reserve(start + sizeof known.bytes);
  if (known.text == text) {
    std::memcpy(bytes.end(), known.bytes, sizeof known.bytes);
    bytes.extend(known.length);
    return scanner_.go_to(scanner_.end());
  }
  const auto effects = [&] {
    return expressions_.names_read + assembly_.current().fixups.size() + assembly_.messages().size();
  };
  const std::size_t before = effects();
  parse_anew(word);
  if (effects() != before || bytes.size() - start > sizeof known.bytes) return;
  known.text = text;
  known.length = bytes.size() - start;
  std::memcpy(known.bytes, bytes.data() + start, sizeof known.bytes);
}

void InstructionParser::parse_anew(std::string_view word) {
  Instruction instruction{};
  const Spellings* spellings;
  for (;; word = scanner_.word()) {
    if (word.empty()) {
      if (scanner_.at_end()) return put_prefixes(instruction);
      if (!scanner_.accept('{')) scanner_.fail_expecting("an instruction");
      pseudo_prefix(instruction);
      continue;
    }
    spellings = &spellings_of(word);
    if (spellings->prefix == 0) break;
    add_prefix(instruction, spellings->prefix);
  }
  if (spellings->count == 0) throw SyntaxError{format("unknown instruction '{}'", word), word.data()};

  const Mnemonic first = spellings->items[0].mnemonic;
  const u32 count = operands_.parse(instruction, rows_of(first)[0].operands[0].role == Role::Relative);
  scanner_.expect_end();
  Operand& destination = instruction.operands[0];
  if (first == Mnemonic::Enter && expressions_.syntax == Syntax::Att && count == 2)
    std::swap(destination, instruction.operands[1]);
  const std::optional<u8> condition = relaxable_condition(first);
  if (condition && count == 1 && destination.kind == Kind::Branch && destination.memory.target &&
      instruction.displacement_width != DisplacementWidth::Long && destination.memory.modifier <= Modifier::Plt &&
      instruction.prefix != Prefix::Lock) {
    put_prefixes(instruction);
    return assembly_.add_branch(
        branch_fragment(*condition),
        {destination.number, destination.memory.target.symbol(), {}, destination.memory.modifier});
  }
  // The breakpoint has a one-byte form, which debuggers count on.
  if (first == Mnemonic::Int && count == 1 && destination.kind == Kind::Immediate && !destination.memory.target &&
      destination.number == 3) {
    return parse_anew("int3");
  }
  emit(instruction, *choose(instruction, count, *spellings, word), word);
}

const Form* InstructionParser::find_form(const Instruction& instruction) {
  const Form& form = forms_.find(instruction);
  return form.row ? &form : nullptr;
}

const Form* InstructionParser::try_spelling(Instruction& instruction, u32 count, const Spelling& spelling) {
  instruction.mnemonic = spelling.mnemonic;
  instruction.size = spelling.size;
  if (spelling.mnemonic == Mnemonic::Mov &&
      (is_far_address(instruction.operands[0]) || is_far_address(instruction.operands[1]))) {
    instruction.mnemonic = Mnemonic::Movabs;
  }
  if (spelling.source_size == Size::None && spelling.immediate < 0) return find_form(instruction);

  Instruction implied = instruction;
  if (spelling.immediate >= 0) {
    if (count == implied.operands.size()) return nullptr;
    implied.operands[count] = Imm{spelling.immediate};
  } else if (const Size given = std::exchange(implied.operands[1].size, spelling.source_size);
             given != Size::None && given != spelling.source_size) {
    return nullptr;
  }
  const Form* form = find_form(implied);
  if (form) instruction = implied;
  return form;
}

// `andb $~0x80, %al`: a negative number that fits only once its excess ones are dropped.
const Form* InstructionParser::try_wrapped_immediate(Instruction& instruction, u32 count) {
  if (count == 0) return nullptr;
  Operand& last = instruction.operands[count - 1];
  if (last.kind != Kind::Immediate || last.memory.target || last.number >= 0) return nullptr;
  const i64 written = last.number;
  for (const u32 length : {1, 2, 4}) {
    const i64 limit = i64{1} << 8 * length;
    if (written <= -limit) continue;
    last.number = written + limit;
    const Form* form = find_form(instruction);
    if (form && form->size == size_of_bytes(length)) return form;
  }
  last.number = written;
  return nullptr;
}

// AT&T syntax has a default size for a general instruction whose operands do not show one.
const Form* InstructionParser::settle_size(Instruction& instruction, const Form& form, std::string_view word) {
  const bool is_att = expressions_.syntax == Syntax::Att;
  const bool has_sized_destination =
      instruction.operands[0].kind == Kind::Register && is_gpr(instruction.operands[0].reg);
  if (!has_sized_destination || instruction.mnemonic == Mnemonic::Crc32)
    instruction.size = form.row->has(IntegerSuffix) ? Size::B16 : Size::B32;
  const Form* usual = find_form(instruction);
  if (!is_att || !usual) {
    throw SyntaxError{
        format("the size of '{}' is ambiguous; {}", word, is_att ? "add a suffix" : "state it, as in DWORD PTR"),
        word.data()};
  }
  if (!usual->row->operands[0].accepts(OperandType::Vector)) {
    assembly_.report(assembly_.location, format("'{}' has no size suffix, so the default size is used", word), true);
  }
  return usual;
}

const Form* InstructionParser::choose(Instruction& instruction, u32 count, const Spellings& spellings,
                                      std::string_view word) {
  const Form* form = nullptr;
  for (u32 i = 0; i < spellings.count && !form; ++i) form = try_spelling(instruction, count, spellings.items[i]);
  if (!form) form = try_wrapped_immediate(instruction, count);
  if (!form) throw SyntaxError{format("'{}' cannot take these operands", word), word.data()};
  if (form->is_ambiguous) form = settle_size(instruction, *form, word);
  if (form->row->has(AttReversed) && expressions_.syntax == Syntax::Att) {
    instruction.mnemonic = att_reversed(instruction.mnemonic);
    form = find_form(instruction);
  }
  return form;
}

void InstructionParser::emit(const Instruction& instruction, const Form& form, std::string_view word) {
  Bytes& bytes = assembly_.bytes();
  const Position start = assembly_.current().here();
  bytes.reserve(start.offset + kEncodingRoom);
  const Encoding encoding = encode(instruction, form, bytes.end());
  if (encoding.error) throw SyntaxError{encoding.error, word.data()};
  bytes.extend(encoding.length);
  for (const Field& field : std::span(encoding.fields, encoding.field_count)) {
    assembly_.add_fixup({start.offset + field.offset, start.fragment}, field.relocation,
                        {field.addend, field.target.symbol()});
  }
}

std::optional<i64> InstructionParser::accept_register_value() {
  const SizedReg reg = operands_.accept_register();
  if (!reg) return std::nullopt;
  operands_.has_register_aliases = true;
  return OperandParser::encode_alias(reg);
}

// Here a register needs no % in either syntax.
std::optional<u32> InstructionParser::accept_dwarf_register() {
  if (is_digit(scanner_.peek())) return std::nullopt;
  const ScopedValue syntax(expressions_.syntax, Syntax::Intel);
  const SizedReg reg = operands_.accept_register();
  if (!reg) return std::nullopt;
  if (reg.reg == Reg::Rip) return assembly_.machine.return_address_column;
  if (!is_gpr(reg.reg) && !(is_vector(reg.reg) && number_of(reg.reg) < 16))
    scanner_.fail("give this register by its DWARF number");
  return dwarf_number(reg.reg);
}

}  // namespace quern::mc::x86_64
