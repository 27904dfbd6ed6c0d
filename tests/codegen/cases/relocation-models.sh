# Functions, data and thread-local variables are reached across a shared library in every model.
source "$ROOT/tests/codegen/target.sh"
cat >library.c <<'END'
__thread int shared_local = 1;
static __thread int private_local __attribute__((tls_model("local-dynamic"))) = 2;
__thread int fast_local __attribute__((tls_model("initial-exec"))) = 3;
int shared_data = 4;
int replaced(void) { return -1; }
int total(void) { return shared_local + private_local + fast_local + shared_data + replaced(); }
void* address_of_total(void) { return total; }
END
cat >main.c <<'END'
extern __thread int shared_local;
extern int shared_data, total(void), absent __attribute__((weak));
void* address_of_total(void);
static __thread int own = 10;
int replaced(void) { return own; }
int main(void) {
  shared_local += 100;
  shared_data += 1000;
  return total() != 1120 || address_of_total() != total || &absent;
}
END
for level in -O0 -O2; do
  ours $level -fPIC -shared library.c -o library.so
  for model in '-fPIE -pie' '-fPIC -pie' '-fno-pie -no-pie' '-fno-plt'; do
    ours $level $model main.c ./library.so -o main
    run ./main
  done
done
