// Which references are settled here and which symbol a relocation names follow GNU as, because linkers count on it.
#include "mc/object_builder.h"

#include "mc/frame_writer.h"
#include "mc/line_writer.h"
#include "mc/x86_64/machine.h"
#include "object/relocation.h"

namespace quern::mc {
namespace {

using object::Placement;
using object::RelocationFormula;
using State = Symbol::State;

bool is_relative(RelocationFormula formula) {
  return formula == RelocationFormula::PcRelative || formula == RelocationFormula::PltPcRelative;
}

// A label that nothing outside the file can replace.
bool is_fixed_label(const Symbol& symbol) {
  return symbol.state == State::Label && symbol.binding == Binding::Local &&
         symbol.type != SymbolType::IndirectFunction;
}

}  // namespace

inline const object::RelocationInfo& ObjectBuilder::info_of(u32 relocation) const {
  return object_.machine == EM_X86_64 ? object::x86_64_relocation(relocation) : object::aarch64_relocation(relocation);
}

void ObjectBuilder::run() {
  settle_sizes();
  settle_aliases();
  if (assembly_.machine.has_mapping_symbols) drop_empty_mappings();
  if (assembly_.has_eh_frame) write_frames(assembly_, assembly_.sections_.size(), FrameFormat::Eh);
  if (assembly_.has_debug_frame) write_frames(assembly_, assembly_.sections_.size(), FrameFormat::Debug);
  write_line_table(assembly_, assembly_.sections_.size(), assembly_.source_files_);
  number_sections();
  global_offset_table_ = assembly_.find_symbol("_GLOBAL_OFFSET_TABLE_");

  // Symbols keep the order in which they were first named.
  for (u32 i = 0; i < assembly_.symbols_.size(); ++i) {
    if (is_wanted(assembly_.symbols_[i])) output(SymbolId(i));
  }
  for (u32 i = 0; i < assembly_.sections_.size(); ++i) flatten(SectionId(i));
  for (const auto& section : assembly_.sections_) {
    if (section->group) output(section->group);
  }
  for (u32 i = 0; i < assembly_.symbols_.size(); ++i) {
    if (assembly_.symbols_[i].output) describe(SymbolId(i));
  }
  add_versions();
  move_sections();
}

void ObjectBuilder::settle_sizes() {
  for (const Assembly::PendingSize& pending : assembly_.sizes_) {
    const Value size = assembly_.evaluate(pending.size);
    Symbol& symbol = assembly_.symbol(pending.symbol);
    symbol.size = size.constant;
    if (!size.is_constant())
      assembly_.report(pending.location, format("the size of '{}' is not a constant", symbol.name), false);
  }
}

// A name for a place becomes a label in its own right, with its own binding.
void ObjectBuilder::settle_aliases() {
  for (u32 i = 0; i < assembly_.symbols_.size(); ++i) {
    Symbol& alias = assembly_.symbols_[i];
    if (alias.state != State::Equated || alias.is_internal || alias.is_weak_reference) continue;
    const Value value = assembly_.evaluate({.symbol = SymbolId(i)});
    if (value.is_constant()) continue;
    if (!value.symbol || value.subtracted || value.modifier != Modifier::None ||
        assembly_.symbol(value.symbol).state != State::Label) {
      if (alias.binding == Binding::Local) continue;
      assembly_.report(assembly_.formulas_[alias.value].location,
                       format("global symbol '{}' is set to something that this file does not define", alias.name),
                       false);
      continue;
    }
    const Symbol& label = assembly_.symbol(value.symbol);
    alias.state = State::Label;
    alias.section = label.section;
    alias.position = label.position;
    alias.value = wrapping_add(label.value, value.constant);
    if (alias.type == SymbolType::None) alias.type = label.type;
    if (alias.size == 0 && value.constant == 0) alias.size = label.size;
  }
  ++assembly_.epoch_;
}

// Of two mapping symbols at one address, only the later says what is there.
void ObjectBuilder::drop_empty_mappings() {
  std::vector<Symbol*> latest(assembly_.sections_.size());
  for (Symbol& symbol : assembly_.symbols_) {
    if (symbol.state != State::Label || (symbol.name != "$x" && symbol.name != "$d")) continue;
    Symbol* const earlier = std::exchange(latest[symbol.section.index], &symbol);
    if (earlier && assembly_.address_of(*earlier) == assembly_.address_of(symbol)) earlier->is_internal = true;
  }
}

void ObjectBuilder::number_sections() {
  u32 count = 0;
  for (const auto& section : assembly_.sections_)
    section_outputs_.push_back(section->parent ? object::SectionId() : object::SectionId(count++));
  section_symbols_.resize(section_outputs_.size());
}

void ObjectBuilder::flatten(SectionId id) {
  Section& section = assembly_.section(id);
  object::Section& out = section.out;
  if (out.type == SHT_NOBITS) {
    const auto is_zeros = [&](const Fragment& fragment) {
      const FragmentDetail& detail = assembly_.details_[fragment.detail];
      return detail.fill == 0 &&
             (detail.kind == FragmentDetail::Kind::Fill || detail.kind == FragmentDetail::Kind::Nops);
    };
    const auto fragments = section.fragments.all();
    if (!section.fixups.empty() ||
        !std::all_of(out.bytes.begin(), out.bytes.end(), [](u8 byte) { return byte == 0; }) ||
        !std::all_of(fragments.begin(), fragments.end(), is_zeros)) {
      assembly_.report(0, format("section '{}' can hold only zeros", out.name), false);
    }
    out.zero_size = section.fragments.address(section.here());
    out.bytes.clear();
    return;
  }

  out.relocations.reserve(section.fixups.size());
  u32 next_fixup = 0;
  // In the order of their addresses, because linkers look at a relocation's neighbours.
  const auto resolve_fixups_before = [&](u32 fragment) {
    for (; next_fixup < section.fixups.size() && section.fixups[next_fixup].position.fragment < fragment;
         ++next_fixup) {
      const Fixup& fixup = section.fixups[next_fixup];
      assembly_.location = fixup.location;
      resolve(id, section.fragments.address(fixup.position), fixup.relocation,
              {fixup.addend, fixup.symbol, fixup.subtracted});
    }
  };
  if (section.fragments.count() != 0) {
    const Bytes fixed = std::move(out.bytes);
    u32 number = 0;
    section.fragments.flatten(fixed, out.bytes.extend(fixed.size() + section.fragments.growth()),
                              [&](const Fragment& fragment, u8* place, u64 size) {
                                resolve_fixups_before(++number);
                                write_fragment(id, fragment, place, size);
                              });
  }
  resolve_fixups_before(~0u);
}

void ObjectBuilder::write_fragment(SectionId id, const Fragment& fragment, u8* place, u64 size) {
  const FragmentDetail& detail = assembly_.details_[fragment.detail];
  const FragmentList& fragments = assembly_.section(id).fragments;
  const u64 end = fragments.address(fragment) + size;
  switch (detail.kind) {
  case FragmentDetail::Kind::Nops: return assembly_.machine.write_nops(place, size);
  case FragmentDetail::Kind::Fill: return write_fill(place, size, detail.fill, detail.fill_size);
  case FragmentDetail::Kind::Number: return write_fill(place, size, detail.fill, size);
  case FragmentDetail::Kind::Uleb:
  case FragmentDetail::Kind::Sleb:
    return write_leb(place, detail.fill, detail.kind == FragmentDetail::Kind::Sleb, size);
  case FragmentDetail::Kind::Branch: break;
  }
  assembly_.location = detail.location;
  if (!detail.value.symbol) {
    const i64 distance = fragments.address(fragment.target) + fragment.amount - end;
    if (!fits_i32(distance)) assembly_.error("the branch does not reach its target");
    return assembly_.machine.write_branch(place, fragment.opcode, size, distance);
  }
  assembly_.machine.write_branch(place, fragment.opcode, size, 0);
  Value target = detail.value;
  target.constant = wrapping_add(target.constant, -4);
  target.modifier = Modifier::None;
  resolve(id, end - 4, x86_64::relocation_type(Modifier::None, 4, x86_64::FieldKind::Branch), target);
}

// `symbol - label`, with the label in the field's own section, is a PC-relative reference.
bool ObjectBuilder::make_pc_relative(SectionId id, u64 offset, u32& relocation, Value& value) {
  const Symbol& label = assembly_.symbol(value.subtracted);
  const object::RelocationInfo& info = info_of(relocation);
  if (label.state != State::Label || label.section != id || info.field != object::RelocationField::Data) return false;
  if (info.formula == RelocationFormula::Absolute) {
    relocation = assembly_.machine.data_relocation(Modifier::None, info.size, true);
  } else if (info.formula != RelocationFormula::PltPcRelative && info.formula != RelocationFormula::GotSlotPcRelative) {
    return false;
  }
  value.constant = wrapping_add(value.constant, offset - assembly_.address_of(label));
  value.subtracted = {};
  return true;
}

void ObjectBuilder::resolve(SectionId id, u64 offset, u32 relocation, const Value& given) {
  Section& section = assembly_.section(id);
  Value value = assembly_.evaluate(given);
  for (const SymbolId used : {value.symbol, value.subtracted}) {
    if (!used) continue;
    const Symbol& symbol = assembly_.symbol(used);
    if (symbol.state == State::Equated) return assembly_.error("the expression is too complex for a relocation");
    if (symbol.state == State::Register) return assembly_.error("'{}' is a register", symbol.name);
    if (symbol.state == State::Undefined && symbol.is_internal)
      return assembly_.error("local label '{}' is not defined", symbol.name);
  }
  if (value.modifier != Modifier::None) {
    const object::RelocationInfo& plain = info_of(relocation);
    relocation = assembly_.machine.data_relocation(value.modifier, plain.size, is_relative(plain.formula));
    if (relocation == 0) return assembly_.error("@{} does not fit here", x86_64::name_of(value.modifier));
  }
  if (value.subtracted && !make_pc_relative(id, offset, relocation, value)) {
    return assembly_.error("cannot subtract '{}': it is not defined in this section or in that of the other operand",
                           assembly_.symbol(value.subtracted).name);
  }

  const object::RelocationInfo& info = info_of(relocation);
  const Symbol* symbol = value.symbol ? &assembly_.symbol(value.symbol) : nullptr;
  i64 result = value.constant;
  if (symbol && is_relative(info.formula) && !info.is_paged() && is_fixed_label(*symbol) && symbol->section == id) {
    result = wrapping_add(result, assembly_.address_of(*symbol) - offset);
  } else if (symbol ||
             (info.formula != RelocationFormula::Absolute && info.field != object::RelocationField::PageOffset)) {
    return relocate(section, offset, relocation, value);
  }
  // A constant in unsigned data may be negative.
  const bool is_data = info.field == object::RelocationField::Data;
  if (!info.fits(result) && !(is_data && info.range == object::RelocationRange::Unsigned && fits_i32(result))) {
    assembly_.error("the {} {} does not fit in {} bits", symbol && !is_data ? "distance" : "value", result, info.bits);
  } else if (!info.is_aligned(result)) {
    assembly_.error("the address is not a multiple of {}", 1 << info.shift);
  }
  info.write(section.out.bytes.data() + offset, result);
}

void ObjectBuilder::relocate(Section& section, u64 offset, u32 relocation, const Value& value) {
  const object::RelocationInfo& info = info_of(relocation);
  object::Relocation& out = section.out.relocations.push_back({offset, relocation, {}, value.constant});
  if (!value.symbol) {
    if (relocation == R_X86_64_PLT32) out.type = R_X86_64_PC32;
    return;
  }
  Symbol& symbol = assembly_.symbol(value.symbol);
  if (value.symbol == global_offset_table_ && object_.machine == EM_X86_64 &&
      info.formula == RelocationFormula::PcRelative) {
    out.type = info.size == 8 ? R_X86_64_GOTPC64 : R_X86_64_GOTPC32;
  }
  if (is_fixed_label(symbol) && (is_relative(info.formula) || info.formula == RelocationFormula::Absolute)) {
    if (relocation == R_X86_64_PLT32) out.type = R_X86_64_PC32;
    // In a section of merged pieces, the symbol says which piece is meant and the addend may point outside it.
    const Section& home = assembly_.section(symbol.section);
    const bool picks_piece =
        (home.out.flags & SHF_MERGE) &&
        (value.constant != 0 || (is_relative(info.formula) && info.field == object::RelocationField::Data));
    // If a group is discarded, a name makes the better message.
    const bool enters_group = home.group && &home != &section && !symbol.is_internal && !symbol.name.starts_with(".L");
    if (!picks_piece && !enters_group) {
      out.addend = wrapping_add(out.addend, assembly_.address_of(symbol));
      out.symbol = section_symbol(symbol.section);
      return;
    }
  }
  (value.is_weak ? symbol.is_used_weakly : symbol.is_used) = true;
  if (info.is_thread_local()) symbol.type = SymbolType::ThreadLocal;
  out.symbol = output(value.symbol);
}

object::SymbolId ObjectBuilder::output(SymbolId id) {
  Symbol& symbol = assembly_.symbol(id);
  if (!symbol.output) {
    symbol.output = object::SymbolId(object_.symbols.size());
    object_.symbols.push_back({});
  }
  return symbol.output;
}

object::SymbolId ObjectBuilder::section_symbol(SectionId id) {
  object::SymbolId& known = section_symbols_[id.index];
  if (!known) {
    known = object::SymbolId(object_.symbols.size());
    object_.symbols.push_back(
        {.section = section_outputs_[id.index], .placement = Placement::InSection, .type = SymbolType::Section});
  }
  return known;
}

// Whether it is in the symbol table even if no relocation names it.
bool ObjectBuilder::is_wanted(const Symbol& symbol) const {
  if (symbol.is_internal || symbol.is_weak_reference || symbol.state == State::Register) return false;
  if (symbol.state == State::Undefined) return symbol.binding == Binding::Global;
  if (symbol.binding != Binding::Local || symbol.state == State::Common) return true;
  if (symbol.name.starts_with(".L") && !assembly_.keeps_temporary_symbols) return false;
  return symbol.state == State::Label ||
         assembly_.evaluate({.symbol = SymbolId(&symbol - assembly_.symbols_.data())}).is_constant();
}

void ObjectBuilder::describe(SymbolId id) {
  const Symbol& symbol = assembly_.symbol(id);
  object::Symbol& out = object_.symbols[symbol.output.index];
  out = {.name = symbol.name,
         .size = symbol.size,
         .binding = symbol.binding,
         .type = symbol.type,
         .visibility = symbol.visibility};
  switch (symbol.state) {
  case State::Label:
    out.placement = Placement::InSection;
    out.section = section_outputs_[symbol.section.index];
    out.value = assembly_.address_of(symbol);
    if (assembly_.section(symbol.section).out.flags & SHF_TLS) out.type = SymbolType::ThreadLocal;
    break;
  case State::Equated:
    out.placement = Placement::Absolute;
    out.value = assembly_.evaluate({.symbol = id}).constant;
    break;
  case State::Common:
    out.placement = Placement::Common;
    out.value = symbol.value;
    if (out.binding == Binding::Local) out.binding = Binding::Global;
    break;
  default:
    if (out.binding == Binding::Local && (symbol.is_used || symbol.is_used_weakly)) {
      out.binding = symbol.is_used ? Binding::Global : Binding::Weak;
    }
    break;
  }
}

// .symver adds a second name to a definition, and renames a reference.
void ObjectBuilder::add_versions() {
  for (const Assembly::Version& version : assembly_.versions_) {
    const Symbol& symbol = assembly_.symbol(version.symbol);
    const bool is_defined = symbol.state != State::Undefined;
    if (!is_defined && !symbol.output) continue;
    if (!symbol.output) {
      output(version.symbol);
      describe(version.symbol);
    }
    std::string name(version.name);
    const std::size_t either = name.find("@@@");
    if (either != std::string::npos) name.erase(either, is_defined ? 1 : 2);
    if (!is_defined && name.find("@@") != std::string::npos) {
      assembly_.report(version.location,
                       format("'{}' is not defined, so it cannot be the default version", symbol.name), false);
    }
    object::Symbol& original = object_.symbols[symbol.output.index];
    const bool renames = !is_defined || either != std::string::npos || version.hides_original;
    (renames ? original : object_.symbols.push_back(original)).name = assembly_.arena().copy_string(name);
  }
}

void ObjectBuilder::move_sections() {
  std::vector<object::GroupId> group_of_signature(object_.symbols.size());
  object_.sections.reserve(assembly_.sections_.size());
  for (const auto& section : assembly_.sections_) {
    if (section->parent) continue;
    if (section->group) {
      const object::SymbolId signature = assembly_.symbol(section->group).output;
      object::GroupId& group = group_of_signature[signature.index];
      if (!group) {
        group = object::GroupId(object_.groups.size());
        object_.groups.push_back({signature, section->is_comdat});
      }
      section->out.group = group;
    }
    if (section->linked) {
      const Symbol& linked = assembly_.symbol(section->linked);
      if (linked.state == State::Label) {
        section->out.linked = section_outputs_[linked.section.index];
      } else {
        assembly_.report(
            0, format("section '{}' is linked to '{}', which is not a label", section->out.name, linked.name), false);
      }
    }
    object_.sections.push_back(std::move(section->out));
  }
}

}  // namespace quern::mc
