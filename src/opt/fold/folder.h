// Algebraic simplification and value numbering, for a walk in Body::dominator_order.
//
// A rule looks at one instruction, whose operands have been simplified already, and gives a value to use instead, or
// nothing. What it builds with make() is simplified and numbered in turn, so no rule may undo another.
// The canonical forms: a constant is the right operand; x - c is x + -c; x * 2^k is a shift; constant offsets move
// outwards, into loads and stores; Branch and Select test a word directly instead of comparing it with zero.
#pragma once

#include "opt/analysis/ranges.h"
#include "opt/fold/constants.h"

namespace quern::opt {

class Folder {
 public:
  explicit Folder(Body& body);

  void enter(BlockId block);
  // Resolves the operands, and makes this the instruction that new ones go in front of.
  void begin(InstId id);
  // Each simplifies the current instruction, and may change it in place.
  void fold_pure();
  void fold_address();
  void fold_branch();
  void fold_block_operation();
  void fold_call();
  // Replaces the current instruction if an equal one dominates it.
  void number();
  void replace(Value value);

  Value make(Inst inst);
  Value make(Op op, Type type, Value a, Value b = {}, u8 flags = 0) {
    return make({.op = op, .type = type, .flags = flags, .args = {a, b}});
  }
  Value binary(Op op, Value a, Value b, u8 flags = 0) { return make(op, type_of(a), a, b, flags); }
  Value binary(Op op, Value a, i64 b, u8 flags = 0) { return binary(op, a, integer(type_of(a), b), flags); }
  Value resize(Type type, Value value, Op extension = Op::ZExt) {
    return type == type_of(value) ? value : make(type < type_of(value) ? Op::Trunc : extension, type, value);
  }
  // The `type` that lies `offset` bytes into the value as it is in memory. Nothing, if that takes more than shifts.
  Value extract(Value value, u32 offset, Type type);

 private:
  // A condition in canonical form: `value` is tested against zero, and if `inverted` the outcomes change places.
  struct Test {
    Value value;
    bool inverted;
  };

  Type type_of(Value value) const { return body_.type_of(value); }
  Inst definition(Value value) const { return body_.definition(value); }
  std::optional<i64> constant(Value value) const { return body_.word_constant(value); }
  // The constant right operand of an `op`, if the instruction is one.
  std::optional<i64> constant_of(const Inst& inst, Op op) const {
    return inst.op == op ? constant(inst.args[1]) : std::nullopt;
  }
  // The same for a shift, whose count must be in range.
  std::optional<u32> count_of(const Inst& inst, Op op) const;
  Value integer(Type type, i64 value) { return body_.integer(type, value); }
  u64 bits(Value value) const { return possible_bits(body_, value); }
  // Only a guide: it may miss, or count users that have died.
  bool has_one_use(Value value) const { return value.index() >= uses_.size() || uses_[value.index()] <= 1; }
  Value compare(Cond cond, Value a, Value b, Type result) {
    return make({.op = Op::ICmp, .type = result, .detail = static_cast<u8>(cond), .args = {a, b}});
  }
  Value select(Value condition, Value a, Value b) {
    return make({.op = Op::Select, .type = type_of(a), .args = {condition, a, b}});
  }
  InstId emit(const Inst& inst) { return body_.insert(current_, inst); }

  // folder.cpp
  Value simplify(Inst& inst);
  InstId& find_slot(const Inst& inst);
  bool is_available(InstId id) const { return id && body_[id].block && dominators_.dominates(body_[id].block, block_); }
  void remember(InstId& slot, InstId id);
  void count_operands(const Inst& inst, i32 change);

  // arithmetic.cpp
  Value fold_add(const Inst& inst);
  Value fold_sub(const Inst& inst);
  Value fold_mul(const Inst& inst);
  Value fold_division(const Inst& inst);
  Value fold_unary(const Inst& inst);
  Value fold_overflow(const Inst& inst);
  Value split_index(Value index, i64& offset, u32 depth);
  Value fold_real(const Inst& inst);

  // bitwise.cpp
  Value fold_and(const Inst& inst);
  Value fold_or(const Inst& inst);
  Value fold_xor(const Inst& inst);
  Value fold_bitwise(const Inst& inst);
  Value fold_rotation(const Inst& inst);
  Value fold_shift(const Inst& inst);
  Value fold_constant_shift(const Inst& inst, u32 count);
  Value without_bits_outside(Value value, u64 demanded, u32 depth = 0);

  // conversions.cpp
  Value fold_truncation(const Inst& inst);
  Value narrow_load(const Inst& truncation);
  Value fold_wide_truncation(const Inst& inst);
  Value fold_extension(const Inst& inst);
  Value fold_real_conversion(const Inst& inst);
  Value fold_vector(const Inst& inst);
  Value extended_from(Value value, Op extension, Type type);

  // comparisons.cpp
  Value fold_compare(const Inst& inst);
  Value fold_compare_with_constant(const Inst& inst, i64 right);
  Value fold_real_compare(const Inst& inst);
  Value fold_equality(const Inst& inst);
  Value fold_two_compares(const Inst& inst);
  Value fold_select(const Inst& inst);
  Value invert(Value condition, Type type);
  Test simplify_test(Value condition);

  // library.cpp
  Value fold_library_call(Library library, std::span<const Value> arguments);
  Value fold_string_comparison(Library library, std::span<const Value> arguments);
  Value fold_memcmp_equality(const Inst& compare);
  Value fold_object_size(const Inst& inst);

  Body& body_;
  const Dominators& dominators_;
  Conditions conditions_;
  Table<u32> uses_;
  Table<InstId> table_;  // open addressing
  u32 table_load_ = 0;
  BlockId block_;
  InstId current_;
  u32 depth_ = 0;
};

}  // namespace quern::opt
