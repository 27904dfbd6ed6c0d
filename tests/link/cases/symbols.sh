# Weak and common symbols, --wrap, --defsym, and the symbols that the linker defines.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'int small[2], set; __attribute__((weak)) int weak(void) { return 0; } int wrapped(void), alias(void);
extern char number[], __ehdr_start[], etext[], edata[], end[]; extern int __start_list[], __stop_list[];
__attribute__((section("list"))) int one = 1;
int main(void) { small[1] = 1; return !(weak() == 1 && set == 3 && wrapped() == 11 && alias() == 1 && (long)number == 42 &&
  __stop_list - __start_list == 2 && __ehdr_start[1] == 0x45 && etext < edata && edata < end); }' -fcommon -fPIC
object other.c 'int small[100]; int weak(void) { return 1; } int wrapped(void) { return 10; }
__attribute__((section("list"))) int two = 2;' -fcommon
object wrap.c 'int __real_wrapped(void); int __wrap_wrapped(void) { return __real_wrapped() + 1; }'
object set.c 'int set = 3;'
ar rc libset.a set.o
cc main.o other.o wrap.o libset.a -Wl,--wrap=wrapped,--defsym=alias=weak,--defsym=number=40+2 -o program
./program
nm -S program | has '0190 B small'
fails 'defined in terms of itself' cc set.o -Wl,--defsym=a=b,--defsym=b=a
