// A union whose only member is a bit-field of no width travels in no register.
typedef union { char : 0; } Nothing;

static Nothing echo(Nothing nothing, int value, int* copy) { return *copy = value, nothing; }

int main(void) {
  static Nothing nothing;
  int copy = 0;
  echo(nothing, 7, &copy);
  return copy != 7;
}
