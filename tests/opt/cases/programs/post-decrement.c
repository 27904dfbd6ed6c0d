// Loops that test their counter before it steps are counted, too.
// LEVELS: -O0 -Os -O2
// OPTIONS: --opt-verify
#define KEPT __attribute__((noipa))

KEPT void fill(char* p, unsigned long n) {
  while (n-- > 0) *p++ = 1;
}
KEPT void clear(int* p, int n) {
  while (n-- > 0) *p++ = 0;
}
KEPT int sum(const int* p, unsigned n) {
  int total = 0;
  while (n--) total += *p++;
  return total;
}
KEPT void number(int* p, int from, int to) {
  do *p++ = from;
  while (from++ < to);
}
KEPT int count(int from, int to) {
  int rounds = 0;
  do rounds += 3;
  while (from-- >= to);
  return rounds + from;
}

int main(void) {
  for (int n = -2; n < 40; n++) {
    const int size = n < 0 ? 0 : n;
    char bytes[48] = {0};
    int words[48];
    fill(bytes, size);
    if (bytes[size] != 0 || (size && bytes[size - 1] != 1)) return 1;
    for (int i = 0; i < 48; i++) words[i] = -1;
    number(words, 5, 5 + n);
    if (words[size] != 5 + size || words[size + 1] != -1) return 2;
    if (sum(words, size) != 5 * size + size * (size - 1) / 2) return 3;
    clear(words, n);
    if (words[size] != 5 + size || (size && words[size - 1] != 0)) return 4;
    const int rounds = n < 0 ? 1 : n + 2;
    if (count(n, 0) != 2 * rounds + n) return 5;
  }
}
