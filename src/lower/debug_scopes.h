// The lines, blocks and local variables of the function that is being lowered, for a debugger.
//
// At -O0 a variable is kept in a slot that names it. With optimization the code must stay as it is, so each location
// lists the variables that are visible there, by their addresses; the optimizer turns those into values.
#pragma once

#include "ast/decl.h"
#include "debug/records.h"
#include "ir/builder.h"

namespace quern::lower {

class DebugInfo;

class DebugScopes {
 public:
  DebugScopes(DebugInfo& info, bool is_optimizing) : info_(info), is_optimizing_(is_optimizing) {}

  // Without `source`, the function has no closing brace.
  void begin(ir::Builder& builder, debug::EntryId entry, const Function* source, SourceLoc loc);
  void set_location(SourceLoc loc);
  void open_block();
  void close_block();
  debug::EntryId innermost() const { return scopes_.back().entry; }

  // It has been given its place.
  void add_variable(const Variable& variable, bool is_reachable);
  void add_parameters(const Function& function, ir::Value self);

 private:
  struct Scope {
    debug::EntryId entry;
    u32 outer_variables;  // how many of visible_
  };

  ir::Value spill(ir::Value pointer);
  void show(debug::EntryId entry, ir::Value address, u64 size);
  void show_bounds();

  DebugInfo& info_;
  const bool is_optimizing_;
  ir::Builder* b_ = nullptr;
  FlatVector<Scope> scopes_;
  FlatVector<ir::VariableValue> visible_;  // only with optimization
  ir::Location location_;                  // the current one
  bool scope_has_changed_ = false;         // since it was made
  u32 shown_bounds_ = 0;                   // of DebugInfo::bounds()
};

}  // namespace quern::lower
