int;                                // warning: does not declare anything
inline struct tag { int x; };       // error: needs something to declare
static extern int a;                // error: more than one storage class
auto int b;                         // error: invalid storage class
void c(static int x);               // error: storage class for a parameter
inline int d;                       // warning: applies only to functions
int e;
long e;                             // error: conflicting types for 'e'
typedef int e2;
int e2;                             // error: redeclaration of 'e2'
void f(void) {}
void f(void) {}                     // error: redefinition of 'f'
int g;
static int g;                       // error: follows a non-static
static int h;
int h;                              // error: follows a static
extern _Thread_local int i;
int i;                              // error: only one of its declarations
extern int j = 1;                   // warning: initialized and declared 'extern'
typedef int k = 1;                  // error: cannot be initialized
int l(void) = 0;                    // error: cannot be initialized
int m[];                            // warning: assumed to have one element
void n(...);                        // error: needs a named parameter
void o(int, void);                  // error: must be the only parameter
void p(x, y);                       // warning: parameter names without types
void q(x) int x, y; {}              // error: not in the list of parameters
void r(int, int);
void r(x) int x; {}                 // error: its prototype has 2
void s(int x, int x);               // error: 'x'
_Static_assert(0);                  // error: static assertion failed
_Static_assert(0, "and why");       // error: failed: 
__auto_type t;                      // error: can be deduced only
void inside(int parameter) {
  int parameter;                    // error: 'parameter'
  _Thread_local int u;              // error: must be 'static' or 'extern'
  extern int v = 1;                 // error: cannot have an initializer
  static void w(void);              // error: invalid storage class
  called_early();                   // warning: implicit declaration
}
void called_early(void) {}          // warning: which a call declared
