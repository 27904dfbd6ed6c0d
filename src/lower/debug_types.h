// Describes types for a debugger, and the namespaces and classes that declarations lie in. Each gets its entry when it
// is first asked for.
#pragma once

#include <tsl/robin_map.h>

#include "ast/sink.h"
#include "base/hash.h"
#include "debug/records.h"
#include "lower/debug_names.h"
#include "lower/types.h"

namespace quern::lower {

class DebugInfo;
class Unit;

debug::Attribute constant_value(QualType type, i128 value);
// Adds a variable or parameter whose location comes with the code.
debug::EntryId add_automatic(debug::Unit& records, debug::EntryId scope, debug::Tag tag,
                             std::initializer_list<debug::Attribute> attributes);

class DebugTypes {
 public:
  using EntryId = debug::EntryId;

  DebugTypes(DebugInfo& info, Unit& unit, DebugNames& names);

  EntryId scope_of(const Decl& decl);
  // None for void. With `alias`, it is spelled with that typedef where it can be.
  EntryId type_entry(QualType type, const Typedef* alias = nullptr);
  // Gives the classes their members. This comes last, when it is known which are complete.
  void describe_records(Demand& demand);

  // The hidden variable that holds the length of a variable-length array, and its entry.
  struct Bound {
    const Variable* variable;
    debug::EntryId entry;
  };
  // Those that the types of the latest function's variables have needed.
  std::span<const Bound> bounds() const { return bounds_; }

  void begin_function() {
    bounds_.clear();
    function_ = debug::Unit::kRoot;
  }
  // Until this gives them a function, variable-length arrays are described without their lengths.
  void keep_bounds_in(EntryId function) { function_ = function; }

 private:
  std::string_view keep(std::string_view text) { return records_.arena.copy_string(text); }
  EntryId make_type_entry(QualType type, const Typedef* alias);
  EntryId typedef_entry(const Typedef& alias);
  EntryId home_of(QualType type) const;
  EntryId add_array(QualType type, const Typedef* alias);
  EntryId bound_entry(const Variable& variable);
  EntryId add_function_type(const FunctionType& type, const Typedef* alias, QualType owner = {});
  void add_parameter_types(EntryId entry, const FunctionType& type, QualType owner);
  void declare_virtual_function(EntryId owner, const Function& function);
  EntryId add_enumeration(const Enum& enumeration);
  void describe_record(Record& record, Demand& demand);
  void add_field(EntryId owner, const Field& field, std::span<const Typedef* const> typedefs);
  void add_template_arguments(EntryId owner, const Instance* instance);

  using Forms = std::array<EntryId, 8>;  // by const, volatile and _Atomic
  Forms& forms_of(QualType type);

  // A type that is made from a typedef.
  struct SpelledType {
    QualType type;
    const Typedef* alias;

    bool operator==(const SpelledType&) const = default;
    struct Hash {
      std::size_t operator()(SpelledType key) const { return hash_words(key.type.bits(), key.alias); }
    };
  };

  DebugInfo& info_;
  Unit& unit_;
  debug::Unit& records_;
  DebugNames& names_;
  FlatVector<u32> form_indices_;  // by type, plus one
  FlatVector<Forms> forms_;
  tsl::robin_map<SpelledType, EntryId, SpelledType::Hash> spelled_types_;
  FlatVector<Record*> undescribed_;
  EntryId function_ = debug::Unit::kRoot;
  FlatVector<Bound> bounds_;
};

}  // namespace quern::lower
