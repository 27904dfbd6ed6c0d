#ifndef PRICES_H
#define PRICES_H

#define VAT 19
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define PERCENT(n, rate) (((n) * (rate) + ROUNDING) / 100)
#define WITH_VAT(n) PERCENT(n, 100 + VAT)

long gross(const int* prices, int count);

#endif
