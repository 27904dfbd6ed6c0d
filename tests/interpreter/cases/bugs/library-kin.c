// COMMAND: ../inputs/each-bug library-kin.c 18
#define _GNU_SOURCE
#include "../inputs/bug.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

int main(int argc, char **argv) {
  char small[4], unterminated[3] = "abc", words[] = "a,b", *rest, *printed;
  wchar_t wide[2] = {L'a', L'b'};
  assert(memccpy(small, BUG(1) ? "four:" : "tri:", ':', 9) == small + 4);
  assert(strxfrm(small, BUG(2) ? "four" : "tri", 9) == 3);
  assert(strncasecmp(unterminated, "ABCD", BUG(3) ? 4 : 3) == 0 && strcasecmp("a", "B") < 0);
  assert(memmem(unterminated, BUG(4) ? 4 : 3, "bc", 2) == unterminated + 1);
  assert(*strchrnul(unterminated, BUG(5) ? 'x' : 'c') == 'c');
  assert(strspn(unterminated, BUG(6) ? "abc" : "ab") == 2);
  assert(strpbrk(unterminated, BUG(7) ? "x" : "c") && strstr(words, ",b") == words + 1);
  rest = BUG(8) ? unterminated : words;
  assert(*strsep(&rest, ",") == 'a' && *strsep(&rest, ",") == 'b' && !strsep(&rest, ","));
  assert(*strtok_r(BUG(9) ? unterminated : words, ",", &rest) == 'a' && !strtok_r(NULL, ",", &rest));
  assert(wcscmp(wide, BUG(10) ? L"ab" : L"a\x100") < 0 && wmemcmp(wide, L"a\x100", 2) < 0);
  assert(swprintf(wide, 9, L"%d", BUG(11) ? 10 : 9) == 1);
  assert(strftime(small, 9, BUG(12) ? "%Y" : "%y", gmtime(&(time_t){0})) == 2);
  assert(asprintf(&printed, BUG(13) ? "%s" : "%.3s", unterminated) == 3);
  int number;
  assert(sscanf("1", BUG(14) ? "%ld" : "%d", &number) == 1);
  if (BUG(15)) free(printed);
  access(printed, F_OK);
  FILE *stream = tmpfile();
  if (BUG(16)) fclose(stream);
  fputs("text", stream);
  fprintf(stream, "%ls", BUG(17) ? (wchar_t[]){L'a'} : wide);
  struct { unsigned char bits : 3; } one, other;
  one.bits = 1, other.bits = 2;
  assert(memcmp(&one, &other, 1) != 0);
  char partly_set[4];
  partly_set[0] = 'a';
  return memcmp(partly_set, BUG(18) ? "abcd" : "bcde", 4) >= 0;
}
