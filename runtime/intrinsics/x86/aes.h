/* AES and carry-less multiplication. */

_Q_BINARY(__m128i, _mm_aesenc_si128, aesenc)
_Q_BINARY(__m128i, _mm_aesenclast_si128, aesenclast)
_Q_BINARY(__m128i, _mm_aesdec_si128, aesdec)
_Q_BINARY(__m128i, _mm_aesdeclast_si128, aesdeclast)
_Q_UNARY(__m128i, _mm_aesimc_si128, aesimc)
