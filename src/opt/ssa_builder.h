// Gives a variable with many definitions its value at any point, making only the phis that are asked for.
#pragma once

#include "opt/body.h"

namespace quern::opt {

// The body's edges must not change while this is in use, apart from the loss of some.
class SsaBuilder {
 public:
  explicit SsaBuilder(Body& body);

  // Forgets the variable before. All definitions come before the first question.
  void begin(Type type);
  // The value at the end of the block.
  void define(BlockId block, Value value);
  Value value_at_start(BlockId block);
  Value value_at_end(BlockId block);
  // None where it is undefined, or would take a phi that has not been made.
  Value existing_value_at_start(BlockId block);

 private:
  struct Site {
    u32 variable = 0;  // the rest is stale unless this is the current one
    bool is_join = false;
    Value definition = {};
    Value phi = {};
  };
  // From this dominator number up to the next segment's, the nearest dominating site is `block`.
  struct Segment {
    u32 start;
    BlockId block;
  };

  Site& add_site(BlockId block);
  bool is_site(BlockId block) const { return sites_[block.index].variable == variable_; }
  void find_joins();
  BlockId reaching_site(BlockId block) const;
  Value look_up(BlockId block);
  Value phi_of(BlockId block);
  void fill_phis();

  Body& body_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  Frontiers& frontiers_;
  Type type_ = Type::Void;
  u32 variable_ = 0;
  Table<Site> sites_;
  Table<BlockId> site_list_;
  Table<BlockId> reached_;  // the definitions, and then their joins
  Table<Segment> segments_;
  Table<InstId> unfilled_;
};

}  // namespace quern::opt
