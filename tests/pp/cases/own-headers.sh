# The compiler's own headers give what gcc's do, in each mode. gcc builds both programs.
source "$CASES/inputs/compare.sh"
{
  printf '#include <%s.h>\n' stdio cpuid float iso646 limits mm_malloc stdalign stdarg stdbool stddef stdint unwind
  echo '#define SHOW(x) printf("%s %La %d\n", #x, (long double)(x), (int)sizeof(x));'
  echo 'int main(void) { unsigned a, b, c, d; void *block = _mm_malloc(1, 64);'
  printf 'SHOW(%s)\n' {CHAR,SCHAR,SHRT,INT,LONG,LLONG,INT64,INT_FAST16,WCHAR}_{MIN,MAX} U{CHAR,SHRT,INT,LONG,LLONG}_MAX \
    {FLT,DBL,LDBL}_{MAX,MIN,EPSILON,MANT_DIG,DIG,MIN_EXP,MAX_10_EXP} DECIMAL_DIG MB_LEN_MAX PATH_MAX 'true and not false' \
    'sizeof(max_align_t)' 'alignof(max_align_t)' 'sizeof(va_list)' 'sizeof(struct _Unwind_Exception)' \
    'offsetof(struct _Unwind_Exception, private_2)' _URC_CONTINUE_UNWIND _UA_END_OF_STACK '(size_t)block % 64' \
    '__get_cpuid(0, &a, &b, &c, &d) + (b == signature_AMD_ebx) + 2 * (d == signature_INTEL_edx)' bit_AVX2 bit_SSE4_2
  echo '_mm_free(block); return 0; }'
} >t.c
search=(-I "$ROOT/runtime/include" -isystem "/usr/include/$(gcc -dumpmachine)" -isystem /usr/include)
for mode in '-xc -std=gnu11' '-xc++ -std=c++17'; do
  gcc $mode -Wall -Werror -nostdinc "${search[@]}" t.c -o ours
  gcc $mode t.c -o theirs
  diff <(./ours) <(./theirs)
done

printf '#include <%s.h>\n' limits stdint >free.c
echo 'int_fast16_t check[INT64_MIN < 0 && UINT64_C(1) << 63 && sizeof(uintptr_t) == 8 && INT_MAX ? 1 : -1];' >>free.c
gcc -ffreestanding -nostdinc -I "$ROOT/runtime/include" -fsyntax-only free.c
