// p[end - p] is based on p, though its address is that of `end`.
// LEVELS: -O1 -O2 -Os
#define OPAQUE __attribute__((noipa))

static inline void cut(char* text, const char* end) { text[end - text] = 0; }

OPAQUE static int in_a_callee(char* restrict text, const char* end, int index) {
  text[index] = 1;
  cut(text, end);
  return text[index];
}

OPAQUE static int scaled(int* restrict items, const int* end, int index) {
  items[index] = 1;
  items[end - items - 1] = 0;
  return items[index];
}

int main(void) {
  char text[4];
  int items[4];
  return in_a_callee(text, text + 3, 3) + 2 * scaled(items, items + 4, 3);
}
