/* Programs include this header of AMD's SSE4a for what it brings along. SSE4a itself is not supported. */
#include "pmmintrin.h"
