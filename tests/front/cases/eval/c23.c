// MODE: syntax
// OPTIONS: -std=c2x
constexpr struct { int count; double ratio; } limits = {4, 0.5};
static_assert(limits.count == 4 && (int)limits.ratio == 0);
static_assert(_Generic(u8"a"[0], unsigned char: 1, default: 0));
char plain[] = u8"a";

void local(void) {
  constexpr int three = 3;
  int fixed[three] = {1, 2, 3};
  static_assert(sizeof fixed == 12 && (constexpr int){3} == three);
}
