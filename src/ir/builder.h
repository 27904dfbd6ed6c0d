// Appends instructions to a function, folding integer constants and address arithmetic on the way.
//
// Code may be added when no block is open (after a return, say): it goes into a fresh block that nothing reaches.
// Back ends drop such blocks. Any value may be used wherever its definition dominates, at every optimization level.
#pragma once

#include "ir/module.h"

namespace quern::ir {

// How memory is accessed.
struct Access {
  u32 alignment = 0;  // 0: natural
  AliasClass alias = 0;
  bool is_volatile = false;
};

// A case label: low and high are values of the controlling expression's type, extended by its signedness.
struct CaseRange {
  i64 low;
  i64 high;
  BlockId target;
};

class Builder {
 public:
  explicit Builder(Module& module) : module_(module) {}

  // Starts an empty function with its entry block open, and makes its Param instructions.
  void begin(Function& function, GlobalId global, SignatureId signature);
  // Ends an open block with Unreachable, and gives every IndirectJump its successors.
  void end();
  // Works on a function that already has a body. No block is open.
  void attach(Function& function);

  Module& module() const { return module_; }
  Function& function() const { return *function_; }
  void set_location(LocationIndex location) { location_ = location; }

  // Blocks. They are laid out in the order in which they are first started.

  BlockId add_block() { return function_->add_block(); }
  // Opens a block, at its end. A block that is still open falls through into it.
  void start_block(BlockId block);
  // Closes the open block without ending it, so that start_block can come back to it.
  BlockId suspend_block() { return std::exchange(block_, {}); }
  // The open block, or none.
  BlockId block() const { return block_; }
  // Further instructions go in front of `before`, until the next start_block or attach.
  void insert_before(InstId before);
  // The address of a block, made on first use. It may appear in static data.
  GlobalId label_address(BlockId block);

  // Operands. A SlotId or GlobalId converts to the Value of its address.

  Type type_of(Value value) const { return function_->type_of(value); }
  Value integer(Type type, i64 value) { return function_->integer(type, value); }
  Value constant(Type type, u128 bits) { return function_->constant(type, bits); }
  Value zero(Type type) { return is_word(type) ? Value::small(type, 0) : constant(type, 0); }
  SlotId add_slot(u64 size, u32 alignment) { return function_->add_slot(size, alignment); }
  Value thread_address(GlobalId global, TlsModel model = TlsModel::GlobalDynamic) {
    return emit(Op::ThreadAddress, kPointer, global, {}, {}, 0, static_cast<u8>(model));
  }

  // Any instruction, unfolded. Operations without a method of their own are made with this.
  InstId emit(Op op, Type type, Value a = {}, Value b = {}, Value c = {}, i32 imm = 0, u8 detail = 0, u8 flags = 0) {
    Function& function = *function_;
    if (!block_ || before_) [[unlikely]] {
      return emit_elsewhere({op, type, flags, detail, {a, b, c}, imm, location_});
    }
    Block& block = function[block_];
    const InstId id(function.insts.size());
    const InstId previous = std::exchange(block.last, id);
    new (function.insts.extend(1)) Inst{op, type, flags, detail, {a, b, c}, imm, location_, block_, previous, {}};
    (previous ? function[previous].next : block.first) = id;
    return id;
  }

  // Arithmetic.

  // The result has the type of `a`.
  Value binary(Op op, Value a, Value b, u8 flags = 0) {
    if (b.is_constant()) {
      if (const Value folded = fold_binary(op, a, b)) return folded;
    }
    return emit(op, type_of(a), a, b, {}, 0, 0, flags);
  }
  Value unary(Op op, Value a, u8 flags = 0);
  // An ICmp or FCmp, by the condition.
  Value compare(Cond cond, Value a, Value b, Type result = Type::I32) {
    if (a.is_constant() && b.is_constant()) {
      if (const Value folded = fold_compare(cond, a, b, result)) return folded;
    }
    return emit(is_float(cond) ? Op::FCmp : Op::ICmp, result, a, b, {}, 0, static_cast<u8>(cond));
  }
  Value select(Value condition, Value if_true, Value if_false);
  // One of the conversions; nothing, if `value` has that type already.
  Value convert(Op op, Type to, Value value);
  // Truncates or extends an integer.
  Value resize(Type to, Value value, bool is_signed) {
    const Type from = type_of(value);
    if (from == to) return value;
    return convert(to < from ? Op::Trunc : is_signed ? Op::SExt : Op::ZExt, to, value);
  }
  // `pointer` plus an I64 number of bytes, within one object.
  Value offset(Value pointer, Value bytes) { return binary(Op::Add, pointer, bytes, kInBounds); }
  Value offset(Value pointer, i64 bytes) { return bytes == 0 ? pointer : offset(pointer, integer(Type::I64, bytes)); }
  // The I128 with these I64 halves, and the reverse.
  Value join_halves(Value low, Value high);
  std::array<Value, 2> split_halves(Value wide);
  // At the head of the open block.
  Value phi(Type type, std::span<const BlockId> from, std::span<const Value> values);

