// Looks names up in both directions.
#include "mc/aarch64/names.h"

#include "base/format.h"
#include "mc/text.h"

namespace quern::mc::aarch64 {
namespace {

constexpr std::string_view kSizes[] = {"",    "b",  "h",  "s",  "d",  "q",  "4b", "2h", "8b",
                                       "16b", "4h", "8h", "2s", "4s", "1d", "2d", "1q"};
constexpr std::string_view kShifts[] = {"lsl",  "lsr",  "asr",  "ror",  "msl",  "",     "",     "",
                                        "uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"};
constexpr std::string_view kSpecifiers[] = {
    "",
#define SPECIFIER(name, spelling, ...) spelling,
#include "mc/aarch64/specifiers.def"
};

struct KnownWord {
  std::string_view name;
  Vocabulary vocabulary;
  u16 number;
};

constexpr KnownWord kWords[] = {
#define WORD(vocabulary, name, number) {name, Vocabulary::vocabulary, number},
#include "mc/aarch64/words.def"
};

struct NamedRegister {
  std::string_view name;
  Reg reg;
  Size size;
};

// The first four are the ones that are printed.
constexpr NamedRegister kNamedRegisters[] = {
    {"sp", Reg::Sp, Size::B64}, {"wsp", Reg::Sp, Size::B32}, {"xzr", Reg::Zr, Size::B64},  {"wzr", Reg::Zr, Size::B32},
    {"fp", Reg::Fp, Size::B64}, {"lr", Reg::Lr, Size::B64},  {"ip0", Reg::X16, Size::B64}, {"ip1", Reg::X17, Size::B64},
};

// The parts of s3_0_c15_c2_0.
struct SystemField {
  std::string_view prefix;
  u32 position;
  u32 most;
};
constexpr SystemField kSystemFields[] = {{"s", 14, 3}, {"_", 11, 7}, {"_c", 7, 15}, {"_c", 3, 15}, {"_", 0, 7}};

template <class Enumeration, std::size_t Count>
Enumeration find_in(const std::string_view (&names)[Count], std::string_view name, Enumeration otherwise) {
  const std::string_view* found = std::find(names, names + Count, name);
  return found == names + Count || name.empty() ? otherwise : static_cast<Enumeration>(found - names);
}

// Takes the prefix and a number of one or two digits off the front of `text`.
std::optional<u32> take_number(std::string_view& text, std::string_view prefix, u32 most) {
  if (!text.starts_with(prefix)) return std::nullopt;
  text.remove_prefix(prefix.size());
  if (text.empty() || !is_digit(text[0])) return std::nullopt;
  const bool has_two_digits = text.size() > 1 && text[0] != '0' && is_digit(text[1]);
  const u32 number = has_two_digits ? 10 * (text[0] - '0') + (text[1] - '0') : text[0] - '0';
  text.remove_prefix(1 + has_two_digits);
  return number <= most ? std::optional(number) : std::nullopt;
}

std::optional<u32> find_numbered_system_register(std::string_view name) {
  u32 number = 0;
  for (const SystemField& field : kSystemFields) {
    const std::optional<u32> part = take_number(name, field.prefix, field.most);
    if (!part) return std::nullopt;
    number |= *part << field.position;
  }
  return name.empty() ? std::optional(number) : std::nullopt;
}

}  // namespace

void append_register(std::string& out, Reg reg, Size size) {
  if (reg == Reg::Sp || reg == Reg::Zr) {
    out += kNamedRegisters[2 * (reg == Reg::Zr) + (size != Size::None && size < Size::B64)].name;
    return;
  }
  const bool is_scalar = size != Size::None && !is_arrangement(size);
  out += is_vector(reg) ? (is_scalar ? name_of(size)[0] : 'v') : is_scalar && size < Size::B64 ? 'w' : 'x';
  append_number(out, number_of(reg));
  if (is_vector(reg) && is_arrangement(size)) out.append(".").append(name_of(size));
}

Operand find_register(std::string_view name) {
  if (name.size() < 2) return Reg::None;
  if (!is_digit(name[1])) {
    for (const NamedRegister& named : kNamedRegisters) {
      if (named.name == name) return {named.reg, named.size};
    }
    return Reg::None;
  }
  const char letter = name[0];
  const bool is_general = letter == 'x' || letter == 'w';
  name.remove_prefix(1);
  const std::optional<u32> number = take_number(name, "", is_general ? 30 : 31);
  if (!number || (!name.empty() && (letter != 'v' || name[0] != '.'))) return Reg::None;
  if (is_general) return {gpr(*number), letter == 'x' ? Size::B64 : Size::B32};
  if (letter == 'v' && name.empty()) return vector_register(*number);
  const Size size = find_size(letter == 'v' ? name.substr(1) : std::string_view(&letter, 1));
  if (size == Size::None) return Reg::None;
  return letter == 'v' && !is_arrangement(size) ? lane(vector_register(*number), 0, size)
                                                : Operand(vector_register(*number), size);
}

std::string_view name_of(Size size) { return kSizes[static_cast<u32>(size)]; }
Size find_size(std::string_view name) { return find_in(kSizes, name, Size::None); }
std::string_view name_of(Shift shift) { return kShifts[static_cast<u32>(shift)]; }
Shift find_shift(std::string_view name) { return find_in(kShifts, name, Shift::None); }
std::string_view name_of(Specifier specifier) { return kSpecifiers[static_cast<u32>(specifier)]; }
Specifier find_specifier(std::string_view name) { return find_in(kSpecifiers, name, Specifier::None); }

bool append_word(std::string& out, Vocabulary vocabulary, u32 number) {
  for (const KnownWord& word : kWords) {
    if (word.vocabulary != vocabulary || word.number != number) continue;
    out += word.name;
    return true;
  }
  if (vocabulary == Vocabulary::Control) append_format(out, "c{}", number);
  // The instructions that name a system register have op0 of 2 or 3.
  if (vocabulary != Vocabulary::SystemRegister || number < 0x8000) return vocabulary == Vocabulary::Control;
  for (const SystemField& field : kSystemFields)
    append_format(out, "{}{}", field.prefix, number >> field.position & field.most);
  return true;
}

std::optional<u32> find_word(Vocabulary vocabulary, std::string_view name) {
  if (vocabulary == Vocabulary::Control) {
    const std::optional<u32> number = take_number(name, "c", 15);
    return name.empty() ? number : std::nullopt;
  }
  for (const KnownWord& word : kWords) {
    if (word.vocabulary == vocabulary && word.name == name) return word.number;
  }
  return vocabulary == Vocabulary::SystemRegister ? find_numbered_system_register(name) : std::nullopt;
}

}  // namespace quern::mc::aarch64
