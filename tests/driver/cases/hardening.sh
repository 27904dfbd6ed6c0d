# The flags with which Debian builds its packages stop the overflows that they stop with gcc.
source "$ROOT/tests/support/script.sh"

cat >main.c <<'END'
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct Record { char name[4]; char rest[4]; };
__attribute__((noinline)) void fill(char *to, const char *from) { while ((*to++ = *from++)) continue; }
int main(int count, char **words) {
  char local[8] = "", *heap = malloc(8);
  struct Record *record = calloc(4, sizeof *record);
  const char *text = words[2];
  switch (*words[1]) {
  case 'l': strcpy(local, text); break;
  case 'h': memcpy(heap, text, strlen(text)); break;
  case 'm': strcpy(record->name, text); break;
  case 'p': sprintf(record->name, "%s", text); break;
  case 'r': strcpy(record->rest, text); break;
  case 'c': fill(local, text); break;
  }
  printf("%.1s%.1s%.1s\n", local, heap, record->name);
}
END
quern cc -w -O2 -D_FORTIFY_SOURCE=2 -fstack-protector-strong -fstack-clash-protection -Wl,-z,relro,-z,now main.c
readelf -dl a.out | has 'BIND_NOW'
ulimit -c 0
stops() {
  if ./a.out "$2" "$3" 2>report; then exit 1; fi
  has "$1 detected" report
}
for way in local heap member printed canary; do ./a.out $way abc; done
for way in local heap; do stops 'buffer overflow' $way 123456789; done
for way in member printed; do stops 'buffer overflow' $way 12345; done
stops 'stack smashing' canary 123456789012345678901234
./a.out rest 12345

# Level 3 also follows sizes and offsets that are known only at run time.
cat >dynamic.c <<'END'
#include <stdlib.h>
#include <string.h>
int main(int count, char **words) {
  const char *text = words[2];
  size_t size = count + 5;
  char array[size], fixed[11], *volatile kept;
  switch (*words[1]) {
  case 'm': kept = strcpy(malloc(size), text); break;
  case 'c': kept = strcpy(calloc(2, size / 2), text); break;
  case 'r': kept = strcpy(realloc(strdup(""), size), text); break;
  case 'a': kept = memcpy(array, text, strlen(text) + 1); break;
  case 'o': kept = strcpy(fixed + count, text); break;
  default: kept = strcpy((char *)malloc(size + count) + count, text);
  }
  return strcmp(kept, text);
}
END
quern cc -O2 -D_FORTIFY_SOURCE=3 -Werror dynamic.c
for way in malloc calloc realloc array offset both; do
  ./a.out $way 1234567
  stops 'buffer overflow' $way 12345678
done

echo 'void use(char *); void f(void) { char small[4]; use(small); }' >small.c
quern cc -fstack-protector -S small.c -o - | lacks __stack_chk_fail
quern cc -fstack-protector --param=ssp-buffer-size=4 -S small.c -o - | has __stack_chk_fail
