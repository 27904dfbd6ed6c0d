// Embedded bytes are a list of numbers wherever they stand, not only in an array of characters.
#include <assert.h>

// clang-format off
static const unsigned char framed[] = {
#embed __FILE__ limit(4) prefix(1, ) suffix(, 2)
};
static const struct { char first; long second; float rest[2]; } record = {
#embed __FILE__ limit(4)
};
static const int with_operators[] = {-
#embed __FILE__ limit(4)
* 2};

static int third(int a, int b, int c) { return a == b ? c : 0; }

int main(void) {
  assert(sizeof framed == 6 && framed[0] == 1 && framed[4] == 'E' && framed[5] == 2);
  assert(record.second == '/' && record.rest[1] == 'E');
  assert(with_operators[0] == -'/' && with_operators[1] == '/' && with_operators[3] == 'E' * 2);
  const int argument = third(
#embed __FILE__ limit(3)
  );
  const int last = (
#embed __FILE__ limit(4)
  );
  assert(argument == ' ' && last == 'E');
}
