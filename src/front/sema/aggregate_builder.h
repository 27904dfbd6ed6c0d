// Gathers the values that a braced list gives to the parts of an aggregate, in any order and overlapping as designators
// allow, and turns them into one InitListExpr.
#pragma once

#include "base/small_vector.h"
#include "front/sema/sema.h"

namespace quern {

// The values given so far to one class, array or vector.
struct Aggregate {
  struct Entry {
    u64 index;
    u64 count;
    Expr* value;       // either this,
    Aggregate* parts;  // or values for the element's own parts
    bool is_run;       // `value` is a Bytes that holds `count` elements
    bool replaces;     // `parts` had braces of its own, so earlier values for the element are dropped
  };

  QualType type;
  SourceLoc loc;
  Entry* entries = nullptr;
  u32 size = 0;
  u32 capacity = 0;
  u64 end = 0;  // one past the highest index
  bool is_ordered = true;
};

class AggregateBuilder {
 public:
  explicit AggregateBuilder(Sema& s) : s_(s) {}

  Aggregate& start(QualType type, SourceLoc loc, u32 expected_entries);
  void add(Aggregate& aggregate, const Aggregate::Entry& entry);
  // An array of unknown bound takes the bound that its values need.
  Expr* finish(Aggregate& aggregate);

 private:
  using Entry = Aggregate::Entry;

  void resolve_overlaps(Aggregate& aggregate);
  void override_with(Entry& slot, const Entry& later, QualType element);
  Aggregate& clone(const Aggregate& aggregate);
  void evaluate_once(Entry& entry);
  Expr* finish_list(Aggregate& aggregate);
  Entry slice(const Entry& entry, u64 index, u64 count);

  Sema& s_;
  SmallVector<Variable*, 1> shared_values_;
};

// The type of the base, field or element at this position.
QualType part_type(QualType aggregate, u64 index);

}  // namespace quern
