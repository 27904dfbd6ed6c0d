# What gcc writes for C++ with exceptions, threads, vectors and debug information, in both syntaxes.
cat >sample.cpp <<'END'
struct Guard { ~Guard(); };
void work(int);
thread_local int calls;
template <class T> T sum(const T* items, int count) {
  T total = 0;
  for (int i = 0; i < count; ++i) total += items[i] > 3 ? items[i] * items[i] : 1;
  return total;
}
template float sum(const float*, int);
template short sum(const short*, int);
long double ratio(long double a, long b) { return (b - a) / (a + 1.5L); }
int choose(int key) {
  Guard guard;
  try {
    switch (key) {
    case 0: work(++calls); break;
    case 1: work(7); work(8); break;
    case 2: throw "two";
    case 3: return __atomic_fetch_add(&calls, 2, __ATOMIC_SEQ_CST);
    case 4: work(key / 7); work(1); break;
    }
  } catch (int code) { return code; }
  return 0;
}
END
for options in '-O0 -fno-pie' '-O2 -g -fPIC' '-Ofast -march=skylake-avx512 -mprefer-vector-width=512 -masm=intel'; do
  g++ $options -S sample.cpp
  as sample.s -o gnu.o
  quern as sample.s -o quern.o
  "$ROOT/tests/mc/same-object" gnu.o quern.o
done
for options in '-O0 -fno-pie -mcmodel=large' '-O2 -g -fPIC' '-O2 -fpic -mtls-dialect=trad -mbranch-protection=pac-ret+b-key' \
  '-Ofast -march=armv8.2-a+fp16 -mbranch-protection=standard' '-Os -mcmodel=tiny'; do
  aarch64-linux-gnu-g++ $options -S sample.cpp
  aarch64-linux-gnu-as sample.s -o gnu.o
  aarch64-linux-gnu-quern-as sample.s -o quern.o
  "$ROOT/tests/mc/same-object" gnu.o quern.o
done
