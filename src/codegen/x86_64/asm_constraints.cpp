// The constraint letters and register names of inline assembly on x86-64.
#include "codegen/inline_asm.h"
#include "codegen/x86_64/emitter.h"

namespace quern::codegen::x86_64 {
namespace {

class Dialect final : public AsmDialect {
 public:
  RegSet registers_for(std::string_view constraint, ir::Type type) const override;
  bool accepts_number(std::string_view constraint, ir::Type type, i64 number) const override;
  bool accepts_symbol(std::string_view constraint) const override { return has_any_letter(constraint, "isegX"); }
  bool asks_for_register_stack(std::string_view constraint) const override { return has_any_letter(constraint, "tuf"); }
  bool has_direct_addresses() const override { return true; }
  std::optional<Register> find_register(std::string_view name) const override;
  bool is_harmless_clobber(std::string_view name) const override;
  std::optional<u8> find_condition(std::string_view name) const override;
};

constexpr Dialect kDialect;

constexpr RegSet kByteRegs = reg_set(Reg::Rax, Reg::Rbx, Reg::Rcx, Reg::Rdx);
constexpr RegSet kLegacyRegs = 0xff & kGeneralRegs;

// The registers that one constraint letter allows. `next` is the letter after it.
RegSet letter_registers(char letter, char next, ir::Type type) {
  switch (letter) {
  case 'a': return bit(Reg::Rax);
  case 'b': return bit(Reg::Rbx);
  case 'c': return bit(Reg::Rcx);
  case 'd': return bit(Reg::Rdx);
  case 'S': return bit(Reg::Rsi);
  case 'D': return bit(Reg::Rdi);
  case 'A': return reg_set(Reg::Rax, Reg::Rdx);
  case 'Q': return kByteRegs;
  case 'R': return kLegacyRegs;
  case 'U': return kGeneralRegs & kCallerSavedRegs;
  case 'r':
  case 'q':
  case 'l':
  case 'g':
  case 'p': return kGeneralRegs;
  case 'x':
  case 'v': return kVectorRegs;
  case 'X': return is_word(type) ? kGeneralRegs : kVectorRegs;
  case 'Y': return next == 'z' ? bit(Reg::Xmm0) : next == 'k' ? 0 : kVectorRegs;
  default: return 0;
  }
}

RegSet Dialect::registers_for(std::string_view constraint, ir::Type type) const {
  RegSet allowed = 0;
  for (std::size_t at = 0; at < constraint.size(); ++at) {
    allowed |= letter_registers(constraint[at], at + 1 < constraint.size() ? constraint[at + 1] : '\0', type);
    at += constraint[at] == 'Y';
  }
  return allowed;
}

bool Dialect::accepts_number(std::string_view constraint, ir::Type type, i64 number) const {
  const auto has_any = [&](std::string_view letters) { return has_any_letter(constraint, letters); };
  const u64 bits = zero_extend(type, number);
  return has_any("inX") || (has_any("eg") && fits_i32(number)) || (has_any("Z") && bits <= UINT32_MAX) ||
         (has_any("I") && bits < 32) || (has_any("J") && bits < 64) || (has_any("K") && fits_i8(number)) ||
         (has_any("L") && (bits == 0xff || bits == 0xffff || bits == UINT32_MAX)) || (has_any("M") && bits < 4) ||
         (has_any("N") && bits < 256) || (has_any("O") && bits < 128);
}

std::optional<u8> Dialect::find_condition(std::string_view name) const {
  using enum Condition;
  constexpr std::pair<std::string_view, Condition> kNames[] = {{"o", O}, {"b", B},   {"c", B},   {"ae", Ae}, {"e", E},
                                                               {"z", E}, {"be", Be}, {"a", A},   {"s", S},   {"p", P},
                                                               {"l", L}, {"ge", Ge}, {"le", Le}, {"g", G}};
  const bool is_negated = name.starts_with('n');
  for (const auto& [known, condition] : kNames) {
    if (name.substr(is_negated) == known) return static_cast<u8>(is_negated ? negate(condition) : condition);
  }
  return {};
}

std::optional<Register> Dialect::find_register(std::string_view name) const {
  constexpr std::string_view kStems[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  if (name.size() > 3 && name.substr(1, 2) == "mm" && name[0] >= 'x' && register_number(name.substr(3)) < 16)
    return xmm(register_number(name.substr(3)));
  if (name.size() > 1 && name[0] == 'r' && name[1] <= '9') {
    const u32 number = register_number(name.substr(1, name.find_first_of("bwd") - 1));
    return number >= 8 && number < 16 ? std::optional<Register>(gpr(number)) : std::nullopt;
  }
  for (u32 number = 0; number < 8; ++number) {
    const std::string stem(kStems[number]);
    const bool is_byte =
        number < 4 ? name == stem.substr(0, 1) + 'l' || name == stem.substr(0, 1) + 'h' : name == stem + 'l';
    if (is_byte || name == stem || name == 'e' + stem || name == 'r' + stem) return gpr(number);
  }
  return {};
}

bool Dialect::is_harmless_clobber(std::string_view name) const {
  constexpr std::string_view kNames[] = {"memory", "cc", "flags", "fpsr", "fpcr", "dirflag", "redzone", "st"};
  const auto is_numbered = [&](std::string_view stem) {
    return name.size() > stem.size() && name.starts_with(stem) &&
           name.find_first_not_of("0123456789)", stem.size()) == name.npos;
  };
  return std::find(std::begin(kNames), std::end(kNames), name) != std::end(kNames) || is_numbered("st(") ||
         is_numbered("mm") || is_numbered("k") || is_numbered("xmm") || is_numbered("ymm") || is_numbered("zmm");
}

}  // namespace

const AsmDialect& Emitter::asm_dialect() const { return kDialect; }

}  // namespace quern::codegen::x86_64
