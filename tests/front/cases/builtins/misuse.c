typedef int v4 __attribute__((vector_size(16)));

void misuse(int n, double d, const int* fixed, v4 v, __builtin_va_list list) {
  __builtin_clz();                             // error: too few arguments
  __builtin_isnan(n);                          // error: must be a real floating number
  __builtin_add_overflow(n, n, fixed);         // error: modifiable integer
  __builtin_frame_address(n);                  // error: must be a constant
  __builtin_va_start(list, n);                 // error: do not end with '...'
  __builtin_va_end(n);                         // error: must be a va_list
  __builtin_shufflevector(v, v, 0, 1, 2);      // error: power of two
  __builtin_cpu_supports("abacus");            // error: not a name that
  __atomic_fetch_add(&d, 1, 0);                // error: an integer or a pointer
  __atomic_load(&n, &d, 0);                    // error: of the object's size
  __atomic_load_n(&n, __ATOMIC_RELEASE);       // warning: does not suit
  __atomic_store_n(fixed, 1, 0);               // warning: is const
}
