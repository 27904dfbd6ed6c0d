// The compiler's <stdatomic.h> and <stdckdint.h>.
#include <stdatomic.h>
#include <stdckdint.h>

int main(void) {
  atomic_int count;
  atomic_init(&count, 1);
  if (atomic_fetch_add(&count, atomic_load(&count)) != 1 || atomic_exchange(&count, 5) != 2) return 1;
  int expected = 4;
  if (atomic_compare_exchange_strong(&count, &expected, 6) || expected != 5) return 2;

  _Atomic double real = 0;
  atomic_store_explicit(&real, 1.5, memory_order_release);
  if (atomic_load(&real) != 1.5) return 3;

  atomic_flag flag = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&flag) || !atomic_flag_test_and_set(&flag)) return 4;
  atomic_flag_clear(&flag);
  if (atomic_flag_test_and_set(&flag)) return 5;

  signed char small;
  return !ckd_add(&small, 100, 100) || ckd_mul(&small, -8, 16) || small != -128;
}
