// Duplicates blocks, for jump threading, rotation and unrolling.
//
// A clone starts with the successors of its original and with no way in. The caller rewires the edges as it likes, so
// long as each new path does what an old one did. finish() then treats an instruction and its clones as definitions of
// one variable, and gives every use the definition that reaches it.
#pragma once

#include "opt/body.h"

namespace quern::opt {

class BindingUpdater;

class Cloner {
 public:
  // The body must be settled.
  explicit Cloner(Body& body) : body_(body), original_count_(body.function.insts.size()) {}

  // `block` is not itself a clone, and passes can_duplicate.
  BlockId clone(BlockId block);
  void finish();

 private:
  struct Copy {
    InstId original;
    InstId clone;
    BlockId block;
  };

  void visit_bindings(BindingUpdater& bindings);

  Body& body_;
  const u32 original_count_;
  Table<InstId> latest_clone_;
  Table<Copy> copies_;
};

}  // namespace quern::opt
