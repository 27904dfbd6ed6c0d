// Everything here is read back from the bytes that the linker gets.
#include "explain/object.h"

#include "explain/symbols.h"
#include "inspect/symbols.h"
#include "link/explain/debug_info.h"
#include "mc/disassembler.h"
#include "object/relocation.h"

namespace quern::explain {
namespace {

using object::ElfRelocation;
using object::ElfSection;

struct LineRow {
  u32 section;
  u64 offset;
  Place place;
};

class ObjectWriter {
 public:
  ObjectWriter(Json& json, std::span<const u8> bytes, const DefinitionRecorder& definitions,
               const ObjectOptions& options)
      : json_(json),
        file_(bytes),
        definitions_(definitions),
        options_(options),
        machine_(file_.header().e_machine),
        disassembler_(mc::make_disassembler(machine_, options.syntax)) {}

  void write();

 private:
  void read_lines();
  void write_section(u32 index, const ElfSection* relocations);
  void write_code(u32 index);
  void write_symbols();

  Json& json_;
  const object::ElfFile file_;
  const DefinitionRecorder& definitions_;
  const ObjectOptions& options_;
  const u16 machine_;
  const std::unique_ptr<mc::Disassembler> disassembler_;
  FlatVector<LineRow> rows_;  // sorted
  u32 next_row_ = 0;
  Strings strings_;
};

void ObjectWriter::read_lines() {
  link::ObjectFile input;
  input.elf = file_;
  input.table = file_.symbols(file_.find_section(SHT_SYMTAB));
  link::DebugInfo(input).for_each_line([&](u32 section, u64 offset, u32 file, u32 line) {
    rows_.push_back({section, offset, definitions_.place_of({file, line})});
  });
}

// Three numbers for each instruction: its length, its text and its place.
void ObjectWriter::write_code(u32 index) {
  const std::span<const u8> code = file_.contents(file_.section(index));
  while (next_row_ < rows_.size() && rows_[next_row_].section < index) ++next_row_;
  json_.open_array("code");
  std::string text;
  i64 place = 0;
  for (u64 offset = 0; offset < code.size();) {
    const i64 before = place;
    for (; next_row_ < rows_.size() && rows_[next_row_].section == index && rows_[next_row_].offset <= offset;
         ++next_row_) {
      place = rows_[next_row_].place;
    }
    text.clear();
    const u32 length = disassembler_->disassemble(code.subspan(offset), offset, text).length;
    json_.number(length).number(strings_.intern(text)).number(place - before);
    offset += length;
  }
  json_.close_array();
}

void ObjectWriter::write_section(u32 index, const ElfSection* relocations) {
  const ElfSection& section = file_.section(index);
  const bool is_code = section.flags & SHF_EXECINSTR;
  const std::span<const u8> contents = file_.contents(section);
  const std::span<const u8> shown = is_code ? contents : contents.first(std::min(contents.size(), kMostDataBytes));
  json_.open_object().number("index", index).string("name", file_.name(section)).number("size", section.size);
  json_.number("alignment", section.alignment).string("permissions", permissions_of(section.flags));
  json_.key("bytes").hex(shown).open_array("relocations");
  for (const ElfRelocation relocation :
       relocations ? file_.table<ElfRelocation>(*relocations) : std::span<const ElfRelocation>()) {
    if (relocation.offset >= shown.size()) continue;
    const object::RelocationInfo& info = object::relocation_info(machine_, relocation.type);
    json_.number(relocation.offset).number(info.size).number(strings_.intern(info.name));
    json_.number(relocation.symbol).number(relocation.addend);
  }
  json_.close_array();
  if (is_code) write_code(index);
  json_.close_object();
}

// Those that nm does not list have no letter, and are there for relocations to name.
void ObjectWriter::write_symbols() {
  json_.open_array("symbols");
  for (const inspect::ListedSymbol& symbol : inspect::list_symbols(file_, file_.find_section(SHT_SYMTAB))) {
    const DefinitionRecorder::Origin origin = definitions_.origin_of(symbol.name);
    write_symbol_name(json_.open_object(), symbol.name);
    json_.string("letter", std::string(is_listed(file_, symbol), inspect::letter_of(file_, symbol)));
    json_.number("section", symbol.section ? symbol.section - file_.sections().data() : 0);
    json_.number("offset", symbol.entry.value).number("size", symbol.entry.size);
    json_.number("place", origin.place).number("definition", origin.definition).close_object();
  }
  json_.close_array();
}

void ObjectWriter::write() {
  read_lines();
  const std::span<const ElfSection> sections = file_.sections();
  std::vector<const ElfSection*> relocations(sections.size());
  for (const ElfSection& section : sections) {
    if (section.type == SHT_RELA && section.info < sections.size()) relocations[section.info] = &section;
  }
  json_.open_object().open_array("sections");
  for (u32 index = 1; index < sections.size(); ++index) {
    const ElfSection& section = sections[index];
    const bool is_table = !(section.flags & SHF_ALLOC) && section.type != SHT_PROGBITS;
    const bool is_hidden =
        !options_.shows_debug_sections && std::string_view(file_.name(section)).starts_with(".debug_");
    if (!is_table && !is_hidden) write_section(index, relocations[index]);
  }
  json_.close_array();
  write_symbols();
  strings_.write(json_);
  json_.close_object();
}

}  // namespace

std::string permissions_of(u64 section_flags) {
  return {section_flags & SHF_ALLOC ? 'r' : '-', section_flags & SHF_WRITE ? 'w' : '-',
          section_flags & SHF_EXECINSTR ? 'x' : '-'};
}

void write_object(Json& json, std::span<const u8> bytes, const DefinitionRecorder& definitions,
                  const ObjectOptions& options) {
  ObjectWriter(json, bytes, definitions, options).write();
}

}  // namespace quern::explain
