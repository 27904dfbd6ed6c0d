// The state and vocabulary that the parts of legalization share. An expansion may emit instructions that are not legal
// themselves: they are added at the end of the function's array, where the scan reaches them later.
#pragma once

#include "codegen/machine.h"
#include "ir/builder.h"

namespace quern::codegen {

class Legalizer {
 public:
  Legalizer(const Machine& machine, ir::Module& module, ir::Function& function, const Options& options);

  void visit(ir::InstId id);
  void finish();

 private:
  using Value = ir::Value;
  using Type = ir::Type;
  using Op = ir::Op;
  using Cond = ir::Cond;
  using Inst = ir::Inst;

  struct Halves {
    Value low;
    Value high;
  };

  // What an expansion gives: the value that takes the instruction's place, kRemoved, or nothing to keep it.
  using Outcome = std::optional<Value>;
  static constexpr Outcome kRemoved{Value()};

  bool is_supported(const Inst& inst) const { return machine_.supports(function_, inst, options_); }
  Type type_of(Value value) const { return function_.type_of(value); }
  Value integer(Type type, i64 value) { return builder_.integer(type, value); }
  Value binary(Op op, Value a, Value b);
  Value binary(Op op, Value a, i64 b) { return binary(op, a, integer(type_of(a), b)); }
  Value compare(Cond cond, Value a, Value b, Type result = Type::I32) { return builder_.compare(cond, a, b, result); }
  Value compare(Cond cond, Value a, i64 b) { return compare(cond, a, integer(type_of(a), b)); }
  Value overflows(Op op, Value a, Value b) { return builder_.emit(op, Type::I32, a, b); }
  Value call(ir::RuntimeFunction callee, Type result, std::initializer_list<Value> arguments, u8 flags = ir::kNoUnwind);
  // Sixteen bytes that hold nothing between expansions.
  Value scratch(u32 number);
  Value through_memory(Type type, Value value);
  // `inst` on other operands.
  Value redo(const Inst& inst, Type type, Value a, Value b = {});

  // legalize.cpp
  void start_at(ir::InstId id);
  void replace(ir::InstId id, Value value);
  Outcome expand(const Inst& inst);
  Outcome expand_word(const Inst& inst);
  Outcome expand_memory(const Inst& inst);
  Outcome expand_atomic(const Inst& inst);
  Value popcount(Value value);
  bool needs_exchange_loop(const Inst& inst) const;
  void expand_exchange_loops();
  Value exchange_loop(const Inst& inst);

  // legalize_float.cpp
  Outcome expand_float(const Inst& inst);
  Outcome convert_float(Type to, Value value);
  Outcome integer_to_float(Type to, Value value, bool is_signed);
  Outcome float_to_integer(Type to, Value value, bool is_signed);
  Value compare_quads(const Inst& inst);
  Value power_of_two(Type type, u32 exponent);

  // legalize_vector.cpp
  Outcome expand_vector(const Inst& inst);
  Outcome compare_vectors(const Inst& inst);
  Value splat_constant(Type type, u64 lane);
  Value shuffle_in_memory(const Inst& inst);
  Value lane_by_lane(const Inst& inst);

  // legalize_wide.cpp
  Outcome expand_wide(const Inst& inst);
  Halves halves_of(Value value);
  void set_halves(ir::InstId id, Halves halves);
  Value join(Halves halves);
  Value resolve(Value value) const;
  Halves wide_result(const Inst& inst);
  Halves wide_shift(Op op, Halves value, Value count);
  Halves wide_phi(const Inst& inst);
  Halves wide_compare_exchange(const Inst& inst);
  Value wide_compare(const Inst& inst);
  Value wide_overflow(const Inst& inst);

  const Machine& machine_;
  ir::Module& module_;
  ir::Function& function_;
  ir::Builder builder_;
  const Options& options_;
  ir::InstId current_;
  std::array<ir::SlotId, 3> scratch_;
  // By instruction. Until an I128 is expanded, its halves are unlinked Copy instructions.
  FlatVector<Halves> halves_;
};

}  // namespace quern::codegen
