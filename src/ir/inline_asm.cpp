#include "ir/inline_asm.h"

namespace quern::ir {

ConstraintKinds classify_constraint(std::string_view constraint) {
  const auto is_one_of = [](char letter, std::string_view letters) { return letters.find(letter) != letters.npos; };
  ConstraintKinds kinds;
  for (std::size_t index = 0; index < constraint.size(); ++index) {
    const char letter = constraint[index];
    if (letter == '@' || letter == '[') {
      kinds.is_register = true;
      index = std::min(constraint.find(letter == '[' ? ']' : ',', index), constraint.size());
    } else if (letter == 'Y') {
      kinds.is_register = true;
      ++index;
    } else if (is_one_of(letter, "rqQRlUabcdSDApftuxvy0123456789")) {
      kinds.is_register = true;
    } else if (is_one_of(letter, "moV<>")) {
      kinds.is_memory = true;
    } else if (is_one_of(letter, "insIJKLMNOeZEFGC")) {
      kinds.is_immediate = true;
    } else if (letter == 'g' || letter == 'X') {
      kinds.is_register = kinds.is_memory = kinds.is_immediate = true;
    } else if (!is_one_of(letter, "=+&%,*?!#^$ \t")) {
      kinds.valid = false;
    }
  }
  return kinds;
}

}  // namespace quern::ir
