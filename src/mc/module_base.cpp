// The part of a module that does not depend on its output.
#include "mc/module_base.h"

#include "base/format.h"
#include "mc/text.h"

namespace quern::mc {

std::unique_ptr<Module> make_module(const OutputOptions& options) {
  return options.text ? make_text_module(options) : make_object_module(options);
}

void ModuleBase::add_standard_sections() {
  section({".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR});
  section({".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE});
  section({".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE});
}

SectionId ModuleBase::section(const SectionSpec& spec) {
  NameMap::Entry& entry = spec.comdat
                              ? section_numbers_.insert(format("{}{}{}", spec.name, '\0', spec.comdat.index), &arena_)
                              : section_numbers_.insert(spec.name, &arena_);
  if (entry.value == NameMap::kAbsent) {
    entry.value = sections_.size();
    SectionSpec& kept = sections_.push_back({spec}).spec;
    kept.name = entry.name().substr(0, spec.name.size());
    add_section(kept);
  }
  return SectionId(entry.value);
}

void ModuleBase::switch_to(SectionId section) {
  if (std::exchange(current_, section) != section) enter(section);
}

// The data of a function with a section of its own can be discarded with it: .text.f has .rodata.f.
SectionId ModuleBase::section_for(FunctionCode::PartIndex part) {
  if (part == FunctionCode::kCode) return current_;
  if (!sections_[current_.index].companions[part]) {
    const SectionSpec code = spec_of(current_);
    const std::string_view suffix = code.name.starts_with(".text.") ? code.name.substr(5) : "";
    const std::string name = format("{}{}", part == FunctionCode::kConstants ? ".rodata" : ".gcc_except_table", suffix);
    const SectionId companion = section({.name = name, .comdat = code.comdat});
    sections_[current_.index].companions[part] = companion;
  }
  return sections_[current_.index].companions[part];
}

void ModuleBase::append(const FunctionCode& function) {
  if (function.personality) note_slots(function);
  if (!function.is_text) return add_encoded(function);
  const SectionId home = current_;
  for (const auto index : {FunctionCode::kCode, FunctionCode::kConstants, FunctionCode::kExceptionTable}) {
    const FunctionCode::Part& part = function.parts[index];
    if (part.empty()) continue;
    switch_to(section_for(index));
    align(part.alignment);
    if (index == FunctionCode::kCode) define(function.symbol);
    for (const FunctionCode::TextPiece& piece : part.text) add_text(piece.text, piece.origin);
    if (index == FunctionCode::kCode) end_function(function.symbol);
    switch_to(home);
  }
}

void ModuleBase::note_slots(const FunctionCode& function) {
  if (!contains(personalities_, function.personality)) {
    personalities_.push_back(function.personality);
  }
  std::copy_if(function.types.begin(), function.types.end(), std::back_inserter(types_),
               [](SymbolId type) { return bool(type); });
}

void ModuleBase::add_slots() {
  // A personality's slot is shared by the whole program, so that the linker can merge the CIEs that name it.
  for (const SymbolId personality : personalities_) {
    const std::string slot_name = personality_slot_name(name_of(personality));
    std::string slot, section_name, target;
    append_name(slot, slot_name);
    append_name(section_name, ".data.rel.local." + slot_name);
    append_name(target, name_of(personality));
    add_text(
        format("\t.pushsection\t{1},\"awG\",@progbits,{0},comdat\n\t.hidden\t{0}\n\t.weak\t{0}\n\t.type\t{0}, @object\n"
               "\t.size\t{0}, 8\n\t.balign\t8\n{0}:\n\t.quad\t{2}\n\t.popsection\n",
               slot, section_name, target),
        AssemblyMessage::kNoOrigin);
  }
  if (types_.empty()) return;
  sort_unique(types_);
  switch_to(section({".data.rel.ro", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE}));
  align(8);
  for (const SymbolId type : types_) {
    add_text(type_slot_name(type) + ":\n", AssemblyMessage::kNoOrigin);
    address(type);
  }
}

bool ModuleBase::finish() {
  add_slots();
  return complete();
}

}  // namespace quern::mc
