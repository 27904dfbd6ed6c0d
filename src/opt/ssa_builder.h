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
  bool defines(BlockId block) const { return is_site(block) && sites_[block.index].definition; }
  // Optional, for a variable that is defined on every path to where it is needed: names each block at whose start that
  // is. A short life then costs little, however many joins follow it.
  void expect_question(BlockId block) { asked_.push_back(block); }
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

  // At the start of a block.
  struct Life {
    u32 search = 0;       // the latest one that found the variable live
    BlockId source = {};  // the site that its value comes from
  };

  Site& add_site(BlockId block);
  bool is_site(BlockId block) const { return sites_[block.index].variable == variable_; }
  bool is_covered(BlockId block) const;
  BlockId find_top() const;
  bool find_live_blocks(u64 budget);
  void find_live_joins();
  void find_joins(BlockId block);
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
  Table<BlockId> asked_;
  // Joins were sought only below this block, if any; and with `is_pruned_` only where the variable is live.
  BlockId top_;
  bool is_pruned_ = false;
  u32 search_ = 0;
  Table<Life> lives_;
  Table<BlockId> live_blocks_;
  Table<Segment> segments_;
  Table<InstId> unfilled_;
};

}  // namespace quern::opt
