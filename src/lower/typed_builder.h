// The IR's builder, raised to the types of the source: control flow, access to objects, arithmetic, and the emission of
// calls. It takes values and places, never expressions or statements. Each section below names its file.
//
// It knows whether the point that it has got to can be reached. Jumps from unreachable code are not made, and a block
// is created by the first jump to it.
#pragma once

#include "ast/expr.h"
#include "ir/builder.h"
#include "lower/unit.h"

namespace quern::lower {

// The value of a prvalue, by its Shape. For Memory, `first` is the address of naturally aligned bytes that may belong
// to another object, and must be copied before anything changes that.
struct RValue {
  Value first;
  Value second;

  RValue() = default;
  RValue(Value only) : first(only) {}
  RValue(ir::InstId only) : first(only) {}
  RValue(Value low, Value high) : first(low), second(high) {}
};

// Where an object lies. The object's type is kept by whoever holds the place.
struct Place {
  enum Flag : u8 {
    kAliasesAll = 1,  // reached through a union or a may_alias type
    kOverlaps = 2,    // another object may lie in its tail padding
    kBaseObject = 4,  // a base class subobject, without the virtual bases
    kZeroed = 8,      // while it is being initialized: its bytes are already zero
  };

  Value base;
  i32 offset = 0;
  u8 log_alignment = 0;
  u8 flags = 0;
  u8 unit_size = 0;  // of a bit-field; see BitFieldUnit
  u8 bit_shift = 0;
  u8 bit_width = 0;
  u16 member = 0;  // in a struct's scalar member or array of scalars: one more than the member's offset

  Place() = default;
  Place(Value address, u32 alignment) : base(address), log_alignment(std::countr_zero(std::max(alignment, 1u))) {}

  u32 alignment() const { return u32{1} << log_alignment; }
  bool is_bit_field() const { return unit_size != 0; }
  // The place has moved by a multiple of `stride` bytes.
  void limit_alignment(u64 stride) { log_alignment = std::min<int>(log_alignment, std::countr_zero(stride)); }
};

class TypedBuilder {
 protected:
  explicit TypedBuilder(Unit& unit);
  ~TypedBuilder() = default;

  // Where an exception goes from a call at this point; none if it just leaves the function.
  virtual BlockId pad_for_call() = 0;

  // The values that flow into the block after a conditional.
  struct Merge {
    BlockId block;
    SmallVector<BlockId, 4> sources;
    SmallVector<Value, 4> firsts;
    SmallVector<Value, 4> seconds;
  };

  // Sets the open block aside while other blocks are filled.
  class Detour {
   public:
    explicit Detour(TypedBuilder& self)
        : self_(self), resume_(self.b_.suspend_block()), reachable_(self.reachable_, false) {}
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour() {
      if (self_.b_.block()) self_.b_.unreachable();
      if (resume_) self_.b_.start_block(resume_);
    }

   private:
    TypedBuilder& self_;
    BlockId resume_;
    ScopedValue<bool> reachable_;
  };

  // typed_builder.cpp: control flow
  BlockId block_for(BlockId& block) { return block ? block : block = b_.add_block(); }
  void jump(BlockId& target) {
    if (std::exchange(reachable_, false)) b_.jump(block_for(target));
  }
  // Goes on at `block`, if any jump has made it. Reachable code falls through.
  void enter(BlockId block) {
    if (!block) return;
    if (!reachable_ && b_.block()) b_.unreachable();
    b_.start_block(block);
    reachable_ = true;
  }
  // Starts a block that later jumps may come back to.
  BlockId enter_new_block() {
    const BlockId block = b_.add_block();
    enter(block);
    return block;
  }
  void stop() {
    if (std::exchange(reachable_, false)) b_.unreachable();
  }
  template <class Body>
  void when(Value condition, Body body, u8 hint = 0) {
    BlockId yes, done;
    branch(condition, yes, done, hint);
    enter(yes);
    if (reachable_) body();
    enter(done);
  }
  // Calls body(address) for each multiple of `stride` from `first` up to `last`.
  template <class Body>
  void for_each_address(Value first, Value last, u64 stride, Body body) {
    if (!reachable_) return;
    const Value cursor = spill(first);
    BlockId head = enter_new_block();
    const Value current = b_.load(kPointer, cursor);
    when(b_.compare(Cond::Ne, current, last), [&] {
      body(current);
      b_.store(b_.offset(current, stride), cursor);
      jump(head);
    });
  }
  void branch(Value condition, BlockId& if_true, BlockId& if_false, u8 hint = 0);
  void arrive(Merge& merge, RValue value);
  RValue join(Merge& merge, QualType type);
  // `transform(pointer)`, or null if the pointer is.
  template <class Transform>
  Value unless_null(Value pointer, Transform transform) {
    Merge merge;
    BlockId valid, null;
    branch(pointer, valid, null);
    enter(valid);
    if (reachable_) arrive(merge, transform());
    enter(null);
    arrive(merge, word(0));
    return join(merge, size_type_).first;
  }

  // typed_builder.cpp: constants and calls
  Value word(i64 value) { return b_.integer(IrType::I64, value); }
  Value int32(i64 value) { return b_.integer(IrType::I32, value); }
  Value constant(IrType type, u128 bits) {
    return ir::is_word(type) ? b_.integer(type, static_cast<i64>(bits)) : b_.constant(type, bits);
  }
  Value real(IrType type, const Real& value);
  RValue zero_value(QualType type);
  Value index_value(Value index, QualType type) { return b_.resize(IrType::I64, index, type->is_signed); }
  RValue finish_call(SignatureId signature, Value callee, u32 first_argument, QualType result, u8 flags,
                     const Place* destination);
  Value emit_call(SignatureId signature, Value callee, std::span<const Value> arguments, u8 flags, Value result = {});
  Value call_library(std::string_view name, IrType result, std::initializer_list<Value> arguments,
                     u8 flags = ir::kNoUnwind);

