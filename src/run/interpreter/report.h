// What the interpreter says when it stops a program. Each report names the running thread's top frame, whose `pc` must
// be up to date, and then ends the process.
#pragma once

#include "run/interpreter/memory.h"

namespace quern::run::interpreter {

inline constexpr int kFaultStatus = 70;

[[noreturn, gnu::cold]] void report(std::string_view message);

// `pointer` tells the object that was meant, and `address` is the first byte that is wrong.
[[noreturn, gnu::cold]] void report_bad_access(u64 pointer, u64 address, u64 size, Access access);
[[noreturn, gnu::cold]] void report_bad_thread_local_access(const StaticVariable& variable, u64 address, u64 size,
                                                            Access access);
[[noreturn, gnu::cold]] void report_null_access(u64 address, u64 size, Access access);
[[noreturn, gnu::cold]] void report_bad_free(u64 address);
[[noreturn, gnu::cold]] void report_stack_overflow();
[[noreturn, gnu::cold]] void report_overflow(ir::Op op, u32 width, i128 a, i128 b);
// For a signed value. Moving a one into the sign bit, as in `byte << 24`, is too usual to stop at, and loses nothing.
template <class Signed>
bool shift_loses_bits(Signed value, u32 count, u32 width) {
  return count != 0 && (value < 0 ? value >> (width - 1 - count) != -1 : value >> (width - count) != 0);
}
[[noreturn, gnu::cold]] void report_division_by_zero();
[[noreturn, gnu::cold]] void report_assembly(std::string_view text);

// These return if the running routine does not check values.
enum class UninitializedUse : u8 { Branch, Address, Size, Call, Argument };
[[gnu::cold]] void report_uninitialized(UninitializedUse use);
[[gnu::cold]] void report_shift(u32 width, i64 count);

// From now on a fault that the hardware finds gets a report too.
void report_faults();

}  // namespace quern::run::interpreter
