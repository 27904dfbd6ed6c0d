// OPTIONS: -latomic
#define CHECK(condition) \
  if (!(condition)) return __LINE__

struct pair { short a, b; };
struct triple { char a, b, c; };
_Static_assert(__atomic_always_lock_free(8, 0) && !__atomic_always_lock_free(3, 0), "");

int main(void) {
  signed char tiny = -3;
  CHECK(__atomic_fetch_add(&tiny, 1, __ATOMIC_RELAXED) == -3 && __atomic_sub_fetch(&tiny, 2, __ATOMIC_ACQ_REL) == -4);
  int n = 12, expected = 0;
  CHECK(__atomic_nand_fetch(&n, 6, __ATOMIC_SEQ_CST) == ~4 && __sync_fetch_and_and(&n, 0xf) == ~4 && n == 11);
  CHECK(!__atomic_compare_exchange_n(&n, &expected, 5, 0, __ATOMIC_RELEASE, __ATOMIC_RELAXED) && expected == 11);
  CHECK(__atomic_compare_exchange_n(&n, &expected, 5, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && n == 5);
  CHECK(__sync_bool_compare_and_swap(&n, 5, 6) && __sync_val_compare_and_swap(&n, 5, 7) == 6);
  CHECK(__sync_lock_test_and_set(&n, 1) == 6 && __sync_or_and_fetch_4(&n, 2) == 3);
  __sync_lock_release(&n);
  __sync_synchronize();
  int order = 0;
  CHECK(__atomic_load_n(&n, order++) == 0 && order == 1);

  int array[2], *pointer = array;
  CHECK(__atomic_add_fetch(&pointer, sizeof(int), __ATOMIC_SEQ_CST) == array + 1);
  _Bool flag = 0;
  CHECK(!__atomic_test_and_set(&flag, __ATOMIC_ACQUIRE) && __atomic_load_n(&flag, __ATOMIC_ACQUIRE));
  __atomic_clear(&flag, __ATOMIC_RELEASE);
  CHECK(!flag);

  double real = 1.5, other = 2.5, old;
  __atomic_exchange(&real, &other, &old, __ATOMIC_SEQ_CST);
  CHECK(real == 2.5 && old == 1.5);
  _Alignas(4) struct pair pair = {1, 2}, guess = {0, 0}, wanted = {3, 4};
  CHECK(!__atomic_compare_exchange(&pair, &guess, &wanted, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && guess.b == 2);
  struct triple odd = {1, 2, 3}, copy;
  __atomic_load(&odd, &copy, __ATOMIC_SEQ_CST);
  CHECK(copy.c == 3);
  return 0;
}
