// What the optimizer tells `quern explain`. Calls about different functions may come from several threads at once.
#pragma once

#include "ir/function.h"

namespace quern::opt {

class Observer {
 public:
  virtual void after_pass(const ir::Function& function, std::string_view pass) = 0;
  // No path from the entry leads to the block, which is about to be dropped.
  virtual void unreachable(const ir::Function& function, ir::BlockId block) = 0;
  // `fresh` takes the place of `old`. It has the same blocks and instructions in the same order, under new ids.
  virtual void renumbered(const ir::Function& old, const ir::Function& fresh) = 0;

 protected:
  ~Observer() = default;
};

}  // namespace quern::opt
