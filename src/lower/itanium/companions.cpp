// The symbols that C++ adds to a function or variable: variants, thunks, guards, temporaries and initializers.
#include "lower/function_lowering.h"

namespace quern::lower {

void Unit::define_structor(const Function& function) {
  const auto prepare = [&](Variant variant) {
    const GlobalId global = declare(function, variant);
    describe(function, module[global]);
    return global;
  };
  symbol_of(function).is_lowered = true;
  const GlobalId base = prepare(Variant::Base);
  const GlobalId deleting = function.is_virtual ? prepare(Variant::Deleting) : GlobalId();
  export_complete_variant(function);
  lowering_->define(function, base, Variant::Base);
  if (!function.owner()->virtual_bases.empty() || function.linkage == Linkage::InlineOnly) {
    lowering_->define(function, prepare(Variant::Complete), Variant::Complete);
  }
  if (!deleting) return;
  lowering_->define_deleting_destructor(function, deleting);
  define_thunks(function, Variant::Complete);
  define_thunks(function, Variant::Deleting);
}

// Without virtual bases the complete-object variant is another name for the base-object one. It is left out where
// every user has its own copy.
void Unit::export_complete_variant(const Function& function) {
  if (!function.owner()->virtual_bases.empty() || function.linkage == Linkage::InlineOnly) return;
  const FunctionSymbol symbol = symbol_of(function);
  const GlobalId base = symbol.variants[static_cast<u8>(Variant::Base)];
  const bool is_exported = function.linkage == Linkage::External || module[base].has(ir::kAttrUsed);
  if (!is_exported && !symbol.variants[static_cast<u8>(Variant::Complete)]) return;
  const GlobalId complete = declare(function, Variant::Complete);
  describe(function, module[complete]);
  module[complete].alias_of = base;
  module.mark_defined(complete);
  if (module[base].linkage != ir::Linkage::LinkOnce) return;
  // The linker may keep this group in place of g++'s, so it must have all that theirs has.
  const GlobalId group = library_function(mangler_.structor_group(function));
  for (const GlobalId member : symbol_of(function).variants) {
    if (!member) continue;
    module[member].group = group;
    module[member].attributes |= ir::kAttrUsed;
  }
}

// g++ puts thunks in the COMDAT group of their function, and a VTT in that of the vtable. A group of ours with the same
// name could displace theirs while it lacks those, so it gets a name of its own.
void Unit::leave_shared_group(GlobalId id) {
  if (module[id].linkage != ir::Linkage::LinkOnce || module[id].group) return;
  const GlobalId group = named_global(std::string(module[id].name) + ".alone");
  module[id].group = group;
}

void Unit::define_thunks(const Function& function, Variant variant) {
  if (function.linkage == Linkage::InlineOnly) return;
  for (const Thunk& thunk : class_tables_->thunks(function)) {
    const GlobalId id = library_function(mangler_.thunk(function, variant, thunk));
    const GlobalId called = global_of(function, variant);
    leave_shared_group(called);
    const ir::Global& target = module[called];
    ir::Global& global = module[id];
    global.linkage = target.linkage;
    global.visibility = target.visibility;
    global.attributes = target.attributes & (ir::kAttrUsed | ir::kAttrNoUnwind);
    // Variable arguments cannot be passed on, so such a thunk is a copy of the function.
    if (function.signature().flags.is_variadic) {
      lowering_->define(function, id, variant, &thunk);
    } else {
      lowering_->define_thunk(function, variant, thunk, id);
    }
  }
}

// An object that is shared between translation units exactly when the variable's definition is.
GlobalId Unit::add_companion(std::string_view name, const Variable& variable, u64 size, u32 alignment) {
  const bool is_thread = variable.storage == Storage::Thread;
  const GlobalId id = named_global(name, is_thread ? ir::GlobalKind::ThreadLocal : ir::GlobalKind::Variable);
  const ir::Global& owner = module[declare(variable)];
  ir::Global& global = module[id];
  global.size = size;
  global.alignment = alignment;
  global.linkage = ir::Linkage::Internal;
  if (owner.linkage == ir::Linkage::LinkOnce) {
    global.linkage = owner.linkage;
    global.visibility = owner.visibility;
    global.attributes |= owner.attributes & ir::kAttrUnique;
  }
  return id;
}

GlobalId Unit::guard_variable(const Variable& variable) {
  const GlobalId guard = add_companion(mangler_.special("GV", variable), variable, kPointerSize, kPointerSize);
  if (!module[guard].is_defined) output.define_variable(guard, {});
  return guard;
}

GlobalId Unit::static_temporary(const Variable& variable, u32 index, QualType type) {
  return add_companion(mangler_.temporary(variable, index), variable, size_of(type), align_of(type));
}

// A weak reference, unless this file turns out to initialize the variable at run time.
GlobalId Unit::thread_initializer(const Variable& variable) {
  const GlobalId global = library_function(mangler_.special("TH", variable));
  if (!module[global].is_defined) module[global].linkage = ir::Linkage::Weak;
  return global;
}

GlobalId Unit::add_internal_function(std::string_view prefix) {
  const std::string_view name = keep(std::string(prefix) + '.' + std::to_string(serial_++));
  return module.add_global({.name = name, .kind = ir::GlobalKind::Function, .linkage = ir::Linkage::Internal});
}

GlobalId Unit::destructor_of(QualType type) {
  if (const Record* record = type.record()) return global_of(*record->destructor);
  return array_destructors_.push_back({add_internal_function("__destroy_array"), type}).global;
}

GlobalId Unit::dso_handle() {
  const GlobalId global = named_global("__dso_handle");
  module[global].visibility = ir::Visibility::Hidden;
  module.publish(global);
  return global;
}

// One function for each priority initializes the variables that have arrived since the last time.
void Unit::define_initializers() {
  constexpr u32 kPerThread = ~u32{0};
  const auto priority_of = [](const Variable* variable) -> u32 {
    const u32 asked = variable->attr_values->constructor_priority;
    return variable->storage == Storage::Thread ? kPerThread : asked != 0 ? asked : ir::Initializer::kDefaultPriority;
  };
  FlatVector<const Variable*> variables = std::move(uninitialized_);
  std::stable_sort(variables.begin(), variables.end(),
                   [&](const Variable* a, const Variable* b) { return priority_of(a) < priority_of(b); });
  for (auto* first = variables.begin(); first != variables.end();) {
    const u32 priority = priority_of(*first);
    auto* last =
        std::find_if(first, variables.end(), [&](const Variable* next) { return priority_of(next) != priority; });
    const GlobalId global = add_internal_function(priority == kPerThread ? "__tls_init" : "_GLOBAL__sub_I");
    if (priority == kPerThread) {
      thread_initializers_.push_back(global);
      thread_variables_.append({first, last});
    } else {
      module.initializers.push_back({global, priority});
    }
    lowering_->define_initializer(global, {first, last});
    first = last;
  }
  while (!array_destructors_.empty()) {
    const ArrayDestructor next = array_destructors_.pop_back();
    lowering_->define_array_destructor(next.global, next.type);
  }
}

// The first use of any of the file's thread_local variables initializes them all.
void Unit::define_thread_initializer() {
  if (thread_variables_.empty()) return;
  const GlobalId all = add_internal_function("__tls_init");
  lowering_->define_thread_initializer(all, thread_initializers_);
  for (const Variable* variable : thread_variables_) {
    const GlobalId id = thread_initializer(*variable);
    const ir::Global& owner = module[declare(*variable)];
    ir::Global& global = module[id];
    global.linkage = owner.linkage == ir::Linkage::LinkOnce ? ir::Linkage::Weak : owner.linkage;
    global.visibility = owner.visibility;
    global.alias_of = all;
    module.mark_defined(id);
  }
}

}  // namespace quern::lower
