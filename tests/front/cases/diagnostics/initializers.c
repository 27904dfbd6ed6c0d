struct point { int x, y; };
struct tail { int size; char bytes[]; };
int variable;
int a[2] = {1, 2, 3};              // warning: excess elements
char b[2] = "abc";                 // warning: string is too long
char exact[3] = "abc";
int c[2] = 1;                      // error: cannot be initialized from
int d[4] = "abc";                  // error: cannot be initialized from
int e[2] = {.x = 1};               // error: not a struct or union
struct point f = {[0] = 1};        // error: not an array
struct point g = {.z = 1};         // error: no member named 'z'
int h = {.x = 1};                  // error: 'int'
int i[2] = {[2] = 1};              // error: beyond the end
int j[] = {[-1] = 1};              // error: negative or too large
int k[4] = {[2 ... 1] = 1};        // error: range of indices is empty
int l = variable;                  // error: constant
void inside(int n) {
  int m[n] = {1};                  // error: only with empty braces
  struct tail o = {1, "x"};        // error: only in a static object
  (void)(int[n]){0};               // error: compound literal cannot have type
  static int* p = &n;              // error: constant
}
