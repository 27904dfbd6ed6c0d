#include "explain/linking.h"

#include "explain/object.h"
#include "explain/symbols.h"
#include "inspect/symbols.h"
#include "link/linker.h"

namespace quern::explain {
namespace {

using link::InputSection;
using link::ObjectFile;
using link::OutputSection;
using State = LinkedSymbol::State;

bool is_placed(const InputSection* section) { return section && section->is_live && section->output; }

}  // namespace

u32 LinkRecorder::file_number(const link::InputFile& file) {
  u32& number = file_numbers_[&file];
  if (number != KeyMap::kAbsent) return number;
  const auto* object = file.is_shared ? nullptr : static_cast<const ObjectFile*>(&file);
  const i32 compiled = object ? object->memory_input : -1;
  const bool is_system = compiled < 0 && (file.path.starts_with("/usr/") || file.path.starts_with("/lib"));
  files_.push_back({file.name(),
                    !object                    ? "shared"
                    : file.member_name.empty() ? "object"
                                               : "member",
                    is_system, compiled,
                    std::string(object && object->wanted_symbol ? object->wanted_symbol->name() : "")});
  return number = files_.size() - 1;
}

LinkedSymbol& LinkRecorder::add_defined(const ObjectFile& file, u32 index, const link::Symbol* global) {
  const object::ElfSymbol& entry = file.table.entries[index];
  const object::ElfSection* section =
      entry.is_in_section() ? &file.elf.section(file.table.section_index(entry)) : nullptr;
  sources_.push_back({global, &file, index});
  return symbols_.emplace_back(
      LinkedSymbol{.name = std::string(global ? global->name() : file.table.name(entry)),
                   .state = section && !is_placed(file.section_of(entry)) ? State::Discarded : State::Defined,
                   .is_local = !global,
                   .is_thread_local = entry.type() == STT_TLS,
                   .file = static_cast<i32>(file_number(file)),
                   .letter = inspect::letter_of(file.elf, {.entry = entry, .section = section}),
                   .section = section ? file.elf.name(*section) : "",
                   .offset = section ? entry.value : 0,
                   .size = entry.size});
}

LinkedSymbol& LinkRecorder::global(const link::Symbol& symbol) {
  u32& number = symbol_numbers_[&symbol];
  if (number != KeyMap::kAbsent) return symbols_[number];
  number = symbols_.size();
  if (!symbol.is_external() && symbol.file && !symbol.file->is_shared) {
    const auto& file = static_cast<const ObjectFile&>(*symbol.file);
    if (!file.table.entries[symbol.file_index].is_undefined()) return add_defined(file, symbol.file_index, &symbol);
  }
  sources_.push_back({&symbol, nullptr, 0});
  LinkedSymbol& added = symbols_.emplace_back(LinkedSymbol{std::string(symbol.name()), State::Provided});
  if (symbol.is_undefined()) {
    added.state = symbol.is_missing ? State::Missing : symbol.strongly_used ? State::Dynamic : State::Weak;
  } else if (symbol.file && symbol.file->is_shared) {
    added.state = State::Dynamic;
    added.file = file_number(*symbol.file);
    added.version = static_cast<const link::SharedFile*>(symbol.file)->version_name(symbol.file_index);
    added.size = symbol.file->table.entries[symbol.file_index].size;
  }
  return added;
}

void LinkRecorder::resolved(const link::Linker& linker) {
  for (const ObjectFile* file : linker.objects) file_number(*file);
  for (const link::SharedFile* file : linker.needed_files) file_number(*file);
  for (const ObjectFile* file : linker.objects) {
    const u32 number = file_number(*file);
    for (u32 index = 1; index < file->table.entries.size(); ++index) {
      const object::ElfSymbol& entry = file->table.entries[index];
      if (!file->is_local(index)) {
        LinkedSymbol& symbol = global(file->global(index));
        if (entry.is_undefined()) symbol.users.push_back(number);
      } else if (!files_[number].is_system && entry.is_in_section() &&
                 is_listed(file->elf, {entry, file->table.name(entry)})) {
        add_defined(*file, index, nullptr);
      }
    }
  }
  for (const link::Duplicate& duplicate : linker.duplicates) {
    const u32 rival = file_number(*duplicate.file);
    global(*duplicate.symbol).rivals.push_back(rival);
  }
}

void LinkRecorder::place_symbol(const link::Linker& linker, const Source& source, LinkedSymbol& symbol) const {
  const object::ElfSymbol* entry = source.file ? &source.file->table.entries[source.index] : nullptr;
  const InputSection* section = entry ? source.file->section_of(*entry) : nullptr;
  if (is_placed(section)) {
    // Like nm, count a thread's variable from the start of its block.
    symbol.address = section->address_of(entry->value) - (symbol.is_thread_local ? linker.tls_address : 0);
  } else if (source.global && symbol.state != State::Discarded &&
             (source.global->is_defined() || source.global->section)) {
    section = source.global->section;
    symbol.address = source.global->value;
  }
  if (is_placed(section)) symbol.output_section = section->output->name;
  if (!source.global) return;
  const link::Slots& slots = linker.slots[source.global->slots];
  if (slots.plt != link::Slots::kNone) symbol.plt = linker.plt_address(slots.plt);
  if (slots.got != link::Slots::kNone) symbol.got = linker.got_address(slots.got);
}

// Sections whose pieces are merged or dropped one by one have no single address.
void LinkRecorder::place_sections(const ObjectFile& file, std::span<const u8> image) {
  placements_.resize(std::max<std::size_t>(placements_.size(), file.memory_input + 1));
  Json& json = placements_[file.memory_input].open_array();
  for (const InputSection* section : file.sections) {
    if (!is_placed(section) || !section->is_allocated()) continue;
    const OutputSection& output = *section->output;
    json.open_object().number("index", section->index).string("output", output.name);
    if (section->kind == link::SectionKind::Plain) {
      json.number("address", section->address());
      const u64 size = section->flags & SHF_EXECINSTR ? section->size : std::min<u64>(section->size, kMostDataBytes);
      const u64 offset = output.file_offset + section->offset;
      const bool is_patched = section->relocation_count && output.takes_file_space() && offset + size <= image.size();
      if (is_patched) json.key("bytes").hex(image.subspan(offset, size));
    }
    json.close_object();
  }
  json.close_array();
}

void LinkRecorder::write_layout(const link::Linker& linker) {
  image_.open_array("segments");
  for (const link::Segment& segment : linker.segments) {
    const object::ElfSegment& header = segment.header;
    if (header.type != PT_LOAD) continue;
    const u64 flags = SHF_ALLOC | (header.flags & PF_W ? SHF_WRITE : 0) | (header.flags & PF_X ? SHF_EXECINSTR : 0);
    image_.open_object().number("address", header.address).number("size", header.memory_size);
    image_.number("fileSize", header.file_size).string("permissions", permissions_of(flags)).close_object();
  }
  image_.close_array().open_array("sections");
  for (const OutputSection* section : linker.ordered) {
    if (!section->is_emitted() || section->name.empty() || !section->is_allocated()) continue;
    image_.open_object().string("name", section->name).number("address", section->address);
    image_.number("size", section->size).boolean("relro", section->is_relro).open_array("members");
    // Three numbers for each run of one file's sections.
    const std::vector<InputSection*>& members = section->members;
    for (std::size_t first = 0, last = 0; first < members.size(); first = ++last) {
      while (last + 1 < members.size() && members[last + 1]->file == members[first]->file) ++last;
      const u64 size = members[last]->offset + members[last]->size - members[first]->offset;
      if (!members[first]->file || size == 0) continue;
      image_.number(file_number(*members[first]->file)).number(members[first]->address()).number(size);
    }
    image_.close_array().close_object();
  }
  image_.close_array();
}

// Read from the output, as the loader will.
void LinkRecorder::write_dynamic(const link::Linker& linker, std::span<const u8> image) {
  const object::ElfFile file(image);
  const object::ElfSection* interpreter = file.find_section(".interp");
  const std::string_view path = interpreter ? as_text(file.contents(*interpreter)) : "";
  const u16 type = file.header().e_type;
  image_.string("kind", type == ET_REL          ? "relocatable"
                        : type == ET_EXEC       ? "fixed"
                        : file.header().e_entry ? "pie"
                                                : "shared");
  image_.number("entry", file.header().e_entry).string("interpreter", path.substr(0, path.find('\0')));
  image_.open_array("needed");
  for (const link::SharedFile* needed : linker.needed_files) {
    image_.open_object().string("name", needed->soname).number("file", file_number(*needed)).close_object();
  }
  std::vector<std::pair<u32, u64>> counts;
  for (const object::ElfSection& section : file.sections()) {
    if (section.type != SHT_RELA || !(section.flags & SHF_ALLOC)) continue;
    for (const object::ElfRelocation relocation : file.table<object::ElfRelocation>(section)) {
      auto count =
          std::find_if(counts.begin(), counts.end(), [&](auto& item) { return item.first == relocation.type; });
      ++(count == counts.end() ? counts.emplace_back(u32{relocation.type}, 0) : *count).second;
    }
  }
  image_.close_array().open_array("relocations");
  for (const auto& [kind, count] : counts) {
    image_.open_object()
        .string("type", linker.architecture.relocation(kind).name)
        .number("count", count)
        .close_object();
  }
  image_.close_array();
}

void LinkRecorder::written(const link::Linker& linker) {
  MappedFile output;
  if (output.open(std::string(linker.options.output).c_str()) != 0 || output.size() == 0) return;
  for (std::size_t index = 0; index < symbols_.size(); ++index) place_symbol(linker, sources_[index], symbols_[index]);
  for (const ObjectFile* file : linker.objects) {
    if (file->memory_input >= 0) place_sections(*file, output.bytes());
  }
  image_.open_object();
  write_layout(linker);
  write_dynamic(linker, output.bytes());
  image_.close_object();
}

void LinkRecorder::write(Json& json) const {
  constexpr std::string_view kStates[] = {"defined", "discarded", "provided", "dynamic", "weak", "missing"};
  json.open_object().open_array("files");
  for (const LinkedFile& file : files_) {
    json.open_object().string("name", file.name).string("kind", file.kind).boolean("system", file.is_system);
    json.number("object", file.object).string("takenFor", file.taken_for).close_object();
  }
  json.close_array().open_array("symbols");
  for (const LinkedSymbol& symbol : symbols_) {
    write_symbol_name(json.open_object(), symbol.name);
    json.string("state", kStates[static_cast<u8>(symbol.state)]).number("file", symbol.file);
    json.boolean("local", symbol.is_local).number("size", symbol.size).key("users").numbers(symbol.users);
    if (symbol.letter) json.string("letter", {&symbol.letter, 1});
    if (!symbol.section.empty()) json.string("section", symbol.section).number("offset", symbol.offset);
    if (!symbol.rivals.empty()) json.key("rivals").numbers(symbol.rivals);
    if (!symbol.version.empty()) json.string("version", symbol.version);
    if (symbol.is_thread_local) json.boolean("threadLocal", true);
    // An absolute symbol may need more bits than JavaScript's numbers have.
    if (symbol.address) json.string("address", format("{:x}", *symbol.address)).string("output", symbol.output_section);
    if (symbol.plt) json.number("plt", symbol.plt);
    if (symbol.got) json.number("got", symbol.got);
    json.close_object();
  }
  json.close_array().key("image").raw(has_image() ? image_.text() : "null").close_object();
}

}  // namespace quern::explain
