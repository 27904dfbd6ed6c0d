// An activation is one call from native code into the interpreter: a constructor, main, a thread's function, a callback
// or a signal handler. Calls between the program's own functions push frames within it, and use no native stack.
#pragma once

#include "run/interpreter/code.h"
#include "run/interpreter/objects.h"

struct _Unwind_Exception;

namespace quern::run::interpreter {

enum class Access : u8;

struct Activation {
  Frame* top = nullptr;
  Frame* limit = nullptr;       // no frame may start beyond it
  Activation* outer = nullptr;  // on the same native stack; for a spare one, the next
  u64 native_stack = 0;

  _Unwind_Exception* exception = nullptr;  // that has ended a native call
  std::array<Register, 2> landed{};        // the results of the landing pad that is entered next
  u64 last_uninitialized = 0;              // the latest address that uninitialized bytes were read from
  const Code* last_uninitialized_read = nullptr;
  LocalAllocator locals;

  // The frame that stands for the native caller. It has no routine, and its registers take the results.
  Frame* bottom() { return reinterpret_cast<Frame*>(this + 1); }
  void pop_frames_above(Frame* frame);
};

struct Thread {
  Activation* current;
  // Those on the thread's own stack, the innermost first. A longjmp or an exception may have left some behind.
  Activation* on_stack;
  Activation* spare;
  Extent stack;
  Extent* variables;  // its copies of the thread-local variables, each from its first use
};

extern constinit thread_local Thread current_thread;

inline Activation* current_activation() { return current_thread.current; }

void prepare_activations();
// `native_stack` is an address in the caller's frame.
Activation& begin_activation(const void* native_stack);
void end_activation(Activation& activation, Activation* previous);

// Calls visit(const Frame&) for the frames of the running thread, from the innermost, until it returns false.
template <class Visit>
void for_each_frame(Visit visit) {
  for (const Activation* activation = current_activation(); activation; activation = activation->outer) {
    for (const Frame* frame = activation->top; frame->routine; frame = frame->caller) {
      if (!visit(*frame)) return;
    }
  }
}

// The running thread's copy of a thread-local variable: see Session::thread_locals.
u64 find_thread_local(u32 index);
// Reports an access that leaves one of them.
void check_thread_local_access(u64 base, u64 address, u64 size, Access access);

// Runs from `pc` in the top frame, until the bottom frame has its results.
void execute(Activation& activation, const Code* pc);

}  // namespace quern::run::interpreter
