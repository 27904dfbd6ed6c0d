# Sections, bindings and visibility, with properties that are declared only after their first use.
cat >symbols.c <<'END'
extern int late_weak(void), renamed(void), unused_hidden __attribute__((visibility("hidden")));
int user(void) { return late_weak ? late_weak() : renamed(); }
extern int late_weak(void) __attribute__((weak)), renamed(void) __asm__("other_name");
int zero, set = 1, tentative __attribute__((common));
const int fixed = 2;
int* const pointer = &set;
__thread int thread_zero, thread_set = 3;
__attribute__((section("mine"))) const int first_in_mine = 4;
__attribute__((section("mine"))) int second_in_mine = 5;
extern int second_name __attribute__((alias("set"), visibility("hidden")));
__attribute__((constructor(150))) static void start(void) { zero = 1; }
END
quern cc -c symbols.c
objdump -t symbols.o >table
for row in '\.bss.* zero' '\.data.* set' '\*COM\*.* tentative' '\.rodata.* fixed' '\.data\.rel\.ro.* pointer' \
  '\.tbss.* thread_zero' '\.tdata.* thread_set' '\.data.*\.hidden second_name' ' w .*\*UND\*.* late_weak' \
  '\*UND\*.* other_name'; do
  grep -E "$row\$" table
done
if grep -E 'renamed|unused_hidden' table; then exit 1; fi
readelf -SW symbols.o >sections
grep -E ' mine .* WA ' sections
grep -E '\.init_array\.00150 +INIT_ARRAY' sections

quern cc -c -ffunction-sections -fdata-sections symbols.c
readelf -SW symbols.o >sections
for name in .text.user .data.set .bss.zero .rodata.fixed; do grep -F " $name " sections; done

printf 'function @old() version "api@V1" {\nentry:\n  return\n}\n' >versioned.ir
quern cc -c versioned.ir
nm versioned.o | grep 'T api@V1'
