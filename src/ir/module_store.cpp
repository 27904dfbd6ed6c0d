#include "ir/module_store.h"

namespace quern::ir {

Function& ModuleStore::begin_function() { return *functions_.emplace_back(std::make_unique<Function>()); }

void ModuleStore::end_function(Function& function) {
  module_.mark_defined(function.global);
  definitions_.push_back({.function = &function});
}

void ModuleStore::define_variable(GlobalId id, const Data& data) {
  module_.mark_defined(id);
  definitions_.push_back(
      {.variable = id, .data = {module_.arena.copy(data.bytes), module_.arena.copy(data.references)}});
}

void ModuleStore::add_assembly(std::string_view text, u32 source) {
  definitions_.push_back({.assembly = module_.arena.copy_string(text), .source = source});
}

void ModuleStore::forward_to(Sink& sink) {
  for (const Definition& definition : definitions_) {
    if (definition.function) {
      Function& function = sink.begin_function();
      function = std::move(*definition.function);
      sink.end_function(function);
    } else if (definition.variable) {
      sink.define_variable(definition.variable, definition.data);
    } else {
      sink.add_assembly(definition.assembly, definition.source);
    }
  }
  sink.finish();
}

}  // namespace quern::ir
