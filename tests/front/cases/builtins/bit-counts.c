// The counts of bits in an unsigned integer of any width, which newer versions of libstdc++ use.
#include "../../../lower/cases/check.h"

_Static_assert(__builtin_clzg((unsigned char)1) == 7 && __builtin_ctzg(0u, -1) == -1, "");
_Static_assert(__builtin_popcountg(~(unsigned __int128)0) == 128, "");

int main(void) {
  for (int bit = 0; bit < 128; ++bit) {
    const unsigned __int128 wide = (unsigned __int128)1 << bit;
    CHECK(__builtin_clzg(wide) == 127 - bit && __builtin_ctzg(wide) == bit && __builtin_popcountg(wide - 1) == bit);
    CHECK(__builtin_clzg((unsigned short)wide, 99) == (bit < 16 ? 15 - bit : 99));
    CHECK(__builtin_ctzg((unsigned long)wide, 99) == (bit < 64 ? bit : 99));
  }
  unsigned once = 4;
  CHECK(__builtin_ctzg(once++, 0) == 2 && once == 5);
}
