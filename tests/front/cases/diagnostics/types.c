number a;                          // error: unknown type name 'number'
long float b;                      // error: invalid combination
signed unsigned c;                 // error: invalid combination
static d;                          // warning: defaults to 'int'
struct later e = {0};              // error: incomplete type
struct huge { char x[1UL << 62], y[1UL << 62], z[1UL << 62]; };  // error: too large
restrict int f;                    // error: 'restrict' needs a pointer
_Atomic(int[2]) g;                 // error: '_Atomic' cannot be applied
int h(void)[2];                    // error: cannot return
int i(void)(void);                 // error: cannot return
int j[2](void);                    // error: cannot have elements
void k[2];                         // error: elements
int l[1.0];                        // error: non-integer type
int m[-1];                         // error: negative
int n[1UL << 62];                  // error: too large
int o[static 2];                   // error: only for an array parameter
int size;
int p[size];                       // error: must be a constant
void* q __attribute__((vector_size(3)));  // error: vector
int r __attribute__((vector_size(12)));   // error: power of two
typedef struct { int x; } record;
record s __attribute__((vector_size(16)));  // error: a vector cannot have elements
void prototype(int t[*]);
void inside(int n) {
  int u[*];                        // error: only in a function prototype
  static int v[n];                 // error: is not a constant
  extern int(*w)[n];               // error: variably modified
}
