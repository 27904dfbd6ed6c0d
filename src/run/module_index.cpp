#include "run/module_index.h"

namespace quern::run {

using namespace ir;

ModuleIndex::ModuleIndex(const pipeline::KeptModule& source) : kept(source), module(source.store->module()) {
  entries.resize(module.global_count());
  const std::span<const ModuleStore::Definition> definitions = kept.store->definitions();
  for (const ModuleStore::Definition& definition : definitions) {
    if (definition.function) (*this)[definition.function->global].body = definition.function;
    if (definition.variable) (*this)[definition.variable].data = &definition.data;
  }
  for (const ModuleStore::Definition& definition : definitions) {
    const GlobalId id = definition.function ? definition.function->global : definition.variable;
    if (id) (*this)[id].is_needed |= module[id].linkage != Linkage::InlineOnly;
    if (definition.function) read(*definition.function);
    for (const DataReference& reference : definition.data.references) {
      (*this)[reference.target].is_needed = true;
      if (reference.minus) (*this)[reference.minus].is_needed = true;
    }
  }
}

const Function* ModuleIndex::forced_callee(const Inst& inst) const {
  if (!is_call(inst.op) || !inst.args[0].is_global()) return nullptr;
  const Function* body =
      module[inst.args[0].global()].has(kAttrAlwaysInline) ? (*this)[inst.args[0].global()].body : nullptr;
  // A label has one number, which its copies could not share.
  return body && std::ranges::none_of(body->blocks, [](const Block& block) { return bool(block.label); }) ? body
                                                                                                          : nullptr;
}

void ModuleIndex::read(const Function& function) {
  const auto need = [&](GlobalId id) {
    if (id) (*this)[id].is_needed = true;
  };
  const auto note_type = [&](Type type) {
    has_wide_numbers |= type == Type::I128 || type == Type::F16 || type == Type::F128;
  };
  for_each_inst(function, [&](const Inst& inst) {
    note_type(inst.type);
    if (is_call(inst.op) && inst.args[0].is_global()) ++(*this)[inst.args[0].global()].call_count;
    // Some functions that are always inlined exist nowhere else.
    const Function* inlined = forced_callee(inst);
    has_forced_calls |= inlined != nullptr;
    bool skips_operand = inlined && inlined != &function;
    function.for_each_operand(inst, [&](Value operand) {
      if (!std::exchange(skips_operand, false) && operand.is_global()) need(operand.global());
    });
  });
  instruction_count += function.insts.size();
  const Global& global = module[function.global];
  defines_library_function |= !global.is_local() && global.linkage != Linkage::InlineOnly &&
                              std::ranges::count(kLibraryFunctions, global.name) != 0;
  has_assembly |= !function.asms.empty();
  for (const Constant& constant : function.constants) note_type(constant.type);
  for (const Pad& pad : function.pads) {
    need(runtime_function(RuntimeFunction::UnwindResume));
    need(function.personality);
    std::ranges::for_each(pad.catches, need);
    std::ranges::for_each(pad.allowed, need);
  }
}

}  // namespace quern::run
