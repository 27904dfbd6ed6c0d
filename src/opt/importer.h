// Copies the blocks of one function into another, with the slots, constants and locations that they use. Inlining and
// compaction both do this.
#pragma once

#include "opt/facts.h"

namespace quern::opt {

class Importer {
 public:
  // The copies are marked as inlined at `call_site`, a location of `to`.
  Importer(Function& to, const Function& from, LocationIndex call_site = 0);

  // Uses `value`, of `to`, wherever `from` uses the instruction, which is not copied.
  void substitute(InstId id, Value value) { values_[id.index] = value; }
  // The copies do not show the variables of `from` itself, only those of the calls that were inlined into it.
  void hide_own_variables() { hides_own_variables_ = true; }
  // Appends the copies to the layout and the slots, in their order.
  void import();

 private:
  Value translate(Value value);
  LocationIndex translate(LocationIndex location);
  u32 translate_call(u32 call);
  void translate_bindings();
  void append_bindings(std::span<const VariableValue> bindings);
  Inst translate(Inst inst);

  Function& to_;
  const Function& from_;
  LocationIndex call_site_;
  bool hides_own_variables_ = false;
  Table<Value> values_;
  Table<BlockId> blocks_;
  Table<SlotId> slots_;
  Table<LocationIndex> locations_;
  Table<u32> calls_;
};

}  // namespace quern::opt
