// Instructions: fixed-size records in one array per function, linked into their blocks. ops.def describes each one.
#pragma once

#include "ir/value.h"

namespace quern::ir {

enum class Op : u8 {
#define QUERN_OP(name, text, operands, traits) name,
#include "ir/ops.def"
};

enum OpTrait : u16 {
  kPure = 1 << 0,  // depends on its operands alone, and may be moved, merged or dropped
  kCommutative = 1 << 1,
  kMayTrap = 1 << 2,  // must not run where it would not have run
  kReads = 1 << 3,
  kWrites = 1 << 4,
  kEffect = 1 << 5,  // stays in its place and is never dropped
  kBarrier = kReads | kWrites | kEffect,
  kTerminator = 1 << 6,
  kHasList = 1 << 7,
  kHasImm = 1 << 8,  // `imm` is a plain number, not an index into a table
  kHasCond = 1 << 9,
  kHasAlignment = 1 << 10,
  kHasOrder = 1 << 11,
};

struct OpInfo {
  u8 operand_count;
  u16 traits;
};

inline constexpr OpInfo kOpInfo[] = {
#define QUERN_OP(name, text, operands, traits) {operands, traits},
#include "ir/ops.def"
};

constexpr u32 operand_count(Op op) { return kOpInfo[static_cast<u8>(op)].operand_count; }
// Whether `op` has any of `traits`.
constexpr bool has_trait(Op op, u16 traits) { return (kOpInfo[static_cast<u8>(op)].traits & traits) != 0; }
constexpr bool is_terminator(Op op) { return op >= Op::Jump; }
constexpr bool is_call(Op op) { return op == Op::Call || op == Op::Invoke; }
std::string_view op_name(Op op);

// Each condition is next to its inverse. Those with "Un" in the name, and FNe, are also true when either side is NaN.
enum class Cond : u8 {
  // clang-format off
  Eq, Ne, SLt, SGe, SGt, SLe, ULt, UGe, UGt, ULe,
  FEq, FNe, FLt, FUnGe, FGt, FUnLe, FLe, FUnGt, FGe, FUnLt, FOrdered, FUnordered,
  // clang-format on
};

// !(a cond b)
constexpr Cond inverse(Cond cond) { return static_cast<Cond>(static_cast<u8>(cond) ^ 1); }

// (a cond b) == (b swapped(cond) a)
constexpr Cond swapped(Cond cond) {
  using enum Cond;
  constexpr Cond kSwapped[] = {Eq,  Ne,  SGt,   SLe, SLt,   SGe, UGt,   ULe, ULt,   UGe,      FEq,
                               FNe, FGt, FUnLe, FLt, FUnGe, FGe, FUnLt, FLe, FUnGt, FOrdered, FUnordered};
  return kSwapped[static_cast<u8>(cond)];
}

constexpr bool is_float(Cond cond) { return cond >= Cond::FEq; }
constexpr bool is_signed(Cond cond) { return cond >= Cond::SLt && cond <= Cond::SLe; }

// The values of __ATOMIC_RELAXED and the rest.
enum class MemoryOrder : u8 { Relaxed, Consume, Acquire, Release, AcquireRelease, Sequential };

enum class AtomicOp : u8 { Exchange, Add, Sub, And, Or, Xor, Nand };

// Bits of Inst::flags. Each group of operations has its own.
enum InstFlag : u8 {
  // Add, Sub, Mul, Neg, Shl.
  kNoSignedWrap = 1 << 0,
  // Add: a is a pointer, and the result points into the same object. The operands must not be swapped.
  kInBounds = 1 << 1,
  // SDiv, UDiv, AShr, LShr: nothing is left over.
  kExact = 1 << 2,

  // Param: while the function runs, what is written through this pointer is reached through no other.
  kRestricted = 1 << 0,

  // Load, Store, MemCopy, MemSet.
  kVolatile = 1 << 0,

  // Branch: successor 0 is taken nearly always, or nearly never.
  kLikely = 1 << 0,
  kUnlikely = 1 << 1,

  // Call, Invoke. A direct callee's Global::attributes apply as well, but kReturnsTwice must always be on the call.
  kNoReturn = 1 << 0,
  kNoUnwind = 1 << 1,
  kReturnsTwice = 1 << 2,
  kTailCall = 1 << 3,         // the callee does not touch this frame, and its results are returned at once
  kForwardsVarargs = 1 << 4,  // __builtin_va_arg_pack(): inlining appends the outer call's variable arguments
};

// The low byte is a class of types: accesses of different ones do not overlap, and 0 may overlap anything. The rest, if
// not 0, stands for the offset of a member in its struct: accesses of members at different offsets do not overlap.
using AliasClass = u32;
constexpr u32 type_class(AliasClass alias) { return alias & 0xff; }
constexpr u32 member_class(AliasClass alias) { return alias >> 8; }
constexpr AliasClass in_member(AliasClass type, u32 member) { return type ? type | member << 8 : 0; }

// An index into Function::locations; 0 is "unknown".
using LocationIndex = u32;

struct Inst {
  Op op = Op::Nop;
  Type type = Type::Void;  // of the result
  u8 flags = 0;
  u8 detail = 0;
  // The first operand_count(op) are values. The others are storage for the accessors below.
  Value args[3] = {};
  i32 imm = 0;
  LocationIndex location = 0;
  BlockId block = {};  // none once the instruction is unlinked
  InstId previous = {};
  InstId next = {};

  bool has(u8 flag) const { return (flags & flag) != 0; }
  Cond cond() const { return static_cast<Cond>(detail); }
  MemoryOrder order() const { return static_cast<MemoryOrder>(detail); }
  u32 alignment() const { return u32{1} << detail; }
  SignatureId signature() const { return SignatureId(imm); }

  // Load and Store.
  AliasClass alias_class() const { return args[2].bits(); }
  void set_alias_class(AliasClass alias) { args[2] = Value::from_bits(alias); }

  // Where the list lies in Function::value_pool, or a Switch's cases in Function::case_pool.
  u32 list_start() const { return args[1].bits(); }
  u32 list_size() const { return args[2].bits(); }
  void set_list_range(u32 start, u32 size) {
    args[1] = Value::from_bits(start);
    args[2] = Value::from_bits(size);
  }
};
static_assert(sizeof(Inst) == 36);

}  // namespace quern::ir
