// The parts of exact integer arithmetic that are not inline.
#include "base/integer.h"

namespace quern {

std::string to_decimal(u128 value, bool is_signed) {
  const IntegerFormat format{128, is_signed};
  std::string text;
  for (u128 rest = format.magnitude(value); rest != 0 || text.empty(); rest /= 10) {
    text += static_cast<char>('0' + static_cast<int>(rest % 10));
  }
  if (format.is_negative(value)) text += '-';
  std::reverse(text.begin(), text.end());
  return text;
}

}  // namespace quern
