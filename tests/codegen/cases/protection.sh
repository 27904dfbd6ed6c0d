# The stack protector, stack probes and control-flow marks.
source "$ROOT/tests/codegen/target.sh"
cat >copy.c <<'END'
#include <string.h>
int main(int count, char** words) {
  char buffer[16];
  strcpy(buffer, words[count - 1]);
  return buffer[0] != 'x';
}
END
ours -fstack-protector copy.c -o copy
run ./copy x
if run ./copy xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx 2>errors; then exit 1; fi
grep 'stack smashing detected' errors

guards() { ours -S "$1" levels.c -o - | grep -c '__stack_chk_fail' || true; }
cat >levels.c <<'END'
void use(void*);
void text(void) { char a[8]; use(a); }
void numbers(void) { int a[2]; use(a); }
void escapes(void) { int a; use(&a); }
void plain(void) { use(0); }
END
test "$(guards -fno-stack-protector) $(guards -fstack-protector)" = '0 1'
test "$(guards -fstack-protector-strong) $(guards -fstack-protector-all)" = '3 4'

# A large frame touches its pages from the top down, so a thread's guard page is met and not jumped over.
cat >probes.c <<'END'
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>
enum { kPage = 4096 };
static int size;
static void large(void) { volatile char a[40 * kPage]; a[0] = 1; }
static void dynamic(void) { volatile char a[size]; a[0] = 1; }
static void on_fault(int signal) { _exit(signal == SIGSEGV ? 7 : 1); }
int main(int count, char** words) {
  static char handler_stack[1 << 16];
  char* memory = mmap(0, 64 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memory + 50 * kPage, kPage, PROT_NONE);
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
  ucontext_t outer, inner;
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = memory, .ss_size = 64 * kPage};
  inner.uc_link = &outer;
  size = 40 * kPage;
  makecontext(&inner, count > 1 ? dynamic : large, 0);
  return swapcontext(&outer, &inner);
}
END
status() { "$@" && echo 0 || echo $?; }
ours probes.c -o unprobed
ours -fstack-clash-protection probes.c -o probed
test "$(status run ./unprobed) $(status run ./probed) $(status run ./probed dynamic)" = '0 7 7'

[[ $TRIPLE == x86_64-* ]] || exit 0
ours -c -fcf-protection levels.c
readelf -n levels.o | grep 'IBT, SHSTK'
test "$(objdump -d levels.o | grep -c endbr64)" = 4
