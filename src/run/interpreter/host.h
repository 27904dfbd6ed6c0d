// All that the interpreter assumes about the processor that it runs on.
#pragma once

#include <unwind.h>

#include "ir/signature.h"

namespace quern::run::interpreter::host {

#ifdef __aarch64__
inline constexpr Arch kArch = Arch::AArch64;
#else
inline constexpr Arch kArch = Arch::X86_64;
#endif

// The arguments of a call are laid out as the register save area of a variadic function is: the integer registers,
// and then the vector registers.
inline constexpr u32 kIntegerRegisters = ArgumentAssigner::integer_register_count(kArch);
inline constexpr u32 kVectorRegisters = ArgumentAssigner::kVectorRegisters;
// AArch64 has one more for the address of a result.
inline constexpr bool kHasResultAddressRegister = kArch == Arch::AArch64;
inline constexpr u32 kVectorArea = (kIntegerRegisters + (kHasResultAddressRegister ? 2 : 0)) * 8;
inline constexpr u32 kRegisterAreaSize = kVectorArea + kVectorRegisters * 16;
// How much of a vector register libffi can pass.
inline constexpr u32 kPassedVectorSize = kArch == Arch::AArch64 ? 16 : 8;

// The floating type that is `long double`.
inline constexpr ir::Type kLongDouble = kArch == Arch::AArch64 ? ir::Type::F128 : ir::Type::F80;

// Fills in a va_list for a function whose named parameters have used up `named`.
void start_va_list(u8* list, const ArgumentAssigner& named, u64 register_area, u64 stack_area);

// Whether the text of an assembly statement changes no register and no memory.
bool is_idle_assembly(std::string_view text);

// Identifies a call of setjmp when it returns, whether for the first time or not.
struct JumpPoint {
  u64 saved_register;
  u64 return_address;
};

struct JumpResult {
  u64 value;
  JumpPoint* point;
};

extern "C" {
// Calls function(a, b), which returns twice, as if this function's caller had.
[[gnu::returns_twice]] JumpResult quern_call_returning_twice(u64 a, u64 b, u64 function, JumpPoint* point);

// Calls function(argument) from a frame whose personality is the routine below. If that installs the frame's context,
// the call returns.
void quern_call_guarded(void* argument, void (*function)(void*));
[[gnu::visibility("hidden")]] _Unwind_Reason_Code quern_guard_personality(int version, _Unwind_Action actions,
                                                                          u64 exception_class,
                                                                          _Unwind_Exception* exception,
                                                                          _Unwind_Context* context);
}

// The argument of the guarded call whose frame is being unwound.
inline void* guarded_argument(_Unwind_Context* context) { return *reinterpret_cast<void**>(_Unwind_GetCFA(context)); }

}  // namespace quern::run::interpreter::host
