// What gcc folds in the initializers of static objects.
#include <stddef.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) return __LINE__

struct inner { char tag; int values[4]; };
struct outer { long id; struct inner parts[3]; } whole;
int function(void) { return 7; }

int* deep = &whole.parts[2].values[1] + 2;
char* before = (char*)&whole - 8;
long as_number = (long)&whole + 4;
long distance = &whole.parts[2] - &whole.parts[0];
size_t by_null = (size_t)&((struct outer*)0)->parts[1].values[2];
int (*call)(void) = **function;
const char* middle = "hello" + 2;
char letter = "hello"[1];
_Bool non_null = &whole;
int chosen = &whole ? 1 : 2;
static const int three = 3;
int from_const = three * 2;
int* literal = (int[]){1, 2, 3} + 1;
void* itself = &itself;

struct bits { int a : 3; unsigned b : 17; long c : 40; _Bool d : 1; } bits = {-2, 99999, -5, 2};
struct flexible { int count; short items[]; } flexible = {3, {4, 5, 6}};
struct text { char first; char rest[]; } text = {'a', "bcd"};
int ranges[10] = {[2 ... 5] = 7, [8] = 1};
const char* names[4] = {[1 ... 2] = "x"};
char exact[3] = "abc";
char rows[2][4] = {"a", "bc"};
union { char small; long large; } either = {.large = -1};
char sparse[1 << 24] = {1};

double third = 1.0 / 3;
float narrowed = 0.1;
long double wide = 1.0L / 3;
int truncated = (int)-2.9;
unsigned __int128 huge = (unsigned __int128)1 << 100;
_Complex double product = (1 + 2.0i) * (3 + 4.0i);
_Complex double quotient = (-5 + 10.0i) / (3 + 4.0i);
double root = __builtin_sqrt(2.0), power = __builtin_pow(2, 10), sine = __builtin_sin(1);
size_t length = __builtin_strlen("four");
typedef int v4 __attribute__((vector_size(16)));
v4 lanes = {2, 4, 6, 8};

int jump(int index) {
  static const int offsets[] = {&&first - &&first, &&second - &&first};
  goto*(&&first + offsets[index]);
first:
  return 10;
second:
  return 20;
}

int main(void) {
  CHECK(deep == &whole.parts[2].values[3] && before + 8 == (char*)&whole && as_number - 4 == (long)&whole);
  CHECK(distance == 2 && by_null == offsetof(struct outer, parts[1].values[2]) && call() == 7);
  CHECK(!strcmp(middle, "llo") && letter == 'e' && non_null && chosen == 1 && from_const == 6);
  CHECK(*literal == 2 && itself == &itself);
  CHECK(bits.a == -2 && bits.b == 99999 && bits.c == -5 && bits.d);
  CHECK(flexible.items[2] == 6 && !strcmp(text.rest, "bcd"));
  CHECK(ranges[1] == 0 && ranges[5] == 7 && ranges[6] == 0 && ranges[8] == 1 && !names[0] && *names[2] == 'x');
  CHECK(exact[2] == 'c' && !strcmp(rows[1], "bc") && either.large == -1 && sparse[0] && !sparse[sizeof sparse - 1]);
  CHECK(third == 0x1.5555555555555p-2 && narrowed == 0.1f && truncated == -2);
  CHECK(wide == (__LDBL_MANT_DIG__ == 64 ? 0xa.aaaaaaaaaaaaaabp-5L : 0x1.5555555555555555555555555555p-2L));
  CHECK(huge >> 100 == 1 && product == -5 + 10.0i && quotient == 1 + 2.0i);
  CHECK(root == 0x1.6a09e667f3bcdp0 && power == 1024 && sine == 0x1.aed548f090ceep-1 && length == 4);
  CHECK(lanes[3] == 8 && jump(0) == 10 && jump(1) == 20);
  return 0;
}
