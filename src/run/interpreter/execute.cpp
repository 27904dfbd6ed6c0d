// The interpreter's loop. Each handler is a small function that returns the next operation; all are inlined into one
// function, where each ends in a jump of its own. What is rare or large is done out of line.
#include <atomic>
#include <limits>

#include "ir/fold.h"
#include "run/interpreter/host.h"
#include "run/interpreter/native.h"
#include "run/interpreter/rare.h"
#include "run/interpreter/report.h"
#include "run/interpreter/translate.h"
#include "run/interpreter/undefined.h"

namespace quern::run::interpreter {
namespace {

using ir::Cond;
using ir::Op;

#define QUERN_INLINE [[gnu::always_inline]] inline
#define QUERN_HANDLER(name) \
  QUERN_INLINE const Code* name([[maybe_unused]] Activation& activation, [[maybe_unused]] Frame*& frame, const Code* pc)

// The halves are read apart, as they were written: one wide load would wait for both stores to finish.
QUERN_INLINE Register read(const Register& from) {
  return {from.value, *static_cast<const volatile u64*>(&from.undefined)};
}
QUERN_INLINE Register read(Frame* frame, Reg reg) { return read((*frame)[reg]); }

QUERN_INLINE void write(Register& to, Register value) {
  to.value = value.value;
  *static_cast<volatile u64*>(&to.undefined) = value.undefined;
}

QUERN_INLINE const Code* finish(Frame* frame, const Code* pc, Register result) {
  write((*frame)[pc->d], result);
  return pc + 1;
}

template <bool kImmediate>
QUERN_INLINE Register second_operand(Frame* frame, const Code* pc) {
  return kImmediate ? Register{static_cast<u64>(pc->imm), 0} : read(frame, pc->b);
}

QUERN_INLINE u64 wrap(u64 value, u32 spare) { return static_cast<i64>(value << spare) >> spare; }

template <class T>
QUERN_INLINE u64 extend(u64 value) {
  return static_cast<u64>(static_cast<i64>(static_cast<T>(value)));
}

QUERN_INLINE void require_initialized(Frame* frame, const Code* pc, u64 undefined, UninitializedUse use) {
  if (undefined == 0) [[likely]] {
    return;
  }
  frame->pc = pc;
  report_uninitialized(use);
}

// Values.

QUERN_HANDLER(constant) { return finish(frame, pc, {static_cast<u64>(pc->imm), 0}); }
QUERN_HANDLER(move) { return finish(frame, pc, read(frame, pc->a)); }

// `imm` registers from d on.
QUERN_HANDLER(undefine) {
  Register* const first = &(*frame)[pc->d];
  for (i64 index = 0; index < pc->imm; ++index) write(first[index], kUninitialized);
  return pc + 1;
}

// a ? b : the register `imm`.
QUERN_HANDLER(select) {
  const Register condition = read(frame, pc->a);
  Register chosen = read(frame, condition.value ? pc->b : static_cast<Reg>(pc->imm));
  if (is_undecided<u64>(Cond::Ne, condition.value, condition.undefined, 0, 0)) chosen.undefined = ~u64{0};
  return finish(frame, pc, chosen);
}

// Memory is at a + offset, plus b * scale if the operation is indexed.

struct Address {
  u64 base;
  u64 address;
  u64 undefined;
};

template <bool kIndexed>
QUERN_INLINE Address address_of(Frame* frame, const Code* pc) {
  const Register base = read(frame, pc->a);
  const Register index = kIndexed ? read(frame, pc->b) : Register{};
  return {base.value, base.value + pc->indexing.offset + index.value * pc->indexing.scale,
          base.undefined | index.undefined};
}

template <class T, bool kIndexed>
QUERN_HANDLER(load) {
  using Word = std::make_unsigned_t<T>;
  const auto [base, address, undefined] = address_of<kIndexed>(frame, pc);
  if (undefined == 0 && in_one_cell(base, address) && peek<Word>(address + kShadowDistance) == Word(~Word{0}))
      [[likely]] {
    return finish(frame, pc, {extend<T>(peek<T>(address)), 0});
  }
  frame->pc = pc;
  if (undefined) report_uninitialized(UninitializedUse::Address);
  const Register word = load_word<Word>(base, address);
  return finish(frame, pc, {extend<T>(word.value), extend<T>(word.undefined)});
}

template <class Word, bool kIndexed, bool kImmediate>
QUERN_HANDLER(store) {
  const auto [base, address, undefined] = address_of<kIndexed>(frame, pc);
  const Register value = kImmediate ? Register{extend<i32>(pc->d), 0} : read(frame, pc->d);
  if ((undefined | value.undefined) == 0 && in_one_cell(base, address)) [[likely]] {
    const Word shadow = peek<Word>(address + kShadowDistance);
    if (shadow == Word(~Word{0})) [[likely]] {
      poke<Word>(address, value.value);
      return pc + 1;
    }
    if (!has_zero_byte(shadow)) {
      poke<Word>(address + kShadowDistance, ~Word{0});
      poke<Word>(address, value.value);
      return pc + 1;
    }
  }
  frame->pc = pc;
  if (undefined) report_uninitialized(UninitializedUse::Address);
  store_word<Word>(base, address, value);
  return pc + 1;
}

// The address alone. If it is sure to be accessed, `detail` is the Access.
template <bool kAccessed>
QUERN_HANDLER(element) {
  const auto [base, address, undefined] = address_of<true>(frame, pc);
  if (kAccessed && undefined == 0 && !in_one_cell(base, address)) {
    frame->pc = pc;
    check_same_object(base, address, pc->indexing.scale, static_cast<Access>(pc->detail));
  }
  return finish(frame, pc, {address, undefined | -undefined});
}

// d bytes at a, from b.
QUERN_HANDLER(copy) {
  const Register to = read(frame, pc->a), from = read(frame, pc->b), size = read(frame, pc->d);
  frame->pc = pc;
  require_initialized(frame, pc, to.undefined | from.undefined, UninitializedUse::Address);
  require_initialized(frame, pc, size.undefined, UninitializedUse::Size);
  copy_memory(to.value, from.value, size.value);
  return pc + 1;
}

QUERN_HANDLER(fill) {
  const Register to = read(frame, pc->a), size = read(frame, pc->d);
  frame->pc = pc;
  require_initialized(frame, pc, to.undefined, UninitializedUse::Address);
  require_initialized(frame, pc, size.undefined, UninitializedUse::Size);
  fill_memory(to.value, read(frame, pc->b), size.value);
  return pc + 1;
}

// Integers.

// With no type, the width is the operation's own.
template <bool kImmediate, Op kOp, class T, bool kChecked>
QUERN_HANDLER(arithmetic) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  Register result{kOp == Op::Add ? a.value + b.value : kOp == Op::Sub ? a.value - b.value : a.value * b.value, 0};
  if constexpr (std::is_void_v<T>) {
    result.value = wrap(result.value, pc->spare);
  } else {
    result.value = extend<T>(result.value);
  }
  if (a.undefined | b.undefined) [[unlikely]] {
    result.undefined = undefined_bits(kOp, a.value, a.undefined, b.value, b.undefined);
  } else if constexpr (kChecked) {
    const T left = static_cast<T>(a.value), right = static_cast<T>(b.value);
    T exact;
    if (kOp == Op::Add   ? __builtin_add_overflow(left, right, &exact)
        : kOp == Op::Sub ? __builtin_sub_overflow(left, right, &exact)
                         : __builtin_mul_overflow(left, right, &exact)) [[unlikely]] {
      frame->pc = pc;
      report_overflow(kOp, sizeof(T) * 8, left, right);
    }
    result.value = extend<T>(exact);
  }
  return finish(frame, pc, result);
}

template <bool kImmediate, Op kOp>
QUERN_HANDLER(bitwise) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  const u64 value = kOp == Op::And ? a.value & b.value : kOp == Op::Or ? a.value | b.value : a.value ^ b.value;
  if (kImmediate && kOp == Op::And) return finish(frame, pc, {value, a.undefined & b.value});
  return finish(frame, pc, {value, undefined_bits(kOp, a.value, a.undefined, b.value, b.undefined)});
}

