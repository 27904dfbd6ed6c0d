// Atomics of every size, and thread-local variables, under contention.
// OPTIONS: -pthread
#include <pthread.h>

#include "check.h"

enum { kThreads = 3, kRounds = 2000 };
static unsigned char byte;
static long word, toggled;
static unsigned __int128 wide;
static __thread int own = 1;

static void* work(void* unused) {
  for (int i = 0; i < kRounds; i++) {
    __atomic_fetch_add(&byte, 1, __ATOMIC_RELAXED);
    __atomic_sub_fetch(&word, 2, __ATOMIC_SEQ_CST);
    __atomic_fetch_xor(&toggled, 5, __ATOMIC_ACQ_REL);
    __atomic_fetch_add(&wide, (unsigned __int128)1 << 63, __ATOMIC_SEQ_CST);
    own++;
  }
  CHECK(own == kRounds + 1);
  return unused;
}

int main(void) {
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; i++) pthread_create(&threads[i], 0, work, 0);
  for (int i = 0; i < kThreads; i++) pthread_join(threads[i], 0);
  CHECK(byte == kThreads * kRounds % 256 && word == -2 * kThreads * kRounds && toggled == 0 && own == 1);
  CHECK(__atomic_load_n(&wide, __ATOMIC_SEQ_CST) == (unsigned __int128)(kThreads * kRounds) << 63);
  __atomic_store_n(&wide, 12, __ATOMIC_SEQ_CST);
  CHECK(__atomic_fetch_or(&wide, 3, __ATOMIC_RELAXED) + __atomic_fetch_and(&wide, 6, __ATOMIC_RELAXED) == 27 && wide == 6);
  short expected = 1, cell = 6;
  CHECK(!__atomic_compare_exchange_n(&cell, &expected, 9, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST) && expected == 6);
  CHECK(__atomic_fetch_nand(&cell, 3, __ATOMIC_SEQ_CST) == 6 && cell == ~2);
}
