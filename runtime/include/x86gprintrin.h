/* The intrinsics on general registers: bit manipulation, carries, counters and random numbers. */
#ifndef _X86GPRINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED

#include "popcntintrin.h"

#pragma quern intrinsics general

#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64
#define __lzcnt32 _lzcnt_u32
#define __lzcnt64 _lzcnt_u64
#define _tzcnt_u16 __tzcnt_u16
#define __tzcnt_u32 _tzcnt_u32
#define __tzcnt_u64 _tzcnt_u64

#define __bsfd _bit_scan_forward
#define __bsrd _bit_scan_reverse
#define __bswapd _bswap
#define __bswapq _bswap64
#define __popcntd _popcnt32
#define __popcntq _popcnt64

#define _rotwl(a, n) __rolw(a, n)
#define _rotwr(a, n) __rorw(a, n)
#define _rotl(a, n) __rold(a, n)
#define _rotr(a, n) __rord(a, n)
#define _lrotl(a, n) __rolq(a, n)
#define _lrotr(a, n) __rorq(a, n)

#define _rdpmc __rdpmc
#define _rdtsc __rdtsc
#define _rdtscp __rdtscp

#endif