template <Op kOp>
QUERN_INLINE u64 shifted(u64 value, u32 count, u32 spare) {
  if (kOp == Op::AShr) return static_cast<i64>(value) >> count;
  return static_cast<i64>(kOp == Op::Shl ? value << spare << count : value << spare >> count & ~u64{0} << spare) >>
         spare;
}

// An immediate count is known to be in range.
template <bool kImmediate, Op kOp, bool kIsChecked = false>
QUERN_HANDLER(shift) {
  const Register a = read(frame, pc->a), count = second_operand<kImmediate>(frame, pc);
  if (count.undefined) [[unlikely]] {
    return finish(frame, pc, kUninitialized);
  }
  if (!kImmediate && count.value >= 64u - pc->spare) [[unlikely]] {
    frame->pc = pc;
    report_shift(64 - pc->spare, static_cast<i64>(count.value));
  }
  Register result{shifted<kOp>(a.value, count.value & 63, pc->spare), 0};
  if (a.undefined) [[unlikely]] {
    result.undefined = shifted<kOp>(a.undefined, count.value & 63, pc->spare);
  } else if (kIsChecked && shift_loses_bits(static_cast<i64>(a.value), count.value, 64 - pc->spare)) [[unlikely]] {
    frame->pc = pc;
    report_overflow(Op::Shl, 64 - pc->spare, static_cast<i64>(a.value), count.value);
  }
  return finish(frame, pc, result);
}

