// An imaginary suffix is GNU's unless a literal operator is visible.
// MODE: syntax
// OPTIONS: -w
static_assert(__is_same(decltype(3.0i), _Complex double) && __is_same(decltype(10i), _Complex int));

constexpr char operator""i(long double) { return 'f'; }
constexpr char operator""i(unsigned long long) { return 'i'; }
constexpr char operator""if(long double) { return 's'; }
static_assert(3.0i == 'f' && 10i == 'i' && 1.5if == 's');
