// MODE: ir
// OPTIONS: -O2
void clear(long* p, int n) {
  while (n-- > 0) *p++ = 0;
}
// CONTAINS: memset
// LACKS: store
