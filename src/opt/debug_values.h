// Keeps the bindings of variables true under -g. They hang on locations, not on instructions of their own, so they
// cannot change what a pass decides, and moving, merging, replacing or deleting instructions needs no care. Care is
// needed by a pass that gives a value several definitions, changes what an instruction computes without replacing it,
// makes one instruction stand for several, or lets the memory of a slot fall behind the source.
#pragma once

#include "ir/bindings.h"
#include "opt/ssa_builder.h"

namespace quern::opt {

// Gives bindings the definition that reaches them, when slots are promoted or blocks are cloned. A "name" is whatever
// the caller passes to SsaBuilder as one variable. Every method does nothing in a function without bindings.
class BindingUpdater {
 public:
  explicit BindingUpdater(Body& body) : body_(body), function_(body.function), is_on_(!function_.bindings.empty()) {}

  bool is_on() const { return is_on_; }

  // Step 1. The pieces of one slot come together and in order.
  void add_piece(u32 name, SlotId slot, u32 offset, u32 size);
  void add_cloned(u32 name, InstId original);
  // Step 2: every instruction, block by block, and after it what it defines.
  void visit(InstId id) {
    if (is_on_) rebind(id);
  }
  void define(u32 name, Value value) {
    if (is_on_ && name < names_.size() && names_[name].is_added) add_definition(name, value);
  }
  // Step 3, for names whose real uses `builder` has just served, so that their phis are there.
  void resolve(u32 name, SsaBuilder& builder);
  // Step 4: the other names.
  void finish();

 private:
  static constexpr u32 kNone = ~u32{0};

  struct Name {
    u32 offset = 0;
    u32 size = 0;
    bool is_added = false;
    bool is_bound = false;
    u32 last_definition = kNone;
    u32 last_question = kNone;
  };
  struct Names {
    u32 first = 0;
    u32 count = 0;
  };
  struct Definition {
    BlockId block;
    Value value;
    u32 previous;
  };
  // A binding that waits for the value at the start of a block.
  struct Question {
    BlockId block;
    u32 binding;
    u32 previous;
  };
  struct Rewrite {
    static constexpr u32 kNeverNeeded = ~u32{0};

    u32 epoch = 0;
    LocationIndex result = 0;
  };
  // The bindings that rewrite_bindings() made last, which the next line of the same scope can share.
  struct Latest {
    u32 epoch = 0;
    u32 first_original = 0;
    u32 first = 0;
    u16 original_count = 0;
    u16 count = 0;
  };

  Name& add_name(u32 name);
  Names names_of(const VariableValue& binding) const;
  void add_definition(u32 name, Value value);
  void rebind(InstId id);
  LocationIndex rewrite(LocationIndex index);
  bool rewrite_bindings(Location& location);
  void append(VariableValue binding, u32 name);

  Body& body_;
  Function& function_;
  const bool is_on_;
  Table<Name> names_;
  Table<Names> slot_names_;
  Table<Names> inst_names_;
  Table<Definition> definitions_;
  Table<Question> questions_;
  Table<Rewrite> rewrites_;  // by location
  Latest latest_;
  BlockId block_;
  u32 epoch_ = 0;  // grows whenever a bound name may have another value
};

// Calls replace(Value&) for the value of each binding, so that it can name another with the same low bits.
template <class Replace>
void replace_bound_values(Function& function, const Replace& replace) {
  for (VariableValue& binding : function.bindings) {
    settle(function, binding);
    if (binding.value) replace(binding.value);
  }
}

// The variables that lie in the slot are shown as optimized out: at these instructions, or everywhere.
void hide_slot(Function& function, SlotId slot, std::span<const InstId> insts);
void hide_slot(Function& function, SlotId slot);

// `twin`, which has the same instructions, is to run in place of `block` too.
void keep_shared_bindings(Function& function, BlockId block, BlockId twin);

}  // namespace quern::opt
