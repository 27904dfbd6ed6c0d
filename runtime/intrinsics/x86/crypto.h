/* SHA, and AES on wide vectors. */

_Q_BINARY(__m128i, _mm_sha1msg1_epu32, sha1msg1)
_Q_BINARY(__m128i, _mm_sha1msg2_epu32, sha1msg2)
_Q_BINARY(__m128i, _mm_sha1nexte_epu32, sha1nexte)
_Q_BINARY(__m128i, _mm_sha256msg1_epu32, sha256msg1)
_Q_BINARY(__m128i, _mm_sha256msg2_epu32, sha256msg2)
_Q_WITH_XMM0(__m128i, _mm_sha256rnds2_epu32, sha256rnds2)

#define _Q_WIDE_AES(name)                                                   \
  _Q_HALVES2(__m256i, __m128i, _mm256_##name##_epi128, _mm_##name##_si128)  \
  _Q_HALVES2(__m512i, __m256i, _mm512_##name##_epi128, _mm256_##name##_epi128)
_Q_WIDE_AES(aesenc)
_Q_WIDE_AES(aesenclast)
_Q_WIDE_AES(aesdec)
_Q_WIDE_AES(aesdeclast)