  // access.cpp
  Value address(Place place) { return b_.offset(place.base, place.offset); }
  Place locate_element(Place array, QualType element, Value index);
  static Place pointee_place(Value pointer, QualType type);
  Place advance(Place place, i64 bytes);
  Place temporary(QualType type) { return temporary(size_of(type), align_of(type)); }
  Place temporary(u64 size, u32 alignment) { return {b_.add_slot(size, alignment), alignment}; }
  Value spill(Value value);
  Place in_memory(RValue value, QualType type);
  ir::Access access(Place place, QualType type) const {
    const ir::AliasClass alias = place.flags & Place::kAliasesAll ? 0 : types_.alias_class(*type.type());
    return {place.alignment(), ir::in_member(alias, place.member), type.is_volatile()};
  }
  RValue load(Place place, QualType type) {
    const IrType scalar = scalar_type(type);
    if (scalar == IrType::Void || place.is_bit_field() || type.is_atomic()) return load_special(place, type);
    return b_.load(scalar, place.base, place.offset, access(place, type));
  }
  // Returns what the object then holds.
  RValue store(RValue value, Place place, QualType type) {
    if (scalar_type(type) == IrType::Void || place.is_bit_field() || type.is_atomic()) {
      return store_special(value, place, type);
    }
    b_.store(value.first, place.base, place.offset, access(place, type));
    return value;
  }
  RValue load_special(Place place, QualType type);
  RValue store_special(RValue value, Place place, QualType type);
  Value load_bit_field(Place place, QualType type);
  Value store_bit_field(Value value, Place place, QualType type);
  Value fit_to_width(Value value, u32 width, bool is_signed);
  u64 stored_size(Place place, QualType type) const;
  void copy(Place to, Place from, u64 size, bool is_volatile = false);

  // arithmetic.cpp
  RValue arithmetic(Operator op, QualType type, RValue left, RValue right, QualType right_type);
  Value real_arithmetic(Operator op, const Type& type, Value left, Value right);
  Value real_compare(Operator op, const Type& type, Value left, Value right, IrType result);
  Value real_unary(Operator op, const Type& type, Value operand);
  RValue compare(Operator op, QualType type, RValue left, RValue right, QualType result_type);
  Value truth(RValue value, QualType type, IrType result, Cond cond = Cond::Ne);
  RValue convert(RValue value, QualType from, QualType to);
  Value convert_real(Value value, QualType from, QualType to);
  Value convert_constant(u128 bits, QualType from, QualType to);
  RValue bit_cast(RValue value, QualType from, QualType to);
  RValue complex_arithmetic(Operator op, QualType part, RValue left, RValue right);
  RValue complex_call(Operator op, QualType part, RValue left, RValue right);
  Value count_bits(Builtin builtin, Value operand);
  RValue sign_and_magnitude(Value value, QualType type);
  Value exceeds(Operator op, RValue left, RValue right, QualType type);
  Value sign_bit(Value value);
  Value copy_sign(Value magnitude, Value sign);

  // vectors.cpp
  Value lane(RValue vector, QualType type, u32 index);
  // The vector whose lane n is make(n).
  template <class Make>
  RValue make_vector(QualType type, Make make) {
    const IrType whole = scalar_type(type);
    Value vector = whole == IrType::Void ? temporary(type).base : b_.zero(whole);
    for (u32 index = 0; index < lane_count(type); ++index) vector = set_lane(vector, type, index, make(index));
    return vector;
  }
  Value set_lane(Value vector, QualType type, u32 index, Value value);
  RValue splat(Value value, QualType type);
  RValue vector_arithmetic(Operator op, QualType type, RValue left, RValue right, QualType right_type);
  RValue vector_compare(Operator op, QualType type, RValue left, RValue right, QualType result_type);
  RValue vector_unary(Operator op, QualType type, RValue operand, QualType result_type);
  RValue vector_convert(RValue value, QualType from, QualType to);
  RValue vector_select(RValue condition, QualType condition_type, RValue if_true, RValue if_false,
                       QualType result_type);
  RValue vector_shuffle(QualType type, RValue first, RValue second, QualType source_type, std::span<const Value> picks);

  // atomics.cpp
  Value to_bits(RValue value, QualType type);
  RValue from_bits(Value bits, QualType type);
  Value atomic_load_bits(Value address, QualType type);
  void atomic_store(RValue value, Value address, QualType type);
  Value atomic_modify(Operator op, Value address, Value operand, u8 order, bool yields_old);

  // itanium/objects.cpp
  Value member_pointers_equal(RValue left, RValue right);

  Unit& unit_;
  TypeLowering& types_;
  ir::Builder b_;
  const bool is_cxx_;
  const bool has_exceptions_;
  const bool is_optimizing_;
  u8 signed_flags_ = 0;  // what signed arithmetic promises
  u32 vector_register_size_ = 0;
  const QualType size_type_;
  bool reachable_ = false;
  FlatVector<Value> arguments_;  // a stack that nested calls share
};

}  // namespace quern::lower