template <bool kImmediate, Op kOp>
QUERN_HANDLER(divide) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  const u64 undefined = a.undefined | b.undefined ? ~u64{0} : 0;
  if (b.value == 0) [[unlikely]] {
    frame->pc = pc;
    report_division_by_zero();
  }
  if (kOp == Op::UDiv || kOp == Op::URem) {
    const u64 mask = ~u64{0} >> pc->spare, left = a.value & mask, right = b.value & mask;
    return finish(frame, pc, {wrap(kOp == Op::UDiv ? left / right : left % right, pc->spare), undefined});
  }
  const auto left = static_cast<i64>(a.value), right = static_cast<i64>(b.value);
  if (right == -1 && left == std::numeric_limits<i64>::min() >> pc->spare) [[unlikely]] {
    frame->pc = pc;
    report_overflow(kOp, 64 - pc->spare, left, right);
  }
  return finish(frame, pc, {static_cast<u64>(kOp == Op::SDiv ? left / right : left % right), undefined});
}

QUERN_HANDLER(truncate) {
  const Register a = read(frame, pc->a);
  return finish(frame, pc, {wrap(a.value, pc->spare), wrap(a.undefined, pc->spare)});
}

template <Cond kCond>
QUERN_INLINE bool test(Register a, Register b) {
  // With an even condition the call folds to one comparison.
  constexpr bool kIsInverse = static_cast<u8>(kCond) % 2 != 0;
  constexpr Cond kEven = kIsInverse ? inverse(kCond) : kCond;
  return ir::compare_words(kEven, static_cast<i64>(a.value), static_cast<i64>(b.value)) != kIsInverse;
}

[[gnu::noinline]] bool is_undecided(Cond cond, Register a, Register b) {
  return interpreter::is_undecided(cond, a.value, a.undefined, b.value, b.undefined);
}

template <bool kImmediate, Cond kCond>
QUERN_HANDLER(compare) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  return finish(frame, pc, {test<kCond>(a, b), (a.undefined | b.undefined) && is_undecided(kCond, a, b)});
}

// Floating values.

template <class T>
QUERN_INLINE T from_bits(u64 bits) {
  if constexpr (std::is_same_v<T, float>) return std::bit_cast<float>(static_cast<u32>(bits));
  if constexpr (std::is_same_v<T, double>) return std::bit_cast<double>(bits);
  return static_cast<T>(bits);
}

QUERN_INLINE u64 to_bits(float value) { return extend<i32>(std::bit_cast<u32>(value)); }
QUERN_INLINE u64 to_bits(double value) { return std::bit_cast<u64>(value); }
QUERN_INLINE u64 to_bits(i32 value) { return extend<i32>(value); }
QUERN_INLINE u64 to_bits(i64 value) { return value; }

template <bool kImmediate, Op kOp, class T>
QUERN_HANDLER(real_arithmetic) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  const T x = from_bits<T>(a.value), y = from_bits<T>(b.value);
  const T result = kOp == Op::FAdd ? x + y : kOp == Op::FSub ? x - y : kOp == Op::FMul ? x * y : x / y;
  return finish(frame, pc, {to_bits(result), a.undefined | b.undefined ? ~u64{0} : 0});
}

// `detail` has a bit for each RealOrder that satisfies the condition.
template <bool kImmediate, class T>
QUERN_HANDLER(real_compare) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  const u32 order = static_cast<u32>(order_of(from_bits<T>(a.value), from_bits<T>(b.value)));
  return finish(frame, pc, {u64{pc->detail} >> order & 1, (a.undefined | b.undefined) != 0});
}

template <class From, class To>
QUERN_HANDLER(convert) {
  const Register a = read(frame, pc->a);
  return finish(frame, pc, {to_bits(static_cast<To>(from_bits<From>(a.value))), a.undefined ? ~u64{0} : 0});
}

