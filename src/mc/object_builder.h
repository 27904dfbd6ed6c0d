// Turns a laid-out assembly into an object: writes the fragments, fills in the fields that are known and makes
// relocations of the rest, and chooses the symbols.
#pragma once

#include "mc/assembly.h"
#include "object/relocation.h"

namespace quern::mc {

class ObjectBuilder {
 public:
  explicit ObjectBuilder(Assembly& assembly) : assembly_(assembly), object_(assembly.object_) {}

  void run();

 private:
  const object::RelocationInfo& info_of(u32 relocation) const;
  void settle_aliases();
  void settle_sizes();
  void drop_empty_mappings();
  void number_sections();
  void flatten(SectionId id);
  void write_fragment(SectionId id, const Fragment& fragment, u8* place, u64 size);
  void resolve(SectionId id, u64 offset, u32 relocation, const Value& value);
  bool make_pc_relative(SectionId id, u64 offset, u32& relocation, Value& value);
  void relocate(Section& section, u64 offset, u32 relocation, const Value& value);
  object::SymbolId output(SymbolId id);
  object::SymbolId section_symbol(SectionId id);
  bool is_wanted(const Symbol& symbol) const;
  void describe(SymbolId id);
  void add_versions();
  void move_sections();

  Assembly& assembly_;
  object::Object& object_;
  FlatVector<object::SectionId> section_outputs_;
  FlatVector<object::SymbolId> section_symbols_;
  SymbolId global_offset_table_;
};

}  // namespace quern::mc
