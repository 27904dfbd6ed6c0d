typedef int number;
struct pair { int first; const int second; unsigned bits : 3; } pair, *pointer;
struct opaque* opaque;
const int limit = 1;
const int* read_only;
int array[2], i, *ints;
char* chars;
double real;
void nothing(void);
const char* name = __func__;  // warning: outside a function

void operands(void) {
  i = number + 1;     // error: 'number' is a type
  i = ~pair;          // error: invalid operand to '~'
  i = real % 2;       // error: invalid operands to '%'
  ints = ints + ints; // error: invalid operands to '+'
  i = ints - chars;   // error: invalid
  if (pair) {}        // error: cannot be tested for truth
  i = nothing();      // error: has no value to use
  i = i / 0;          // warning: division by zero
  opaque++;           // error: 'struct opaque
  i = ints == chars;  // warning: distinct pointer types
  i = ints == 1;      // warning: a pointer and an integer
  i = i[0];           // error: has no subscript
  i = ints[real];     // error: must be an integer
  i = *i;             // error: cannot dereference
  i = sizeof pair.bits;  // error: cannot be applied to a bit-field
}

void places(register int fast) {
  ints = &1;          // error: not an lvalue
  ints = &pair.bits;  // error: address of the bit-field
  ints = &fast;       // error: register variable
  i + 1 = 2;          // error: not an lvalue
  array = 0;          // error: an array
  *read_only = 1;     // error: read-only object
  limit++;            // error: read-only variable 'limit'
  *pointer = pair;    // error: has a read-only member
}

void members(void) {
  i.first;        // error: not a struct or union
  pointer.first;  // error: did you mean '->'?
  pair->first;    // error: did you mean '.'?
  i->first;       // error: needs a pointer
  pair.third;     // error: no member named 'third'
}

void conversions(void (*callback)(int)) {
  i();                    // error: cannot be called
  callback(1, 2);         // error: too many arguments: the function takes 1
  nothing(1);             // error: too many arguments: 'nothing'
  real = (double)ints;    // error: cannot cast
  ints = (int*)i;         // warning: cast to a pointer
  i = (int)ints;          // warning: cast from a pointer
  i ? pair : 1;           // error: incompatible types
  i ? ints : chars;       // warning: mismatched types
  i = pair;               // error: cannot convert
  ints = chars;           // warning: incompatible
  ints = i;               // warning: without a cast
  ints = read_only;       // warning: discarding a qualifier
}
