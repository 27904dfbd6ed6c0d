/* MMX: 64-bit integer vectors. */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include "x86/common.h"

#pragma quern intrinsics mmx

#endif
