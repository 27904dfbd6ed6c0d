// A header defines only its own set, wherever in the unit the names are used.
// TARGET: x86_64-linux-gnu
// SKIP-ENGINE: interpreter the intrinsics are inline assembly
#include <emmintrin.h>

#pragma pack(1)
struct Packed {
  char tag;
  int value;
};
#pragma pack()

/* Programs supply what a later extension has. */
static __m128i _mm_abs_epi16(__m128i a) { return _mm_max_epi16(a, _mm_sub_epi16(_mm_setzero_si128(), a)); }

#define CALL(name) _mm_##name##_epi16
int main(void) { return sizeof(struct Packed) != 5 || CALL(extract)(CALL(abs)(CALL(set1)(-7)), 3) != 7; }