  // Memory.

  Value load(Type type, Value address, i64 bytes = 0, Access access = {}) {
    return access_memory(Op::Load, type, type, address, {}, bytes, access);
  }
  void store(Value value, Value address, i64 bytes = 0, Access access = {}) {
    access_memory(Op::Store, Type::Void, type_of(value), address, value, bytes, access);
  }
  void copy_memory(Value to, Value from, u64 size, u32 alignment, bool is_volatile = false);
  void zero_memory(Value to, u64 size, u32 alignment, bool is_volatile = false);
  Value allocate(Value size, u32 alignment);

  // The C view of calls: one value per parameter, which for an aggregate is its address.

  // Parameter `index` of a scalar type, or the address of the function's own copy of an aggregate. Call it once for
  // each parameter, in order, before anything that branches.
  Value parameter(u32 index);
  // Where a Memory result is to be built.
  Value result_address() const { return InstId(0); }
  // An aggregate result is stored to `result_address`, which must be given and which the callee may write early, and
  // that address is returned. With `unwind`, a landing pad, the call is an Invoke and a new block is opened after it.
  Value call(SignatureId signature, Value callee, std::span<const Value> arguments, Value result_address = {},
             u8 flags = 0, BlockId unwind = {});
  // Returns a scalar or a copy of the aggregate at an address. With no value the result is undefined, or has been
  // built at result_address().
  void return_value(Value value = {});
  // Steps the va_list at `list` and gives the address of the argument.
  Value va_arg_address(Value list, const AbiType& type);

  // Result `index` of the instruction just made.
  Value result(InstId producer, u32 index, Type type) { return emit(Op::Result, type, producer, {}, {}, index); }
  // `values` has an entry for each operand; those of outputs in registers are replaced by the results. For asm goto,
  // store the outputs and then switch on what this returns.
  Value inline_asm(const InlineAsm* statement, std::span<Value> values);
  // The first thing in a pad's block. Gives the exception pointer and the selector.
  std::array<Value, 2> landing_pad(const Pad& pad);

  // Terminators. Each closes the open block.

  // Does nothing if no block is open.
  void jump(BlockId target) {
    if (block_) terminate(emit(Op::Jump, Type::Void), {&target, 1});
  }
  // A constant condition becomes a jump: mind that when making phis.
  void branch(Value condition, BlockId if_true, BlockId if_false, u8 flags = 0);
  // `value` has a word type; compare an I128 case by case. The ranges are disjoint and in any order.
  void switch_on(Value value, bool is_signed, BlockId otherwise, std::span<const CaseRange> cases);
  void indirect_jump(Value address);
  void resume(Value exception, Value selector) { terminate(emit(Op::Resume, Type::Void, exception, selector), {}); }
  void trap() { terminate(emit(Op::Trap, Type::Void), {}); }
  void unreachable() { terminate(emit(Op::Unreachable, Type::Void), {}); }

 private:
  InstId emit_elsewhere(const Inst& inst);
  InstId emit_with_list(Op op, Type type, Value a, std::span<const Value> values, i32 imm = 0, u8 flags = 0);
  void terminate(InstId terminator, std::span<const BlockId> targets) {
    function_->set_successors((*function_)[terminator].block, targets);
    block_ = {};
  }
  // No value, if it does not fold.
  Value fold_binary(Op op, Value a, Value b);
  Value fold_compare(Cond cond, Value a, Value b, Type result);

  InstId access_memory(Op op, Type result, Type accessed, Value address, Value stored, i64 bytes, Access access) {
    if (!fits_i32(bytes)) [[unlikely]] {
      address = offset(address, std::exchange(bytes, 0));
    }
    const u8 alignment = std::countr_zero(access.alignment ? access.alignment : size_of(accessed));
    return emit(op, result, address, stored, Value::from_bits(access.alias), static_cast<i32>(bytes), alignment,
                access.is_volatile ? kVolatile : 0);
  }

  // Between the C view and the flat view of one argument or result.
  void flatten(const AbiType& type, Value value, SmallVector<Value, 16>& flat);
  Value load_part(const AbiType& type, u32 part, Value address);
  void store_parts(const AbiType& type, std::span<const Value> parts, Value address);

  Module& module_;
  Function* function_ = nullptr;
  BlockId block_;
  InstId before_;
  LocationIndex location_ = 0;
  u32 next_param_ = 0;
  bool has_indirect_jump_ = false;
};

}  // namespace quern::ir
