// Operations that become one instruction.
// TARGET: aarch64-linux-gnu
// MODE: assembly
// OPTIONS: -O2
void use(void);

long indexed(long* a, int i) { return a[i]; }
// CONTAINS: ldr x0, [x0, w1, sxtw #3]
long widened(const short* a) { return a[3]; }
// CONTAINS: ldrsh x0, [x0, #6]
long paired(const long* a) { return a[2] - a[3]; }
// CONTAINS: ldp {{x\d+, x\d+}}, [x0, #16]
void zeroed(long* a) { a[1] = 0, a[2] = 0; }
// CONTAINS: stp xzr, xzr, [x0, #8]
long shifted(long a, long b) { return a ^ b >> 7; }
// CONTAINS: eor x0, x0, x1, asr #7
long extended(long a, int b) { return a - b; }
// CONTAINS: sub x0, x0, w1, sxtw
int inverted(int a, int b) { return ~a & b; }
// CONTAINS: bic w0, w1, w0
long multiplied(long a, int b, int c) { return a + (long)b * c; }
// CONTAINS: smaddl x0, w1, w2, x0
unsigned extracted(unsigned a) { return a >> 5 & 63; }
// CONTAINS: ubfx w0, w0, #5, #6
unsigned inserted(unsigned a, unsigned b) { return (a & ~0xf0) | (b & 15) << 4; }
// CONTAINS: bfi w0, w1, #4, #4
int chosen(int a, int b, int c) { return a < b ? c : 0; }
// CONTAINS: csel w0
void bit(long a) { if (a & 1L << 40) use(); }
// CONTAINS: {{tbn?z}} x0, #40
void zero(int a) { if (a) use(); }
// CONTAINS: {{cbn?z}} w0
int acquired(_Atomic int* a) { return *a; }
// CONTAINS: ldar w0, [x0]
int relaxed(int* a) { return __atomic_fetch_or(a, 1, __ATOMIC_RELAXED); }
// CONTAINS: ldxr
// CONTAINS: stxr
int released(int* a) { return __atomic_exchange_n(a, 1, __ATOMIC_RELEASE); }
// CONTAINS: ldxr
// CONTAINS: stlxr
int full(int* a) { return __sync_fetch_and_add(a, 1); }
// CONTAINS: ldaxr
// CONTAINS: stlxr
// CONTAINS: dmb ish
