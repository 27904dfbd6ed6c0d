/* SSE4.2 shares a header with SSE4.1. */
#include "smmintrin.h"
