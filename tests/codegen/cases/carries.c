// Sums and differences that take in the answer of an unsigned comparison.
#define KEPT __attribute__((noipa))
typedef unsigned __int128 Wide;
typedef unsigned long Word;

KEPT Wide add(Wide a, const Wide* b) { return a + *b; }
KEPT Wide subtract(const Wide* a, Wide b) { return *a - b; }
KEPT Wide multiply_add(Word a, Word b, Word c) { return (Wide)a * b + c; }
KEPT Word fold(Word a, Word b) { return (Word)((Wide)a * b) ^ (Word)((Wide)a * b >> 64); }
KEPT Wide multiply(Wide a, Wide b) { return a * b; }
KEPT Word count_below(Word total, unsigned char a, unsigned char b) { return total + (a < b); }
KEPT unsigned count_above(unsigned total, Word a) { return (a > 0x123456789) + total; }
KEPT Word borrow(Word a, Word b) { return 0x500000000 - b - (a < b); }
KEPT Word from_zero(Word a, Word b) { return 0 - a - (b > a); }

int main(void) {
  const Word most = -1;
  const Wide one = 1, high = one << 64;
  if (add(most, &one) != high || add(high, &high) != high * 2 || add(-one, &one) != 0) return 1;
  if (subtract(&high, 1) != most || subtract(&one, high) != one - high || subtract(&high, high) != 0) return 2;
  if (multiply_add(most, most, most) != (Wide)most << 64 || multiply_add(2, 3, 4) != 10) return 3;
  if (fold(most, 5) != (-5ul ^ 4) || multiply(high + 3, high * 2 + most) != high * 8 - 3) return 7;
  if (count_below(7, 1, 200) != 8 || count_below(7, 200, 200) != 7) return 4;
  if (count_above(-1, most) != 0 || count_above(4, 0x123456789) != 4) return 5;
  if (borrow(1, 2) != 0x4fffffffd || borrow(2, 2) != 0x4fffffffe) return 6;
  return from_zero(1, 2) != most - 1 || from_zero(1, 1) != most;
}
