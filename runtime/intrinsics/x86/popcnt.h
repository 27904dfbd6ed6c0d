/* Counting the bits that are set. */

_Q_CONVERT(int, r, _mm_popcnt_u32, unsigned, r, popcnt)
_Q_CONVERT(long long, r, _mm_popcnt_u64, unsigned long long, r, popcnt)
