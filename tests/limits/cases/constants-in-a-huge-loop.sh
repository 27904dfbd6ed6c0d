# Each constant of a loop is a candidate for a register through all its blocks. Memory must not grow with their product.
source "$ROOT/tests/support/script.sh"
is_sanitized || ulimit -v 1000000

{
  echo 'unsigned long f(int x) { volatile unsigned long a = 1; top: switch (x) {'
  seq 12000 | sed 's/.*/case &: a = a * &123456789012 + (a ^ &777777777777);/'
  echo '} if (--x > 11995) goto top; return a; }'
  echo 'int printf(const char*, ...); int main(void) { printf("%lx\n", f(11999)); }'
} >loop.c
quern cc -O2 --threads=1 loop.c -o optimized
quern cc loop.c -o plain
test "$(./optimized)" = "$(./plain)"
