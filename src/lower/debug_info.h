// Describes a unit's files, functions and variables for a debugger. Only what emitted code leads to is described.
#pragma once

#include "lower/debug_scopes.h"
#include "lower/debug_types.h"

namespace quern::lower {

class DebugInfo {
 public:
  explicit DebugInfo(Unit& unit);

  // The file and line of a place in the source.
  ir::Location locate(SourceLoc loc);

  // Without `function`, one that has no source. Returns its scope.
  debug::EntryId add_function(GlobalId global, const Function* function, SourceLoc loc);
  debug::EntryId add_block(debug::EntryId scope) { return records_.add(scope, debug::Tag::Block); }
  debug::EntryId add_local(debug::EntryId scope, const Variable& variable);
  debug::EntryId add_this(debug::EntryId scope, const Function& function);
  // `scope` is given for a static local.
  void add_static(const Variable& variable, GlobalId global, debug::EntryId scope = {});
  void finish(Demand& demand);

  std::span<const DebugTypes::Bound> bounds() const { return types_.bounds(); }

  DebugScopes scopes;

 private:
  using EntryId = debug::EntryId;

  u32 add_symbol();
  std::string_view keep(std::string_view text) { return records_.arena.copy_string(text); }
  std::string_view mapped_path(std::string_view path);
  void add_constant(const Variable& variable);

  Unit& unit_;
  debug::Unit& records_;
  DebugNames names_;
  DebugTypes types_;
  FlatVector<u32> file_numbers_;  // by PresumedLoc::file_id
};

}  // namespace quern::lower
