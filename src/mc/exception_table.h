// The language-specific data area of one function, in the format that libstdc++'s and libgcc's personality routines
// read: a header, the call sites, the chains of actions, the types (backwards), and the exception specifications.
#pragma once

#include "mc/bytes.h"
#include "mc/reference.h"

namespace quern::mc {

class ExceptionTable {
 public:
  struct CallSite {
    Label begin;
    Label end;
    Label landing_pad;
    u32 action;
  };

  static constexpr u32 kTypeEntrySize = 4;
  static constexpr u32 kSpareLabels = 5;

  void clear();
  i32 catch_selector(SymbolId type_info);
  i32 filter_selector(std::span<const SymbolId> allowed_types);
  void add_call_site(Label begin, Label end, Label landing_pad, std::span<const i32> selectors);

  // In the order of their selectors.
  std::span<const SymbolId> types() const { return types_; }
  std::span<const CallSite> call_sites() const { return call_sites_; }

  // `offsets` has the start, end and landing pad of each call site. The type entries are left zero; the result is the
  // offset of their end.
  u32 write(Bytes& out, std::span<const u32> offsets) const;
  // `function` is at the start of the code. The text defines kSpareLabels labels from `spare` on, the first at its
  // start.
  void print(std::string& out, const TargetSpeller& speller, Label function, Label spare) const;

 private:
  struct Action {
    i32 selector;
    u32 next;  // like a call site's action: one more than an offset in action_bytes_, or 0
    u32 self;
  };

  u32 find_action(i32 selector, u32 next);

  FlatVector<SymbolId> types_;
  FlatVector<CallSite> call_sites_;
  FlatVector<Action> actions_;
  Bytes action_bytes_;
  Bytes specifications_;
};

}  // namespace quern::mc
