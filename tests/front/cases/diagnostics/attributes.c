int a __attribute__((no_such_attribute));                             // warning: attribute ignored
struct __attribute__((scalar_storage_order("big-endian"))) b { int x; };  // error: is not supported
int c __attribute__((section));                                       // error: needs an argument
int d __attribute__((visibility("secret")));                          // error: not a valid argument
extern int e __attribute__((section("one")));
int e __attribute__((section("two")));                                // error: conflicts with an earlier
int f __attribute__((aligned(3)));                                    // error: power of two
typedef _Alignas(8) int g;                                            // error: cannot be specified
_Alignas(1) int h;                                                    // error: cannot lower the alignment
__attribute__((constructor(70000))) void i(void) {}                   // error: from 0 to 65535
int j __attribute__((mode(XYZ)));                                     // error: machine mode
float k __attribute__((mode(SI)));                                    // error: cannot be applied
static int l __attribute__((weak));                                   // error: external linkage
__attribute__((deprecated)) int old;
__attribute__((deprecated("use new"))) int older;
__attribute__((warn_unused_result)) int important(void);
int use(void) {
  int m __attribute__((cleanup(a)));        // error: must name a function
  int n __attribute__((section("stack")));  // error: automatic variable
  important();                              // warning: should not be ignored
  old = 1;                                  // warning: 'old' is deprecated
  return older;                             // warning: deprecated: use new
}
