// Alias analysis: which instructions may touch which memory.
//
// Two accesses are apart if they lie at different offsets from one address, in different objects, or in different alias
// classes. The first test comes first, so punning through one pointer works whatever the classes are.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// Some bytes of memory.
struct Place {
  static constexpr i64 kUnknownSize = i64{1} << 60;

  Value base;    // the address, less a constant
  Value object;  // the pointer that the address was derived from; none if that is too far to trace
  i64 offset = 0;
  i64 size = 0;
  AliasClass alias = 0;

  i64 end() const { return offset + size; }
  bool covers(const Place& other) const {
    return base == other.base && size != kUnknownSize && offset <= other.offset && other.end() <= end();
  }
};

Place place_at(Body& body, Value address, i64 offset, i64 size, AliasClass alias = 0);
// What a Load reads, or what a Store, a block operation or a slot marker writes.
Place place_of(Body& body, const Inst& inst);
// What a MemCopy or a MemMove reads.
Place source_of(Body& body, const Inst& inst);
// Whether the place lies within a slot or a global, so that reading it cannot fault.
bool is_always_readable(const Body& body, const Place& place);

// Whether the instruction gives a pointer into the same object as its first operand.
inline bool is_derived_pointer(const Inst& inst) {
  return inst.op == Op::Add && inst.type == kPointer && (inst.has(kInBounds) || inst.args[1].is_constant());
}

enum class PointerUse : u8 { Derive, Read, Write, Compare, Marker, Escape };
// What the instruction does with a pointer that is its operand number `operand`.
PointerUse classify_use(const Inst& inst, u32 operand);

// Calls visit(object, user, use) for each use of a pointer derived from the address of a slot or a global.
template <class Visit>
void for_each_object_use(Body& body, const Visit& visit) {
  Table<Value> objects;
  objects.resize(body.function.insts.size());
  const auto visit_operands = [&](InstId id) {
    u32 operand = 0;
    body.function.for_each_operand(body[id], [&](Value value) {
      const Value object = value.is_inst() ? objects[value.index()] : value;
      if (object.is_slot() || object.is_global()) {
        const PointerUse use = classify_use(body[id], operand);
        if (use == PointerUse::Derive) objects[id.index] = object;
        visit(object, id, use);
      }
      ++operand;
    });
  };
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.function.insts_of(block)) {
      if (body[id].op != Op::Phi) visit_operands(id);
    }
  }
  for (const BlockId block : body.cfg().order()) {
    for (const InstId id : body.phis_of(block)) visit_operands(id);
  }
}

class AliasAnalysis {
 public:
  // The body must be settled.
  explicit AliasAnalysis(Body& body);

  bool may_overlap(const Place& a, const Place& b) const;
  bool may_write(const Inst& inst, const Place& place) const;
  bool may_read(const Inst& inst, const Place& place) const;
  // Whether code elsewhere may hold a pointer to the slot.
  bool escapes(SlotId slot) const { return slot.index >= slots_.size() || slots_[slot.index].escapes; }
  bool is_read(SlotId slot) const { return escapes(slot) || slots_[slot.index].is_read; }

 private:
  struct SlotUse {
    bool escapes = false;
    bool is_read = false;
  };

  bool are_different_objects(Value a, Value b) const;
  bool is_hidden(Value object) const;
  bool is_new_object(Value object) const;
  bool opaque_may_touch(const Inst& inst, const Place& place, bool writing) const;

  Body& body_;
  Table<SlotUse> slots_;
  bool loses_private_globals_ = false;  // a pass has sent the address of one through a phi
};

}  // namespace quern::opt
