// A wrapper is copied into its callers, but the work that it rarely does stays a call.
// MODE: ir
// OPTIONS: -O2
void send(const char*, int), convert(char*, int, int), check(int, int, int);

struct Writer {
  void flush() {
    if (encoding != 0) convert(bytes, size, encoding);
    if (encoding > 4) convert(bytes + 4, size - 4, encoding - 4);
    check(size, encoding, bytes[0]);
    send(bytes, size);
    size = 0;
  }
  void put(char byte) {
    if (size == 64) flush();
    bytes[size++] = byte;
  }
  char bytes[64];
  int size, encoding;
};

extern "C" void quote(Writer& out, const char* text) {
  out.put('"');
  while (*text) out.put(*text++);
  out.put('"');
}
// CONTAINS: function @quote
// CONTAINS: @_ZN6Writer5flushEv(
// CONTAINS: @_ZN6Writer5flushEv(
// CONTAINS: @_ZN6Writer5flushEv(
// LACKS: _ZN6Writer3putEc
