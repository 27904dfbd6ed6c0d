// Each execution character set reaches its own kind of literal, and no other. Numeric escapes are not converted.
// OPTIONS: -fexec-charset=ISO-8859-1 -fwide-exec-charset=UTF-32BE
#include <assert.h>
#include <string.h>

#define HOLDS(literal, bytes) assert(sizeof literal == sizeof bytes - 1 && memcmp(literal, bytes, sizeof literal) == 0)

int main(void) {
  HOLDS("é\u00fc\x80", "\xe9\xfc\x80\0");
  HOLDS(L"é\U0001F600", "\0\0\0\xe9\0\x01\xf6\0\0\0\0\0");
  HOLDS(u8"é", "\xc3\xa9\0");
  HOLDS(u"é", "\xe9\0\0\0");
  assert('é' == '\xe9');
}
