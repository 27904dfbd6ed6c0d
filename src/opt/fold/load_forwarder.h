// Finds what a load would give from the stores and loads that come before it.
#pragma once

#include "opt/fold/folder.h"
#include "opt/ssa_builder.h"

namespace quern::opt {

// How far a walk in Body::dominator_order has come with each block.
enum class Progress : u8 { Waiting, Dead, Visited };

// Whether an edge that was there when the walk began can still be taken.
inline bool is_live_edge(const Function& function, const Table<Progress>& progress, BlockId from, BlockId to) {
  return progress[from.index] != Progress::Dead &&
         (function.terminator(from).op != Op::Jump || function.successors(from)[0] == to);
}

class LoadForwarder {
 public:
  LoadForwarder(Body& body, Folder& folder, const Table<Progress>& progress);

  // `load` is the folder's current instruction. Gives nothing if it must stay.
  Value find(InstId load);
  // Whether the store, which is the folder's current instruction, writes what is there already.
  bool is_redundant(InstId store);

 private:
  enum class Outcome : u8 { Untouched, Found, Clobbered };

  struct Query {
    InstId at;
    Place place;
    Type type;
  };
  // The instruction that leaves the wanted value in memory at the end of a block.
  struct Source {
    BlockId block;
    InstId inst;
  };

  Outcome scan(const Query& query, InstId last, bool trusts_loads, InstId& found);
  bool supplies(const Query& query, const Inst& inst, InstId id, bool trusts_loads);
  bool is_untouched_since(const Place& place, InstId first, InstId last);
  bool search(const Query& query, BlockId start);
  Value constant_at(const Place& place, Type type);
  Value value_from(const Query& query, InstId source);
  Value merge_sources(const Query& query);
  template <class Predicate>
  InstId find_since_last_write(InstId last, const Predicate& is_wanted) const;
  bool chooses_slot(Value address, u32 depth);
  bool can_load_early(const Inst& load, Value address, BlockId block);
  Value load_each_choice(InstId id);
  bool reload_in(const Query& query, BlockId from);

  Body& body_;
  Folder& folder_;
  const Table<Progress>& progress_;
  const Cfg& cfg_;
  const Dominators& dominators_;
  const AliasAnalysis aliases_;
  SsaBuilder builder_;
  Table<Source> sources_;
  Table<u32> searched_;  // by block: the last search that came to it
  u32 search_number_ = 0;
  i32 budget_ = 0;
};

}  // namespace quern::opt
