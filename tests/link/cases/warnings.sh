# A library's .gnu.warning sections are shown to those who use its symbols, whether it is shared or static.
source "$ROOT/tests/link/cases/inputs/common.sh"

object user.c 'char* tmpnam(char*); int main(void) { return !tmpnam(0); }'
for mode in -pie -no-pie -static; do
  cc $mode user.o 2>messages
  has "warning: the use of .tmpnam' is dangerous" messages
  has "user.o, in function 'main'" messages
done
fails 'is dangerous' cc user.o -Wl,--fatal-warnings

object own.c 'char* tmpnam(char* name) { return name; }'
cc user.o own.o -Wl,--fatal-warnings
