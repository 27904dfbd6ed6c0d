// TIMES_N(F, P) is F(P00), F(P01) and so on.
#define TIMES_10(F, P) F(P##0) F(P##1) F(P##2) F(P##3) F(P##4) F(P##5) F(P##6) F(P##7) F(P##8) F(P##9)
#define TIMES_100(F, P)                                                                       \
  TIMES_10(F, P##0) TIMES_10(F, P##1) TIMES_10(F, P##2) TIMES_10(F, P##3) TIMES_10(F, P##4) \
  TIMES_10(F, P##5) TIMES_10(F, P##6) TIMES_10(F, P##7) TIMES_10(F, P##8) TIMES_10(F, P##9)
