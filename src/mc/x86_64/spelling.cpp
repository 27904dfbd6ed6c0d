// The other names of instructions.
#include "mc/x86_64/spelling.h"

#include "base/format.h"
#include "mc/keyword_table.h"
#include "mc/text.h"
#include "mc/x86_64/machine.h"
#include "mc/x86_64/printer.h"
#include "mc/x86_64/registers.h"

namespace quern::mc::x86_64 {
namespace {

using namespace row_flags;
using enum Mnemonic;

struct PrefixName {
  std::string_view name;
  u8 byte;
};
constexpr PrefixName kPrefixes[] = {
    {"lock", 0xf0},   {"rep", 0xf3},    {"repe", 0xf3},    {"repz", 0xf3},     {"repne", 0xf2},
    {"repnz", 0xf2},  {"bnd", 0xf2},    {"notrack", 0x3e}, {"xacquire", 0xf2}, {"xrelease", 0xf3},
    {"data16", 0x66}, {"addr32", 0x67}, {"rex", 0x40},     {"rex64", 0x48},    {"rex.w", 0x48},
};

struct Alias {
  std::string_view name;
  Mnemonic mnemonic;
  Size source_size = Size::None;
};
constexpr Alias kAliases[] = {
    {"sal", Shl},
    {"ud2a", Ud2},
    {"wait", Fwait},
    {"xlat", Xlatb},
    {"loopz", Loope},
    {"loopnz", Loopne},
    {"fcompi", Fcomip},
    {"fucompi", Fucomip},
    {"fcmovnae", Fcmovb},
    {"fcmovna", Fcmovbe},
    {"fcmovae", Fcmovnb},
    {"fcmova", Fcmovnbe},
    {"movzb", Movzx, Size::B8},
    {"movzw", Movzx, Size::B16},
    {"movzxb", Movzx, Size::B8},
    {"movzxw", Movzx, Size::B16},
    {"movsb", Movsx, Size::B8},
    {"movsw", Movsx, Size::B16},
    {"movsl", Movsx, Size::B32},
    {"movsxb", Movsx, Size::B8},
    {"movsxw", Movsx, Size::B16},
    {"movsxl", Movsx, Size::B32},
};

struct Numbered {
  std::string_view name;
  u8 number;
};

constexpr Numbered condition(std::string_view name, Condition value) { return {name, static_cast<u8>(value)}; }
constexpr Numbered kOtherConditions[] = {
    condition("c", Condition::B),   condition("nae", Condition::B), condition("nb", Condition::Ae),
    condition("nc", Condition::Ae), condition("z", Condition::E),   condition("nz", Condition::Ne),
    condition("na", Condition::Be), condition("nbe", Condition::A), condition("pe", Condition::P),
    condition("po", Condition::Np), condition("nge", Condition::L), condition("nl", Condition::Ge),
    condition("ng", Condition::Le), condition("nle", Condition::G),
};

constexpr Numbered kFloatPredicates[] = {
    {"eq", 0},      {"lt", 1},       {"le", 2},     {"unord", 3},    {"neq", 4},     {"nlt", 5},       {"nle", 6},
    {"ord", 7},     {"eq_oq", 0},    {"lt_os", 1},  {"le_os", 2},    {"unord_q", 3}, {"neq_uq", 4},    {"nlt_us", 5},
    {"nle_us", 6},  {"ord_q", 7},    {"eq_uq", 8},  {"nge", 9},      {"ngt", 10},    {"false", 11},    {"neq_oq", 12},
    {"ge", 13},     {"gt", 14},      {"true", 15},  {"nge_us", 9},   {"ngt_us", 10}, {"false_oq", 11}, {"ge_os", 13},
    {"gt_os", 14},  {"true_uq", 15}, {"eq_os", 16}, {"lt_oq", 17},   {"le_oq", 18},  {"unord_s", 19},  {"neq_us", 20},
    {"nlt_uq", 21}, {"nle_uq", 22},  {"ord_s", 23}, {"eq_us", 24},   {"nge_uq", 25}, {"ngt_uq", 26},   {"false_os", 27},
    {"neq_os", 28}, {"ge_oq", 29},   {"gt_oq", 30}, {"true_us", 31},
};
constexpr Numbered kIntegerPredicates[] = {{"eq", 0}, {"lt", 1}, {"le", 2}, {"neq", 4}, {"nlt", 5}, {"nle", 6}};
constexpr Numbered kHalves[] = {{"lql", 0x00}, {"hql", 0x01}, {"lqh", 0x10}, {"hqh", 0x11}};

// A word that is `stem`, one of `names`, and the rest of a mnemonic, stands for that mnemonic with an immediate.
struct ImmediateFamily {
  std::string_view stem;
  std::span<const Numbered> names;
};
constexpr ImmediateFamily kImmediateFamilies[] = {
    {"cmp", std::span(kFloatPredicates).first(8)},
    {"vcmp", kFloatPredicates},
    {"vpcmp", kIntegerPredicates},
    {"pclmul", kHalves},
    {"vpclmul", kHalves},
};

template <class Use>
void for_each_meaning(std::string_view word, Use use) {
  if (const auto mnemonic = find_mnemonic(word)) return use({*mnemonic});
  if (const Alias* alias = find_keyword<kAliases>(word))
    use({.mnemonic = alias->mnemonic, .source_size = alias->source_size});
  if (const AttName* renamed = find_keyword<kAttNames>(word)) use({renamed->mnemonic});
  for (const Mnemonic first : {Jo, Seto, Cmovo}) {
    const std::string_view stem = name_of(first).substr(0, name_of(first).size() - 1);
    const Numbered* other = word.starts_with(stem) ? find_keyword<kOtherConditions>(word.substr(stem.size())) : nullptr;
    if (other) use({with_condition(first, static_cast<Condition>(other->number))});
  }
  for (const ImmediateFamily& family : kImmediateFamilies) {
    if (!word.starts_with(family.stem)) continue;
    const std::string_view rest = word.substr(family.stem.size());
    for (const Numbered& entry : family.names) {
      if (!rest.starts_with(entry.name)) continue;
      const auto mnemonic = find_mnemonic(format("{}{}", family.stem, rest.substr(entry.name.size())));
      if (mnemonic && *mnemonic != Cmp && *mnemonic != Cmps) use({.mnemonic = *mnemonic, .immediate = entry.number});
    }
  }
}

// The size that a suffix gives to a mnemonic, if it can have that suffix.
std::optional<Size> size_for_suffix(Mnemonic mnemonic, std::string_view suffix) {
  for (const Row& row : rows_of(mnemonic)) {
    // Intel syntax has suffixes only where there are no operands, and writes d for l.
    const bool is_bare = row.operands[0].role == Role::None;
    const std::string_view wanted = is_bare && suffix == "d"                   ? "l"
                                    : row.has(IntegerSuffix) && suffix == "ll" ? "q"
                                                                               : suffix;
    u32 sizes = row.sizes();
    if (row.has(Default64)) sizes |= Q;
    if (sizes == 0 && row.operands[1].role == Role::None) sizes = size_bit(value_size(row.operands[0], Size::None));
    if (row.operands[0].register_width == Width::Either32Or64) sizes = row.sizes() == 0 ? LQ : 0;
    for (u32 i = 1; i <= static_cast<u32>(Size::B80); ++i) {
      if ((sizes >> i & 1) && att_suffix(row, static_cast<Size>(i)) == wanted) return static_cast<Size>(i);
    }
  }
  return std::nullopt;
}

}  // namespace

Spellings find_spellings(std::string_view written) {
  const LowerCase lower(written);
  const std::string_view word = lower;
  Spellings found;
  if (const PrefixName* prefix = find_keyword<kPrefixes>(word)) return {prefix->byte};
  if (const Reg reg = find_register(word).reg; reg >= Reg::Es && reg <= Reg::Gs) return {segment_prefix(reg)};
  const auto add = [&](const Spelling& spelling) {
    if (found.count < found.items.size()) found.items[found.count++] = spelling;
  };
  for_each_meaning(word, add);
  for (std::size_t length = 1; length <= 2 && length < word.size(); ++length) {
    for_each_meaning(word.substr(0, word.size() - length), [&](Spelling spelling) {
      const std::optional<Size> size = size_for_suffix(spelling.mnemonic, word.substr(word.size() - length));
      if (!size) return;
      spelling.size = *size;
      add(spelling);
    });
  }
  return found;
}

}  // namespace quern::mc::x86_64
