// Describes a unit's types, functions and variables for a debugger. Only what emitted code leads to is described.
#pragma once

#include <tsl/robin_map.h>

#include "ast/sink.h"
#include "lower/debug_scopes.h"
#include "lower/types.h"

namespace quern::lower {

class Unit;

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

  // The hidden variable that holds the length of a variable-length array, and its entry.
  struct Bound {
    const Variable* variable;
    debug::EntryId entry;
  };
  // Those that the types of the latest function's variables have needed.
  std::span<const Bound> bounds() const { return bounds_; }

  DebugScopes scopes;

 private:
  using EntryId = debug::EntryId;

  u32 add_symbol();
  EntryId add_automatic(EntryId scope, debug::Tag tag, std::initializer_list<debug::Attribute> attributes);
  std::string_view keep(std::string_view text) { return records_.arena.copy_string(text); }
  std::string_view mapped_path(std::string_view path);
  EntryId scope_of(const Decl& decl);
  // With `alias`, it is spelled with that typedef where it can be.
  EntryId type_entry(QualType type, const Typedef* alias = nullptr);
  EntryId make_type_entry(QualType type, const Typedef* alias);
  EntryId typedef_entry(const Typedef& alias);
  EntryId home_of(QualType type) const;
  EntryId add_array(QualType type, const Typedef* alias);
  EntryId bound_entry(const Variable& variable);
  EntryId add_function_type(const FunctionType& type, const Typedef* alias, QualType owner = {});
  void add_parameter_types(EntryId entry, const FunctionType& type, QualType owner);
  void declare_virtual_function(EntryId owner, const Function& function);
  void add_constant(const Variable& variable);
  EntryId add_enumeration(const Enum& enumeration);
  void describe_record(Record& record, Demand& demand);
  void add_field(EntryId owner, const Field& field, std::span<const Typedef* const> typedefs);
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

  // A type that is made from a typedef.
  struct SpelledType {
    QualType type;
    const Typedef* alias;

    bool operator==(const SpelledType&) const = default;
    struct Hash {
      std::size_t operator()(SpelledType key) const {
        return (key.type.bits() + std::rotl(std::bit_cast<u64>(key.alias), 20)) * 0x9e3779b97f4a7c15 >> 32;
      }
    };
  };

  Unit& unit_;
  debug::Unit& records_;
  FlatVector<u32> file_numbers_;  // by PresumedLoc::file_id
  FlatVector<u32> fact_indices_;  // by type, plus one
  FlatVector<TypeFacts> facts_;
  tsl::robin_map<SpelledType, EntryId, SpelledType::Hash> spelled_types_;
  FlatVector<Record*> undescribed_;
  EntryId function_ = debug::Unit::kRoot;  // the latest
  FlatVector<Bound> bounds_;
};

}  // namespace quern::lower
