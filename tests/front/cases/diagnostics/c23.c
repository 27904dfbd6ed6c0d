// OPTIONS: -std=c2x
constexpr int a;                 // error: needs an initializer
struct s { __auto_type member; };  // error: deduced type is not allowed
void f(void) { auto b = b + 1; }  // error: before its type has been deduced
enum c : float { c1 };           // error: cannot be the underlying type
enum d : unsigned char { d1 = 255, d2 };  // error: does not fit