// Control.

QUERN_HANDLER(jump) { return pc->advanced(static_cast<Distance>(pc->d)); }

template <bool kImmediate, Cond kCond>
QUERN_HANDLER(branch) {
  const Register a = read(frame, pc->a), b = second_operand<kImmediate>(frame, pc);
  if (a.undefined | b.undefined) [[unlikely]] {
    require_initialized(frame, pc, is_undecided(kCond, a, b), UninitializedUse::Branch);
  }
  if (!test<kCond>(a, b)) return pc + 1;
  // The load keeps this a branch, which the processor can predict, rather than a conditional move.
  return pc->advanced(static_cast<Distance>(*static_cast<const volatile Reg*>(&pc->d)));
}

QUERN_HANDLER(jump_by_table) {
  const Register a = read(frame, pc->a);
  require_initialized(frame, pc, a.undefined, UninitializedUse::Branch);
  const JumpTable& table = *pc->table;
  return table.targets[std::min<u64>(a.value - table.first, table.targets.size() - 1)];
}

QUERN_HANDLER(jump_by_search) {
  const Register a = read(frame, pc->a);
  require_initialized(frame, pc, a.undefined, UninitializedUse::Branch);
  return search(*pc->table, static_cast<i64>(a.value));
}

// Calls. The result goes to d, and the callee's frame starts b bytes after the caller's.

QUERN_HANDLER(translate_routine) {
  static_cast<void>(pc);
  return translate(*frame->routine);
}

// Gives d, which starts out uninitialized, the address of `imm` bytes that are aligned to 1 << `detail`.
QUERN_HANDLER(allocate_slot) {
  if (read(frame, pc->d).undefined == 0) return pc + 1;
  frame->pc = pc;
  return finish(frame, pc, {activation.locals.allocate(*frame, pc->imm, u64{1} << pc->detail, Object::Kind::Slot), 0});
}

QUERN_INLINE Frame* pass_arguments(Activation& activation, Frame* frame, const Code* pc) {
  auto* const next = reinterpret_cast<Frame*>(reinterpret_cast<char*>(frame) + pc->b);
  frame->pc = pc;
  if (next > activation.limit) [[unlikely]] {
    report_stack_overflow();
  }
  Register* to = next->registers();
  for (const CallSite::Argument& argument : pc->site->arguments) {
    write(*to++,
          read(*reinterpret_cast<Register*>((reinterpret_cast<u64>(frame) & argument.frame_mask) + argument.offset)));
  }
  return next;
}

QUERN_INLINE const Code* enter(Activation& activation, Frame*& frame, Frame* next, Routine* routine) {
  *next = {frame, nullptr, routine, nullptr};
  std::atomic_signal_fence(std::memory_order_release);
  activation.top = frame = next;
  return __atomic_load_n(&routine->entry, __ATOMIC_ACQUIRE);
}

QUERN_HANDLER(call_directly) {
  return enter(activation, frame, pass_arguments(activation, frame, pc), pc->site->routine);
}

// The target is the site's own, or else in a.
QUERN_HANDLER(call_any) {
  Frame* const next = pass_arguments(activation, frame, pc);
  const Register target = pc->a ? read(frame, pc->a) : Register{pc->site->fixed_target, 0};
  require_initialized(frame, pc, target.undefined, UninitializedUse::Call);
  Routine* const latest = __atomic_load_n(&pc->site->routine, __ATOMIC_ACQUIRE);
  if (latest && __atomic_load_n(&latest->address, __ATOMIC_RELAXED) == target.value) {
    return enter(activation, frame, next, latest);
  }
  pc = call_target(activation, *next, target.value);
  frame = activation.top;
  return pc;
}

// A tail call: if the callee is a routine, its frame then takes the place of the caller's.
QUERN_HANDLER(call_in_place) {
  Frame* const caller = frame;
  const Code* const entry = call_any(activation, frame, pc);
  if (frame->caller != caller || frame->objects) return entry;
  activation.locals.release_all(*caller);
  Routine* const routine = frame->routine;
  std::copy_n(frame->registers(), pc->site->arguments.size(), caller->registers());
  caller->routine = routine;
  activation.top = frame = caller;
  return entry;
}

// Returns the caller's call.
QUERN_INLINE const Code* leave(Activation& activation, Frame*& frame, const Code* pc) {
  if (frame->objects) {
    frame->pc = pc;
    activation.locals.release_all(*frame);
  }
  activation.top = frame = frame->caller;
  return frame->pc;
}

