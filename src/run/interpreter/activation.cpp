#include "run/interpreter/activation.h"

#include <pthread.h>
#include <sys/mman.h>

#include <atomic>
#include <cerrno>

#include "run/interpreter/report.h"
#include "run/interpreter/session.h"

namespace quern::run::interpreter {

constinit thread_local Thread current_thread{};

namespace {

// Address space. A frame takes several times what the compiled function's does.
constexpr u64 kFramesSize = 256 << 20;

constexpr Extent kNoStack{1, 0};

constinit pthread_key_t thread_exit_key{};
// Left by threads that have ended. The session's lock guards it.
constinit Activation* orphans = nullptr;

// A signal handler may run between any two steps here. At worst that loses a spare activation.
void make_spare(Activation& activation) {
  activation.pop_frames_above(activation.bottom());
  activation.outer = current_thread.spare;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  current_thread.spare = &activation;
}

// Ends the activations whose native frames were at `depth` or deeper.
void drop_activations(u64 depth) {
  for (Activation* dead; (dead = current_thread.on_stack) && dead->native_stack <= depth;) {
    if (!__atomic_compare_exchange_n(&current_thread.on_stack, &dead, dead->outer, false, __ATOMIC_RELAXED,
                                     __ATOMIC_RELAXED)) {
      continue;
    }
    if (current_thread.current == dead) current_thread.current = dead->outer;
    make_spare(*dead);
  }
}

void end_thread(void*) {
  current_thread.current = nullptr;
  drop_activations(~u64{0});
  const Session::Lock lock;
  while (Activation* const spare = current_thread.spare) {
    current_thread.spare = std::exchange(spare->outer, orphans);
    orphans = spare;
  }
  delete[] std::exchange(current_thread.variables, nullptr);
}

Extent find_own_stack() {
  pthread_attr_t attributes;
  void* start = nullptr;
  std::size_t size = 0;
  const ScopedValue error(errno, 0);
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return kNoStack;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<u64>(start), size};
}

Activation* make_activation() {
  // The search allocates, so it may come back here if the program has its own malloc.
  if (current_thread.stack.start == 0) {
    current_thread.stack = kNoStack;
    current_thread.stack = find_own_stack();
  }
  const Session::Lock lock;
  pthread_setspecific(thread_exit_key, &current_thread);
  if (orphans) return std::exchange(orphans, orphans->outer);
  // The last frame may be of the largest size, and pass the most arguments.
  void* const memory = mmap(nullptr, kFramesSize + u64{2} * kMaxFrameSize, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) report_stack_overflow();
  auto* const activation = new (memory) Activation;
  activation->top = activation->bottom();
  activation->limit = reinterpret_cast<Frame*>(static_cast<char*>(memory) + kFramesSize);
  return activation;
}

}  // namespace

void Activation::pop_frames_above(Frame* frame) {
  for (; top != frame; top = top->caller) {
    top->pc = nullptr;
    locals.release_all(*top);
  }
}

void prepare_activations() { QUERN_CHECK(pthread_key_create(&thread_exit_key, end_thread) == 0); }

// One that starts on another stack, a coroutine's or a signal handler's, is in no order with the others.
Activation& begin_activation(const void* native_stack) {
  Thread& thread = current_thread;
  const auto depth = reinterpret_cast<u64>(native_stack);
  if (thread.stack.is_pointed_to_by(depth)) drop_activations(depth);
  Activation* activation = thread.spare;
  if (activation) {
    thread.spare = activation->outer;
  } else {
    activation = make_activation();
  }
  std::atomic_signal_fence(std::memory_order_seq_cst);
  const bool is_on_stack = thread.stack.is_pointed_to_by(depth);
  activation->outer = is_on_stack ? thread.on_stack : nullptr;
  activation->native_stack = depth;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  if (is_on_stack) thread.on_stack = activation;
  thread.current = activation;
  return *activation;
}

void end_activation(Activation& activation, Activation* previous) {
  if (current_thread.stack.is_pointed_to_by(activation.native_stack)) {
    current_thread.current = activation.outer;
    drop_activations(activation.native_stack);
  } else {
    current_thread.current = previous;
    make_spare(activation);
  }
}

u64 find_thread_local(u32 index) {
  const Session::Lock lock;
  const Session& session = Session::instance();
  if (!current_thread.variables) current_thread.variables = new Extent[session.thread_locals().size()];
  const GlobalRef global = session.thread_locals()[index];
  const ir::Global& declared = session.module_of(global.unit)[global.id];
  // Another definition may have taken the place of a weak one, and the size of a declaration is not to be trusted.
  const bool is_sized = declared.is_defined && declared.linkage != ir::Linkage::Weak && !declared.alias_of;
  current_thread.variables[index] = {session.address_of(global), is_sized ? declared.size : 0};
  return current_thread.variables[index].start;
}

// Nothing lies between thread-local variables, so the end of one may be the start of another.
void check_thread_local_access(u64 base, u64 address, u64 size, Access access) {
  const std::span<const GlobalRef> globals = Session::instance().thread_locals();
  const Extent* left = nullptr;
  for (const Extent& variable : std::span(current_thread.variables, globals.size())) {
    if (variable.size == 0 || !variable.is_pointed_to_by(base)) continue;
    if (variable.is_pointed_to_by(address) && size <= variable.start + variable.size - address) return;
    if (base - variable.start < variable.size) left = &variable;
  }
  // Before the start, the pointer may have been the end of a variable that this thread has not named.
  if (left && address >= left->start && current_activation() && current_activation()->top->routine->checks_values) {
    report_bad_thread_local_access({*left, globals[left - current_thread.variables]}, address, size, access);
  }
}

}  // namespace quern::run::interpreter
