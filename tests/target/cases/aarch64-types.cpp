// What differs in AArch64's types, as g++ has it.
// TARGET: aarch64-linux-gnu
// MODE: syntax
#include <cfloat>
#include <climits>
#include <cstdarg>
#include <type_traits>

static_assert(CHAR_MIN == 0 && '\xff' == 255 && !std::is_signed_v<char> && !std::is_signed_v<wchar_t>);
#if '\xff' < 0 || L'\0' - 1 < 0
#error characters are unsigned here too
#endif

static_assert(LDBL_MANT_DIG == 113 && sizeof(long double) == 16);
static_assert(1.0L + 0x1p-112L > 1.0L && 1.0L + 0x1p-114L == 1.0L);
static_assert(1.0L / 3 == 0x1.5555555555555555555555555555p-2L);

static_assert(!std::is_array_v<va_list> && sizeof(va_list) == 32 && std::is_trivially_copyable_v<va_list>);

struct Unnamed {
  char c;
  long : 3;
};
struct ZeroWidth {
  char c;
  int : 0;
};
static_assert(alignof(Unnamed) == 8 && sizeof(ZeroWidth) == 4);

using Wide = int __attribute__((vector_size(32)));
static_assert(alignof(Wide) == 16);

// As in the <math.h> of glibc 2.38.
typedef __Float32x4_t Floats;
typedef __SVFloat64_t Scalable;
Floats cosines(Floats);
Scalable cosines(Scalable, __SVBool_t);
static_assert(sizeof(Floats) == 16 && std::is_same_v<Scalable, __SVFloat64_t>);