QUERN_HANDLER(return_one) {
  const Register result = read(frame, pc->a);
  const Code* const call = leave(activation, frame, pc);
  return finish(frame, call, result);
}

// With `detail`, the result is uninitialized instead.
QUERN_HANDLER(return_constant) {
  const Code* const call = leave(activation, frame, pc);
  return finish(frame, call, {static_cast<u64>(pc->imm), -u64{pc->detail}});
}

// b registers from a on.
QUERN_HANDLER(return_several) {
  const Register* const results = &(*frame)[pc->a];
  const Code* const call = leave(activation, frame, pc);
  std::copy_n(results, std::min(pc->b, call->site->result_registers), &(*frame)[call->d]);
  return call + 1;
}

QUERN_HANDLER(thread_address) {
  const Extent* const variables = current_thread.variables;
  const u64 known = variables ? variables[pc->imm].start : 0;
  return finish(frame, pc, {known ? known : find_thread_local(pc->imm), 0});
}

QUERN_HANDLER(rare) {
  frame->pc = pc;
  pc = execute_rare(activation, *frame, pc);
  frame = activation.top;
  return pc;
}

// The steps of multiword arithmetic, on 128 bits. Whatever needs a check goes the rare way.
template <Op kOp>
QUERN_HANDLER(wide) {
  u64 undefined = 0;
  const auto read_wide = [&](Reg reg) {
    const Register low = read(frame, reg), high = kOp == Op::ZExt ? Register{} : read(frame, reg + kRegisterSize);
    undefined |= low.undefined | high.undefined;
    return u128{high.value} << 64 | low.value;
  };
  const u128 a = read_wide(pc->a), b = kOp == Op::ZExt ? 0 : read_wide(pc->b);
  if (undefined || (kOp == Op::LShr && b >= 128)) [[unlikely]] {
    return rare(activation, frame, pc);
  }
  const u128 result = kOp == Op::Add    ? a + b
                      : kOp == Op::Sub  ? a - b
                      : kOp == Op::Mul  ? a * b
                      : kOp == Op::And  ? a & b
                      : kOp == Op::LShr ? a >> b
                                        : a;
  write((*frame)[pc->d + kRegisterSize], {high_half(result), 0});
  return finish(frame, pc, {static_cast<u64>(result), 0});
}

// Returns the operation that it stopped at, which is one of the two that have no handler.
[[gnu::noinline]] const Code* run_handlers(Activation& activation, const Code* pc) {
  static const void* const kHandlers[] = {
#define QUERN_OPCODE(name, ...) &&handle_##name,
#include "run/interpreter/opcodes.def"
      &&stop, &&stop};
  Frame* frame = activation.top;
  goto* kHandlers[static_cast<u16>(pc->op)];
#define QUERN_OPCODE(name, ...)                            \
  handle_##name : pc = __VA_ARGS__(activation, frame, pc); \
  goto* kHandlers[static_cast<u16>(pc->op)];
#include "run/interpreter/opcodes.def"
stop:
  return pc;
}

// It lies in the registers from a on.
struct JumpPoint : host::JumpPoint {
  Frame* frame;
  const Code* pc;
};
static_assert(sizeof(JumpPoint) == kJumpPointRegisters * kRegisterSize);

const Code* land(Activation& activation, const JumpPoint& point, u64 value) {
  current_thread.current = &activation;
  const Frame* live = activation.top;
  while (live && live != point.frame) live = live->caller;
  if (!live) report("use after return: longjmp to a function that has returned");
  activation.pop_frames_above(point.frame);
  return finish(point.frame, point.pc, {extend<i32>(value), 0});
}

}  // namespace

// The program's setjmp is the native one, called from here, so that native code can jump to it too. This frame lasts as
// long as the activation does.
void execute(Activation& activation, const Code* pc) {
  for (const Code* volatile next = pc;;) {
    const Code* const stopped = run_handlers(activation, next);
    if (stopped->op == Opcode::Exit) return;
    Frame* const frame = activation.top;
    const Register* const arguments = pass_arguments(activation, frame, stopped)->registers();
    expose(arguments[0].value);
    auto* const point = new (&(*frame)[stopped->a]) JumpPoint{{}, frame, stopped};
    const host::JumpResult result =
        host::quern_call_returning_twice(arguments[0].value, arguments[1].value, stopped->site->fixed_target, point);
    next = land(activation, *static_cast<JumpPoint*>(result.point), result.value);
  }
}

}  // namespace quern::run::interpreter
