# The builtins about the processor answer as gcc's do.
[[ $(uname -m) == x86_64 ]] || exit 0
{
  echo 'int printf(const char *, ...); int main(void) { __builtin_cpu_init(); __builtin_unwind_init();'
  for feature in sse2 avx2 avx512vbmi2 gfni vpclmulqdq adx sha vaes pku x86-64-v{2,3,4}; do
    echo "printf(\"%d\", !!__builtin_cpu_supports(\"$feature\"));"
  done
  for name in intel amd corei7 znver{2,3} skylake-avx512; do echo "printf(\"%d\", !!__builtin_cpu_is(\"$name\"));"; done
  cat <<'END'
  __builtin_ia32_lfence(), __builtin_ia32_mfence(), __builtin_ia32_sfence();
  printf(" %x %x", __builtin_ia32_crc32qi(1, 0x1234), __builtin_ia32_crc32hi(2, 0x3456));
  printf(" %x %llx", __builtin_ia32_crc32si(3, -5), __builtin_ia32_crc32di(4, -6));
  void *thread = __builtin_thread_pointer();
  printf(" %d %d %d", *(void **)thread == thread, __builtin_ia32_rdtsc() >> 32 != 0, __builtin_popcountimax(-1));
  printf(" %d\n", __builtin_eh_return_data_regno(1));
}
END
} >main.c
gcc -w -msse4.2 main.c -o theirs
for options in -O0 -O2 -masm=intel; do
  quern cc -w $options main.c -o ours
  diff <(./ours) <(./theirs)
done
