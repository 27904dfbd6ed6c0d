// Describes a unit's types, functions and variables for a debugger. Only what emitted code leads to is described.
#pragma once

#include "ast/decl.h"
#include "debug/records.h"
#include "lower/types.h"

namespace quern::lower {

class Unit;

class DebugInfo {
 public:
  explicit DebugInfo(Unit& unit);

  // The file and line of a place in the source.
  ir::Location locate(SourceLoc loc);
  // A new symbol for a point in a function's code.
  GlobalId add_marker();

  // Without `function`, one that has no source. Returns its scope.
  debug::EntryId add_function(GlobalId global, const Function* function, SourceLoc loc);
  debug::EntryId add_block(debug::EntryId scope, GlobalId begin, GlobalId end);
  // The entry goes into ir::Slot::variable. With `is_indirect`, that slot holds the variable's address.
  debug::EntryId add_local(debug::EntryId scope, const Variable& variable, bool is_indirect);
  debug::EntryId add_this(debug::EntryId scope, const Function& function);
  // `scope` is given for a static local.
  void add_static(const Variable& variable, GlobalId global, debug::EntryId scope = {});
  void finish();

 private:
  using EntryId = debug::EntryId;

  std::string_view keep(std::string_view text) { return records_.arena.copy_string(text); }
  std::string_view mapped_path(std::string_view path);
  EntryId scope_of(const Decl& decl);
  EntryId type_entry(QualType type);
  EntryId make_type_entry(QualType type);
  EntryId add_array(QualType type);
  EntryId add_function_type(const FunctionType& type, QualType owner = {});
  void add_parameter_types(EntryId entry, const FunctionType& type, QualType owner);
  void declare_virtual_function(EntryId owner, const Function& function);
  EntryId add_enumeration(const Enum& enumeration);
  void describe_record(const Record& record);
  void add_field(EntryId owner, const Field& field);
  void add_template_arguments(EntryId owner, const Instance* instance);
  std::string_view name_of(const Tag& tag);
  void append_name(std::string& out, const Decl& decl);
  void append_type(std::string& out, QualType type);
  void append_arguments(std::string& out, const Instance* instance);

  struct TypeFacts {
    EntryId entries[8];  // by const, volatile and _Atomic
    std::string_view name;
  };
  TypeFacts& facts(QualType type);

  Unit& unit_;
  debug::Unit& records_;
  FlatVector<u32> file_numbers_;  // by PresumedLoc::file_id
  FlatVector<u32> fact_indices_;  // by type, plus one
  FlatVector<TypeFacts> facts_;
  FlatVector<const Record*> undescribed_;
};

}  // namespace quern::lower
