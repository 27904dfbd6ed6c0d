// A union whose only member is a bit-field of no width travels in no register.
// WITH-GCC: inputs/union-of-no-size.c
typedef union { char : 0; } Nothing;

Nothing gcc_echoes(Nothing nothing, int value, int* copy);
static Nothing echo(Nothing nothing, int value, int* copy) { return gcc_echoes(nothing, value, copy); }

int main(void) {
  static Nothing nothing;
  int copy = 0;
  echo(nothing, 7, &copy);
  return copy != 7;
}
