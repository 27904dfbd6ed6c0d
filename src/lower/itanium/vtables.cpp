// Emits the vtables, construction vtables and VTT of a dynamic class.
#include "lower/unit.h"

namespace quern::lower {

GlobalId Unit::vtable(const Record& record) {
  demand_->need_vtable(const_cast<Record&>(record));
  return named_global(mangler_.special("TV", record.type));
}

GlobalId Unit::vtt(const Record& record) {
  demand_->need_vtable(const_cast<Record&>(record));
  return named_global(mangler_.special("TT", record.type));
}

// Gives a table about `type` the linkage that the front end chose, and the visibility of the type.
void Unit::share_linkage(GlobalId id, QualType type, Linkage linkage) {
  ir::Global& global = module[id];
  if (linkage <= Linkage::Internal || visibilities_.is_private(type)) {
    global.linkage = ir::Linkage::Internal;
    return;
  }
  // As with g++, the copy that a key function anchors is weak too, but it is never dropped.
  global.linkage = ir::Linkage::LinkOnce;
  global.visibility = visibilities_.of_type(type);
  const Instance* instance = type->is_record() ? type.record()->instance : nullptr;
  const bool is_instantiated = instance && instance->kind == InstanceKind::ExplicitInstantiation;
  if (linkage == Linkage::External || is_instantiated) global.attributes |= ir::kAttrUsed;
}

void Unit::define_vtable(const Record& record, Linkage linkage) {
  if (linkage == Linkage::InlineOnly) return;
  const GlobalId own = named_global(mangler_.special("TV", record.type));
  share_linkage(own, record.type, linkage);
  if (!record.virtual_bases.empty()) leave_shared_group(own);
  define_vtable_group(own, class_tables_->vtable(record));
  if (language.rtti) define_type_info(record.type, linkage);
  if (record.virtual_bases.empty()) return;

  const Vtt& table = class_tables_->vtt(record);
  SmallVector<GlobalId> groups{own};
  for (const VtableGroup& group : table.groups.subspan(1)) {
    // Only this VTT refers to them, so no other compiler's layout of them can be mixed in.
    const std::string_view name = keep(mangler_.construction_vtable(record, group.offset, *group.record));
    define_vtable_group(groups.push_back(module.add_global({.name = name, .linkage = ir::Linkage::Internal})), group);
  }
  Words words;
  for (const Vtt::Entry& entry : table.entries) words.add(groups[entry.group], entry.address_point);
  const GlobalId global = named_global(mangler_.special("TT", record.type));
  share_linkage(global, record.type, linkage);
  define_words(global, words);
}

void Unit::define_vtable_group(GlobalId global, const VtableGroup& group) {
  Words words;
  for (const VtableEntry& entry : group.entries) {
    if (entry.kind == VtableEntry::Kind::Function) {
      words.add(vtable_function(entry));
    } else if (entry.kind == VtableEntry::Kind::TypeInfo && language.rtti) {
      words.add(type_info(group.record->type));
    } else {
      words.add(entry.number);
    }
  }
  define_words(global, words);
}

GlobalId Unit::vtable_function(const VtableEntry& entry) {
  const Function& function = *entry.function;
  if (function.is_pure) return library_function("__cxa_pure_virtual");
  if (function.is_deleted) return library_function("__cxa_deleted_virtual");
  const GlobalId global = global_of(function, entry.variant);
  return entry.thunk.is_needed() ? library_function(mangler_.thunk(function, entry.variant, entry.thunk)) : global;
}

}  // namespace quern::lower
