/* The functions among the x86 intrinsics. cmake/Intrinsics.cmake preprocesses this file and builds the result into the
   compiler, where src/front/parse/intrinsics.cpp takes from it what a translation unit needs.

   A line "``SET" starts what `#pragma quern intrinsics SET` defines. A set may use the sets of the headers that its
   own header includes. */
#include <x86intrin.h>

#include "x86/common.h"

``mmx
#include "x86/mmx.h"
``sse
#include "x86/sse.h"
``sse2
#include "x86/sse2.h"
``sse3
#include "x86/sse3.h"
``ssse3
#include "x86/ssse3.h"
``popcnt
#include "x86/popcnt.h"
``sse4
#include "x86/sse4.h"
``aes
#include "x86/aes.h"
``general
#include "x86/general.h"
``avx
#include "x86/avx.h"
``avx2
#include "x86/avx2.h"
``avx512
#include "x86/avx512.h"
``crypto
#include "x86/crypto.h"
