// What the translator needs to know about a whole function before it writes any of it.
#pragma once

#include "ir/cfg.h"

namespace quern::run::interpreter {

class Survey {
 public:
  struct ValueFacts {
    ir::Value same_as = {};  // it has the very bits of this value in a register, and needs no operation
    u32 uses = 0;
    ir::InstId user = {};      // the last one
    bool is_shared = false;    // it outlives its block, or has no one place of use, so it keeps a register for good
    bool is_deferred = false;  // it becomes part of its only user: an address, an index or a branch's comparison
  };

  struct SlotFacts {
    ir::BlockId first_use = {};  // dominates all uses; none if there is no use
    ir::InstId first_store = {};
    bool is_in_memory = false;  // otherwise it is only loaded and stored whole, and lives in a register
    bool may_be_read_early = false;
  };

  explicit Survey(const ir::Function& function);

  bool is_reachable(ir::BlockId block) const { return cfg_.is_reachable(block); }
  bool returns_twice() const { return returns_twice_; }
  const ValueFacts& operator[](ir::InstId id) const { return values_[id.index]; }
  const SlotFacts& operator[](ir::SlotId id) const { return slots_[id.index]; }

  ir::Value resolve(ir::Value value) const {
    return value.is_inst() && values_[value.index()].same_as ? values_[value.index()].same_as : value;
  }
  bool is_in_register(ir::Value address) const { return address.is_slot() && !slots_[address.index()].is_in_memory; }
  // The instruction of a deferred value, or null.
  const ir::Inst* deferred(ir::Value value) const;
  // The size of a MemCopy that is done as one load and one store, or 0.
  u32 word_copy_size(const ir::Inst& inst) const;

 private:
  bool changes_no_bits(const ir::Inst& inst) const;
  void note_slot(ir::InstId user, ir::SlotId slot, bool is_address);
  void note_use(ir::InstId user, ir::Value value);
  bool can_defer(ir::InstId id) const;

  const ir::Function& function_;
  ir::Cfg cfg_;
  ir::Dominators dominators_;
  FlatVector<ValueFacts> values_;
  FlatVector<SlotFacts> slots_;
  bool returns_twice_ = false;
};

}  // namespace quern::run::interpreter
