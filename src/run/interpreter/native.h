// Calls that cross between interpreted and native code, and the exceptions that cross with them.
#pragma once

#include "run/interpreter/activation.h"

namespace quern::run::interpreter {

// A call from the top frame to native code.
struct NativeCall {
  Activation& activation;
  CallSite& site;
  u64 target;
  const Register* arguments;
  Register* results;

  u64 operator[](u32 index) const { return arguments[index].value; }
  void set_result(u64 value) { *results = {value, 0}; }
  void set_result(const void* pointer) { set_result(reinterpret_cast<u64>(pointer)); }
  // Calls the target through libffi, and gives its first result.
  u64 run();
  // Whatever the arguments lead to may be written.
  void expose_arguments() const;
  bool has_thrown() const { return activation.exception != nullptr; }
};

// Makes the top frame's call, whose arguments lie in the frame `next`, whatever `target` is and whatever its
// parameters are. Returns where to go on, in the frame that is then the top one.
const Code* call_target(Activation& activation, Frame& next, u64 target);

// An address that native code can call as the routine.
void* make_callback(Routine& routine, Arena& arena);

// Calls function(argument). If an exception leaves it that a frame of the activation has a landing pad for, that is
// left in Activation::exception. No frame of Quern's own that an exception may pass has anything to destroy, since the
// unwinder that the program uses is not the one that is linked into Quern.
void call_guarded(Activation& activation, void (*function)(void*), void* argument);

// Takes an exception from the top frame to its next landing pad, and returns that. If no frame of the activation has
// one, the exception goes on to the native caller.
const Code* unwind(Activation& activation, _Unwind_Exception* exception);

}  // namespace quern::run::interpreter
