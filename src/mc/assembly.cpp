// Records sections, symbols and their contents.
#include "mc/assembly.h"

#include "base/build_paths.h"
#include "mc/layout.h"
#include "mc/object_builder.h"
#include "mc/section_syntax.h"
#include "mc/x86_64/machine.h"

namespace quern::mc {
namespace {

struct UsualSection {
  std::string_view name;  // also covers the names that continue with a dot
  u32 type;
  u64 flags;
};

constexpr u64 kWritable = SHF_ALLOC | SHF_WRITE, kExecutable = SHF_ALLOC | SHF_EXECINSTR;
constexpr UsualSection kUsualSections[] = {
    {".text", SHT_PROGBITS, kExecutable},
    {".data", SHT_PROGBITS, kWritable},
    {".bss", SHT_NOBITS, kWritable},
    {".rodata", SHT_PROGBITS, SHF_ALLOC},
    {".tdata", SHT_PROGBITS, kWritable | SHF_TLS},
    {".tbss", SHT_NOBITS, kWritable | SHF_TLS},
    {".init", SHT_PROGBITS, kExecutable},
    {".fini", SHT_PROGBITS, kExecutable},
    {".init_array", SHT_INIT_ARRAY, kWritable},
    {".fini_array", SHT_FINI_ARRAY, kWritable},
    {".preinit_array", SHT_PREINIT_ARRAY, kWritable},
    {".ldata", SHT_PROGBITS, kWritable | kLargeSection},
    {".lbss", SHT_NOBITS, kWritable | kLargeSection},
    {".lrodata", SHT_PROGBITS, SHF_ALLOC | kLargeSection},
    {".note.GNU-stack", SHT_PROGBITS, 0},
    {".note", SHT_NOTE, 0},
};

// Keys other than a plain name have a NUL, which no name has.
std::string composite_key(std::string_view name, u32 first, u32 second) {
  return format("{}{}{},{}", name, '\0', first, second);
}

}  // namespace

Assembly::Assembly(object::Object& object, Arch arch) : machine(machine_of(arch)), object_(object) {
  object.machine = machine.elf_machine;
  for (const std::string_view name : {".text", ".data", ".bss"}) find_or_add_section({name});
  switch_to(Module::kText);
}

SectionId Assembly::add_section(std::string_view name) {
  sections_.push_back(std::make_unique<Section>());
  object::Section& out = sections_.back()->out;
  out.name = name;
  for (const UsualSection& usual : kUsualSections) {
    if (!name.starts_with(usual.name) || (name.size() > usual.name.size() && name[usual.name.size()] != '.')) continue;
    out.type = usual.type;
    out.flags = usual.flags;
    break;
  }
  if (out.type == SHT_INIT_ARRAY || out.type == SHT_FINI_ARRAY || out.type == SHT_PREINIT_ARRAY) out.entry_size = 8;
  return SectionId(sections_.size() - 1);
}

std::pair<SectionId, bool> Assembly::find_or_add_section(const SectionKey& key) {
  NameMap::Entry& entry = !key.group && key.unique == ~0u
                              ? section_names_.insert(key.name, &arena())
                              : section_names_.insert(composite_key(key.name, key.group.index, key.unique), &arena());
  const bool is_new = entry.value == NameMap::kAbsent;
  if (is_new) {
    entry.value = add_section(entry.name().substr(0, key.name.size())).index;
    sections_.back()->group = key.group;
  }
  return {SectionId(entry.value), is_new};
}

SectionId Assembly::subsection(SectionId id, i32 number) {
  if (section(id).parent) id = section(id).parent;
  if (number == 0) return id;
  NameMap::Entry& entry = section_names_.insert(composite_key("", id.index, number) + '.', &arena());
  if (entry.value == NameMap::kAbsent) {
    entry.value = add_section(section(id).out.name).index;
    Section& added = *sections_.back();
    added.out.type = section(id).out.type;
    added.out.flags = section(id).out.flags;
    added.group = section(id).group;
    added.parent = id;
    added.subsection = number;
  }
  return SectionId(entry.value);
}

void Assembly::expect_text(std::string_view text) {
  lasting_text_ = text;
  // Room that is never touched costs nothing, and moving a table does.
  constexpr std::size_t kBytesPerSymbol = 64;
  symbols_.reserve(text.size() / kBytesPerSymbol);
  details_.reserve(text.size() / kBytesPerSymbol);
  symbol_names_.reserve(text.size() / kBytesPerSymbol);
}

SymbolId Assembly::intern(std::string_view name, bool copy_name) {
  const bool lasts = name.data() >= lasting_text_.data() && name.data() < lasting_text_.data() + lasting_text_.size();
  NameMap::Entry& entry = symbol_names_.insert(name, copy_name && !lasts ? &arena() : nullptr);
  if (entry.value == NameMap::kAbsent) {
    entry.value = symbols_.size();
    symbols_.push_back({.name = entry.name()});
  }
  return SymbolId(entry.value);
}

SymbolId Assembly::make_internal(std::string_view description) {
  symbols_.push_back({.name = description, .is_internal = true});
  return SymbolId(symbols_.size() - 1);
}

SymbolId Assembly::make_label() {
  const SymbolId id = make_internal(".");
  define(id);
  return id;
}

SymbolId Assembly::start_of(SectionId id) {
  if (!section(id).start) {
    section(id).start = make_internal(section(id).out.name);
    symbols_.back().state = Symbol::State::Label;
    symbols_.back().section = id;
  }
  return section(id).start;
}

bool Assembly::claim_definition(SymbolId id) {
  ++epoch_;
  if (symbol(id).state == Symbol::State::Undefined) return true;
  error("symbol '{}' is already defined", symbol(id).name);
  return false;
}

void Assembly::define_at(SymbolId id, Position position) {
  if (!claim_definition(id)) return;
  Symbol& label = symbol(id);
  label.state = Symbol::State::Label;
  label.section = current_id_;
  label.position = position;
}

void Assembly::equate(SymbolId id, const Value& value) {
  if (claim_definition(id)) set_formula(id, Operator::Add, value, {});
}

SymbolId Assembly::renew(SymbolId id) {
  const Symbol old = symbol(id);
  if (old.state != Symbol::State::Equated && old.state != Symbol::State::Register) return id;
  symbol(id).is_internal = true;
  symbol(id).binding = Binding::Local;
  symbol_names_.insert(old.name, nullptr).value = symbols_.size();
  symbols_.push_back({.name = old.name, .binding = old.binding, .type = old.type, .visibility = old.visibility});
  return SymbolId(symbols_.size() - 1);
}

void Assembly::define_common(SymbolId id, u64 size, u64 alignment) {
  if (symbol(id).is_declared_local) {
    // After the rest of .bss, so that it cannot split an object that is being defined there.
    const SectionId previous = current_id_;
    switch_to(subsection(Module::kBss, 1));
    align(alignment);
    define(id);
    add_fill({static_cast<i64>(size)}, 0, 1);
    switch_to(previous);
  } else if (symbol(id).state == Symbol::State::Common || claim_definition(id)) {
    symbol(id).state = Symbol::State::Common;
    symbol(id).value = std::max<u64>(symbol(id).value, alignment);
  }
  symbol(id).size = std::max(symbol(id).size, size);
  if (symbol(id).type == SymbolType::None) symbol(id).type = SymbolType::Object;
}

void Assembly::add_version(SymbolId id, std::string_view versioned_name, bool hides_original) {
  versions_.push_back({id, location, arena().copy_string(versioned_name), hides_original});
}

bool Assembly::has_room(u64 count) {
  if (count <= limits::kSectionBytes && bytes().size() + count <= limits::kSectionBytes) return true;
  error("section '{}' would be larger than 2 GiB", current_->out.name);
  return false;
}

void Assembly::add_data(const Value& value, u32 size) {
  if (value.is_constant()) {
    const u64 excess = size < 8 ? ~u64{0} << 8 * size : 0;
    if ((value.constant & excess) && (wrapping_negate(value.constant) & excess)) {
      report(location, format("{:#x} is truncated to {} bits", value.constant, 8 * size), true);
    }
    return put_integer(bytes(), value.constant, size);
  }
  const u32 relocation = machine.data_relocation(value.modifier, size, false);
  if (relocation == 0 && value.modifier != Modifier::None)
    return error("@{} does not fit data of {} bytes", x86_64::name_of(value.modifier), size);
  // With no relocation of this size, the value must turn out to be a constant.
  if (relocation == 0) return add_fragment({.amount = size}, {.value = value, .kind = FragmentDetail::Kind::Number});
  add_fixup(current_->here(), relocation, value);
  put_integer(bytes(), 0, size);
}

void Assembly::add_fragment(Fragment fragment, FragmentDetail detail) {
  fragment.offset = bytes().size();
  fragment.detail = details_.size();
  detail.location = location;
  current_->fragments.add(fragment);
  details_.push_back(detail);
}

void Assembly::add_leb(const Value& value, bool is_signed) {
  if (value.is_constant()) return put_leb(bytes(), value.constant, is_signed);
  add_fragment({.amount = 1},
               {.value = value, .kind = is_signed ? FragmentDetail::Kind::Sleb : FragmentDetail::Kind::Uleb});
}

void Assembly::add_fill(const Value& count, u64 fill, u32 fill_size) {
  if (fill_size == 0) return;
  // A large run of zeros in .bss takes no memory here either.
  constexpr i64 kSmall = 256;
  if (!count.is_constant() || count.constant < 0 || (current_->out.type == SHT_NOBITS && count.constant > kSmall)) {
    return add_fragment({}, {.value = count, .fill = fill, .fill_size = static_cast<u8>(fill_size)});
  }
  const u64 size = std::min<u64>(count.constant, limits::kSectionBytes + 1) * fill_size;
  if (has_room(size)) write_fill(bytes().extend(size), size, fill, fill_size);
}

void Assembly::add_origin(const Value& address, u8 fill) {
  add_fragment({.kind = Fragment::Kind::Origin}, {.value = address, .fill = fill});
}

void Assembly::align(u64 alignment, u32 max_skip, std::optional<u64> fill, u32 fill_size) {
  if (alignment <= 1) return;
  if (alignment > kMaxAlignment) return error("an alignment may be at most {}", kMaxAlignment);
  current_->out.alignment = std::max(current_->out.alignment, alignment);
  const bool is_code = (current_->out.flags & SHF_EXECINSTR) &&
                       (!fill || (machine.arch == Arch::X86_64 && *fill == x86_64::kNop && fill_size == 1));
  if (is_code && current_->contents == Section::Contents::Data && alignment > machine.instruction_alignment)
    start_code();
  if (current_->fragments.count() != 0 || current_->parent) {
    return add_fragment({.kind = Fragment::Kind::Align, .limit = max_skip, .amount = static_cast<i64>(alignment)},
                        {.fill = fill.value_or(0),
                         .kind = is_code ? FragmentDetail::Kind::Nops : FragmentDetail::Kind::Fill,
                         .fill_size = static_cast<u8>(fill_size)});
  }
  const u64 padding = align_up(bytes().size(), alignment) - bytes().size();
  if (padding == 0 || padding > max_skip || !has_room(padding)) return;
  if (is_code) return machine.write_nops(bytes().extend(padding), padding);
  write_fill(bytes().extend(padding), padding, fill.value_or(0), fill_size);
}

void Assembly::add_branch(Fragment branch, const Value& target) {
  branch.kind = Fragment::Kind::Branch;
  add_fragment(branch, {.value = target, .kind = FragmentDetail::Kind::Branch});
}

void Assembly::add_mapping_symbol(Section::Contents contents, Position position) {
  current_->contents = contents;
  symbols_.push_back({.name = contents == Section::Contents::Code ? "$x" : "$d"});
  define_at(SymbolId(symbols_.size() - 1), position);
}

void Assembly::start_code() {
  current_->out.alignment = std::max<u64>(current_->out.alignment, machine.instruction_alignment);
  if (current_->contents == Section::Contents::Data) align(machine.instruction_alignment, ~0u, 0);
  add_mapping_symbol(Section::Contents::Code, current_->here());
}

void Assembly::note_data(Position start) {
  const bool holds_code = (current_->out.flags & SHF_EXECINSTR) || current_->contents == Section::Contents::Code;
  if (holds_code && current_->contents != Section::Contents::Data) add_mapping_symbol(Section::Contents::Data, start);
}

void Assembly::set_source_file(u32 number, std::string_view directory, std::string_view name) {
  if (number >= source_files_.size()) source_files_.resize(number + 1);
  PrefixMap map;
  for (const std::string& mapping : prefix_maps) add_mapping(map, mapping);
  const auto mapped = [&](std::string_view path) { return arena().copy_string(mapped_path(map, path)); };
  source_files_[number] = {mapped(directory), mapped(name)};
}

void Assembly::add_file_symbol(std::string_view name) {
  object_.symbols.push_back(
      {.name = arena().copy_string(name), .placement = object::Placement::Absolute, .type = SymbolType::File});
}

void Assembly::mark_stack(bool is_executable) {
  section(find_or_add_section({".note.GNU-stack"}).first).out.flags = is_executable ? SHF_EXECINSTR : 0;
}

void Assembly::report(Location where, std::string text, bool is_warning) {
  if (is_warning ? messages_.size() - error_count_ >= kMaxMessages : has_too_many_errors()) return;
  error_count_ += !is_warning;
  AssemblyMessage message{.text = std::move(text), .is_warning = is_warning};
  sources.locate(where, message);
  messages_.push_back(std::move(message));
}

bool Assembly::finish() {
  location = 0;
  if (!has_errors()) Layout(*this).run();
  if (!has_errors() && layout_listener) layout_listener->laid_out();
  if (!has_errors()) ObjectBuilder(*this).run();
  return !has_errors();
}

}  // namespace quern::mc
