/* Every x86 intrinsic that Quern has. */
#include "immintrin.h"
