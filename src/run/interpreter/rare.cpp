#include "run/interpreter/rare.h"

#include <atomic>
#include <csignal>

#include "ir/evaluate.h"
#include "run/interpreter/host.h"
#include "run/interpreter/native.h"
#include "run/interpreter/report.h"
#include "run/interpreter/session.h"
#include "run/interpreter/undefined.h"

namespace quern::run::interpreter {
namespace {

using namespace ir;
using ir::Type;

// A value of any type. A word is sign-extended all the way.
struct Wide {
  u128 bits;
  u128 undefined;
};

Wide read(Frame& frame, Reg reg, Type type) {
  const Register* const from = &frame[reg];
  if (register_count(type) == 1) {
    return {static_cast<u128>(i128{static_cast<i64>(from->value)}),
            static_cast<u128>(i128{static_cast<i64>(from->undefined)})};
  }
  return {join_halves(from[1].value, from[0].value), join_halves(from[1].undefined, from[0].undefined)};
}

void write(Frame& frame, Reg reg, Type type, Wide value) {
  const u32 width = type == Type::F80 ? 80 : bits_of(type);
  const u128 bits = quern::sign_extend(value.bits, width), undefined = quern::sign_extend(value.undefined, width);
  frame[reg] = {static_cast<u64>(bits), static_cast<u64>(undefined)};
  if (register_count(type) == 2) frame[reg + kRegisterSize] = {high_half(bits), high_half(undefined)};
}

// Floating arithmetic is the processor's wherever it has the format, so that it obeys the program's rounding mode and
// raises its exceptions.

// Calls visit with a value of the host's type for `type`.
template <class Visit>
Bits with_host_type(Type type, Visit visit) {
  if (type == Type::F32) return visit(float{});
  if (type == Type::F64) return visit(double{});
  return type == host::kLongDouble ? visit(static_cast<long double>(0)) : Bits();
}

template <class T>
u128 bits_of_real(T value) {
  u128 bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return sizeof value == 16 && host::kLongDouble == Type::F80 ? quern::zero_extend(bits, 80) : bits;
}

template <class T>
T real_from_bits(u128 bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

template <class T>
u128 real_to_integer(T value, Type type, bool is_signed) {
  if (type == Type::I128) return is_signed ? static_cast<u128>(static_cast<i128>(value)) : static_cast<u128>(value);
  if (type == Type::I64 && !is_signed) return static_cast<u64>(value);
  return type == Type::I64 || !is_signed ? static_cast<i64>(value) : static_cast<i32>(value);
}

// The arithmetic that the host's types and Real have in common.
template <class T>
std::optional<T> combine(Op op, const T& a, const T& b) {
  switch (op) {
  case Op::FAdd: return a + b;
  case Op::FSub: return a - b;
  case Op::FMul: return a * b;
  case Op::FDiv: return a / b;
  default: return {};
  }
}

Bits compute_on_host(const Inst& inst, Type result, Type type, u128 a_bits, u128 b_bits) {
  if (inst.op == Op::SIToF || inst.op == Op::UIToF) {
    return with_host_type(result, [&]<class T>(T) -> Bits {
      const i128 number = quern::sign_extend(a_bits, bits_of(type));
      return bits_of_real(inst.op == Op::SIToF ? static_cast<T>(number) : static_cast<T>(a_bits));
    });
  }
  return with_host_type(type, [&]<class T>(T) -> Bits {
    const T a = real_from_bits<T>(a_bits), b = real_from_bits<T>(b_bits);
    if (inst.op == Op::FCmp) return holds(inst.cond(), order_of(a, b));
    if (inst.op == Op::FToSI || inst.op == Op::FToUI) return real_to_integer(a, result, inst.op == Op::FToSI);
    if (inst.op == Op::FConvert) {
      return with_host_type(result, [&]<class To>(To) -> Bits { return bits_of_real(static_cast<To>(a)); });
    }
    const std::optional<T> value = combine(inst.op, a, b);
    return value ? bits_of_real(*value) : Bits();
  });
}

Bits compute_real(const Inst& inst, Type result, Type type, u128 a_bits, u128 b_bits) {
  if (const Bits bits = compute_on_host(inst, result, type, a_bits, b_bits)) return bits;
  if (inst.op == Op::SIToF || inst.op == Op::UIToF) {
    const IntegerFormat from{bits_of(type), inst.op == Op::SIToF};
    return Real::from_integer(format_of(result), from.wrap(a_bits), from.is_signed).bits();
  }
  const Real a = Real::from_bits(format_of(type), a_bits), b = Real::from_bits(format_of(type), b_bits);
  switch (inst.op) {
  case Op::FNeg: return (-a).bits();
  case Op::FAbs: return a.abs().bits();
  case Op::FSqrt: return a.sqrt().bits();
  case Op::FCmp: return holds(inst.cond(), a.compare(b));
  case Op::FConvert: return a.convert(format_of(result)).bits();
  case Op::FToSI:
  case Op::FToUI: return a.to_integer({bits_of(result), inst.op == Op::FToSI}).value;
  default: return combine(inst.op, a, b)->bits();
  }
}

class Computation {
 public:
  Computation(Frame& frame, const RareOperation& operation) : inst_(operation.inst), types_(operation.types) {
    for (u32 index = 0; index < types_.size() && types_[index] != Type::Void; ++index) {
      operands_[index] = read(frame, operation.operands[index], types_[index]);
    }
  }

  const Wide& operator[](u32 index) const { return operands_[index]; }

  Wide result() const {
    const auto& [a, b, c] = operands_;
    const bool is_defined = (a.undefined | b.undefined) == 0;
    if (is_defined) check_integer_rules();
    const Bits bits = apply(a.bits, b.bits);
    if (!bits) report_division();
    return {*bits, is_defined ? 0 : undefined()};
  }

 private:
  Bits apply(u128 a, u128 b) const {
    return evaluate_bits(inst_, {types_[0], types_[1]}, {a, b, operands_[2].bits}, compute_real);
  }

  void check_integer_rules() const {
    if (!is_integer(inst_.type)) return;
    const u128 a = operands_[0].bits, b = operands_[1].bits;
    const IntegerFormat format{bits_of(inst_.type), true};
    if (inst_.op >= Op::Shl && inst_.op <= Op::AShr && b >= format.width)
      report_shift(format.width, static_cast<i64>(b));
    if (!inst_.has(kNoSignedWrap)) return;
    if (inst_.op == Op::Shl && shift_loses_bits(static_cast<i128>(a), b, format.width))
      report_overflow(Op::Shl, format.width, a, b);
    if (inst_.op == Op::Neg && format.negate(a).overflow) report_overflow(Op::Sub, format.width, 0, a);
    if ((inst_.op == Op::Add && format.add(a, b).overflow) || (inst_.op == Op::Sub && format.subtract(a, b).overflow) ||
        (inst_.op == Op::Mul && format.multiply(a, b).overflow)) {
      report_overflow(inst_.op, format.width, a, b);
    }
  }

  [[noreturn]] void report_division() const {
    const u32 width = bits_of(lane_type(inst_.type));
    for (u32 lane = 0; lane < lane_count(inst_.type); ++lane) {
      if (lane_of(operands_[1].bits, inst_.type, lane) == 0) report_division_by_zero();
    }
    report_overflow(inst_.op, width, IntegerFormat{width, true}.min(), -1);
  }

  u128 undefined() const {
    const auto& [a, b, c] = operands_;
    switch (inst_.op) {
    // These only move bits about.
    case Op::Trunc:
    case Op::ZExt:
    case Op::SExt:
    case Op::Bitcast:
    case Op::ByteSwap:
    case Op::Splat:
    case Op::ExtractLane:
    case Op::InsertLane:
    case Op::Shuffle: return *apply(a.undefined, b.undefined);
    case Op::Not: return a.undefined;
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::RotL:
    case Op::RotR: return b.undefined ? undefined_lanes() : *apply(a.undefined, b.bits);
    case Op::And:
    case Op::Or:
    case Op::Xor: return undefined_bits(inst_.op, a.bits, a.undefined, b.bits, b.undefined);
    case Op::Ctz:
      // A known bit below all unknown ones settles it.
      return a.bits & ((a.undefined & -a.undefined) - 1) ? 0 : ~u128{0};
    case Op::ICmp:
      if (is_vector(inst_.type)) return undefined_lanes();
      return is_undecided(inst_.cond(), a.bits, a.undefined, b.bits, b.undefined);
    default: return undefined_lanes();
    }
  }

  u128 undefined_lanes() const {
    if (!is_vector(inst_.type)) return ~u128{0};
    const u32 width = bits_of(lane_type(inst_.type));
    u128 undefined = 0;
    for (u32 lane = 0; lane < lane_count(inst_.type); ++lane) {
      if (lane_of(operands_[0].undefined | operands_[1].undefined, inst_.type, lane)) {
        undefined |= low_mask(width) << lane * width;
      }
    }
    return undefined;
  }

  const Inst& inst_;
  const std::array<Type, 3>& types_;
  std::array<Wide, 3> operands_{};
};

// Atomics are all sequentially consistent, and their memory counts as initialized.

template <class Word>
u128 compare_exchange(u64 address, u128 expected, u128 desired) {
  return __sync_val_compare_and_swap(reinterpret_cast<Word*>(address), static_cast<Word>(expected),
                                     static_cast<Word>(desired));
}

template <>
u128 compare_exchange<u128>(u64 address, u128 expected, u128 desired) {
  const Session::Lock lock;
  const u128 found = peek<u128>(address);
  if (found == expected && found != desired) poke(address, desired);
  return found;
}

u128 load_atomically(u64 address, u32 size) {
  const auto load = [address]<class Word>(Word) -> u128 {
    return __atomic_load_n(reinterpret_cast<const Word*>(address), __ATOMIC_SEQ_CST);
  };
  if (size == 16) return compare_exchange<u128>(address, 0, 0);
  return size == 1 ? load(u8{}) : size == 2 ? load(u16{}) : size == 4 ? load(u32{}) : load(u64{});
}

u128 updated(AtomicOp op, u128 old, u128 operand) {
  switch (op) {
  case AtomicOp::Exchange: return operand;
  case AtomicOp::Add: return old + operand;
  case AtomicOp::Sub: return old - operand;
  case AtomicOp::And: return old & operand;
  case AtomicOp::Or: return old | operand;
  case AtomicOp::Xor: return old ^ operand;
  case AtomicOp::Nand: break;
  }
  return ~(old & operand);
}

u128 run_atomic(const RareOperation& operation, const Computation& operands) {
  constexpr std::array kExchanges{compare_exchange<u8>, compare_exchange<u16>, compare_exchange<u32>,
                                  compare_exchange<u64>, compare_exchange<u128>};
  const Inst& inst = operation.inst;
  const u32 size = size_of(inst.op == Op::AtomicLoad ? inst.type : operation.types[1]);
  const auto address = static_cast<u64>(operands[0].bits);
  if (operands[0].undefined) report_uninitialized(UninitializedUse::Address);
  if (inst.op == Op::AtomicLoad) {
    check_range(address, size, Access::Read);
    return load_atomically(address, size);
  }
  mark_initialized(address, size);
  const auto exchange = kExchanges[std::countr_zero(size)];
  if (inst.op == Op::AtomicCas) return exchange(address, operands[1].bits, operands[2].bits);
  const AtomicOp op = inst.op == Op::AtomicStore ? AtomicOp::Exchange : static_cast<AtomicOp>(inst.imm);
  for (u128 old = load_atomically(address, size);;) {
    const u128 found = exchange(address, old, updated(op, old, operands[1].bits));
    if (found == std::exchange(old, found)) return found;
  }
}

void start_va_list(Frame& frame, u64 list) {
  const Signature& signature = frame.routine->signature();
  const Register* areas = frame.registers();
  for (const AbiValue& operand : signature.operands) areas += register_count(operand.type);
  mark_initialized(list, va_list_size(host::kArch));
  host::start_va_list(reinterpret_cast<u8*>(list), signature.used, areas[0].value, areas[1].value);
}

u64 frame_or_return_address(const Frame* frame, const Inst& inst) {
  for (i32 level = 0; level < inst.imm && frame->routine; ++level) frame = frame->caller;
  if (!frame->routine) return 0;
  return inst.op == Op::FrameAddress ? reinterpret_cast<u64>(frame) : reinterpret_cast<u64>(frame->caller->pc + 1);
}

// As the processor's own traps do, it ignores a mask that blocks the signal.
[[noreturn]] void trap() {
  constexpr int kSignal = host::kArch == Arch::AArch64 ? SIGTRAP : SIGILL;
  std::raise(kSignal);
  std::signal(kSignal, SIG_DFL);
  __builtin_trap();
}

}  // namespace

const Code* execute_rare(Activation& activation, Frame& frame, const Code* pc) {
  const RareOperation& operation = *pc->rare;
  const Inst& inst = operation.inst;
  const Computation operands(frame, operation);
  const auto first = static_cast<u64>(operands[0].bits);
  Wide result{};
  switch (inst.op) {
  case Op::AtomicLoad:
  case Op::AtomicStore:
  case Op::AtomicRmw:
  case Op::AtomicCas: result.bits = run_atomic(operation, operands); break;
  case Op::Fence: std::atomic_thread_fence(std::memory_order_seq_cst); break;
  case Op::Alloca:
    if (operands[0].undefined) report_uninitialized(UninitializedUse::Size);
    result.bits = activation.locals.allocate(frame, first, inst.alignment(), Object::Kind::Dynamic);
    break;
  case Op::StackSave: result.bits = reinterpret_cast<u64>(frame.objects); break;
  case Op::StackRestore: activation.locals.release_dynamic(frame, reinterpret_cast<const Object*>(first)); break;
  case Op::FrameAddress:
  case Op::ReturnAddress: result.bits = frame_or_return_address(&frame, inst); break;
  case Op::VaStart: start_va_list(frame, first); break;
  case Op::LandingPad: std::ranges::copy(activation.landed, &frame[pc->d]); return pc + 1;
  case Op::Resume: return unwind(activation, reinterpret_cast<_Unwind_Exception*>(first));
  case Op::DebugTrap: std::raise(SIGTRAP); break;
  case Op::Trap: trap();
  case Op::Unreachable: report("the program reached a place that it declares unreachable");
  case Op::IndirectJump: report("computed goto to an address that is not a label of this function");
  case Op::VarargCount: report("'__builtin_va_arg_pack' is used in a function that was not inlined");
  case Op::Asm: report_assembly(frame.routine->function->asms[inst.imm]->text);
  default: result = operands.result(); break;
  }
  if (inst.type != Type::Void) write(frame, pc->d, inst.type, result);
  return pc + 1;
}

const Code* search(const JumpTable& table, i64 value) {
  const auto found = std::ranges::lower_bound(table.ranges, value, {}, &JumpTable::Range::high);
  return found != table.ranges.end() && found->low <= value ? table.targets[found - table.ranges.begin()]
                                                            : table.targets.back();
}

}  // namespace quern::run::interpreter
