#include "ir/inline_asm.h"

namespace quern::ir {
namespace {

// The letters that one machine adds to those of all.
struct ConstraintLetters {
  std::string_view registers;
  std::string_view memory;
  std::string_view immediates;
};

constexpr ConstraintLetters kCommonLetters{"rp0123456789", "moV<>", "insEF"};
constexpr ConstraintLetters kX86_64Letters{"qQRlUabcdSDAftuxvy", "", "IJKLMNOeZGC"};
constexpr ConstraintLetters kAArch64Letters{"kwxy", "Q", "IJKLMNSYZ"};

}  // namespace

ConstraintKinds classify_constraint(Arch arch, std::string_view constraint) {
  const ConstraintLetters& own = arch == Arch::AArch64 ? kAArch64Letters : kX86_64Letters;
  ConstraintKinds kinds;
  for (std::size_t index = 0; index < constraint.size(); ++index) {
    const char letter = constraint[index];
    const auto is_among = [&](std::string_view ConstraintLetters::*group) {
      return (kCommonLetters.*group).find(letter) != constraint.npos || (own.*group).find(letter) != constraint.npos;
    };
    if (letter == '@' || letter == '[') {
      kinds.is_register = true;
      index = std::min(constraint.find(letter == '[' ? ']' : ',', index), constraint.size());
    } else if (letter == 'Y' && arch == Arch::X86_64) {
      kinds.is_register = true;
      ++index;
    } else if (arch == Arch::AArch64 && constraint.substr(index).starts_with("Ump")) {
      kinds.is_memory = true;
      index += 2;
    } else if (is_among(&ConstraintLetters::registers)) {
      kinds.is_register = true;
    } else if (is_among(&ConstraintLetters::memory)) {
      kinds.is_memory = true;
    } else if (is_among(&ConstraintLetters::immediates)) {
      kinds.is_immediate = true;
    } else if (letter == 'g' || letter == 'X') {
      kinds.is_register = kinds.is_memory = kinds.is_immediate = true;
    } else if (std::string_view("=+&%,*?!#^$ \t").find(letter) == constraint.npos) {
      kinds.valid = false;
    }
  }
  return kinds;
}

}  // namespace quern::ir
