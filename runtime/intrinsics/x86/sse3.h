/* SSE3: horizontal arithmetic and duplicating moves. */

_Q_BINARY(__m128, _mm_addsub_ps, addsubps)
_Q_BINARY(__m128, _mm_hadd_ps, haddps)
_Q_BINARY(__m128, _mm_hsub_ps, hsubps)
_Q_BINARY(__m128d, _mm_addsub_pd, addsubpd)
_Q_BINARY(__m128d, _mm_hadd_pd, haddpd)
_Q_BINARY(__m128d, _mm_hsub_pd, hsubpd)
_Q_UNARY(__m128, _mm_movehdup_ps, movshdup)
_Q_UNARY(__m128, _mm_moveldup_ps, movsldup)
_Q_UNARY(__m128d, _mm_movedup_pd, movddup)
