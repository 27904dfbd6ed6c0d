// Reading an object takes two steps. scan_object() does the little that symbol resolution needs; read_sections() runs
// once it is known which of its groups are kept, and leaves every index that later passes follow checked.
#include "link/compression.h"
#include "link/frames.h"
#include "link/inputs.h"
#include "link/merge.h"
#include "link/output_sections.h"

namespace quern::link {
namespace {

using object::ElfWord;
using object::throw_format_error;

constexpr u32 kLlvmAddressSignificance = 0x6fff4c03;

[[noreturn]] void refuse_link_time_optimization() {
  throw_format_error(
      "this object holds a compiler's intermediate code, and link-time optimization is not supported\n"
      "  fix: compile it without -flto, or add -ffat-lto-objects");
}

void check_section_index(const ObjectFile& file, const ElfSymbol& entry) {
  if (entry.is_in_section() && file.table.section_index(entry) >= file.elf.sections().size()) [[unlikely]] {
    throw_format_error("damaged file: a symbol's section index is out of range");
  }
}

void scan_groups(ObjectFile& file, std::size_t count, Arena& arena) {
  const std::span<const ElfSection> headers = file.elf.sections();
  file.groups = arena.make_array<Group>(count);
  file.group_of_section = arena.make_array<u32>(headers.size()).data();
  for (u32 index = 0, number = 0; number < count; ++index) {
    const ElfSection& header = headers[index];
    if (header.type != SHT_GROUP) continue;
    const std::span<const ElfWord> words = file.elf.table<ElfWord>(header);
    if (words.empty() || header.info >= file.table.entries.size()) throw_format_error("damaged file: bad group");
    file.groups[number++] = {index, header.info, !(words[0].value & GRP_COMDAT)};
    for (const ElfWord member : words.subspan(1)) {
      if (member.value >= headers.size()) throw_format_error("damaged file: a group's member is out of range");
      file.group_of_section[member.value] = number;
    }
  }
}

class SectionReader {
 public:
  SectionReader(Linker& linker, ObjectFile& file) : linker_(linker), file_(file), headers_(file.elf.sections()) {}

  void read();

 private:
  bool is_candidate(u32 index) const;
  bool is_consumed(u32 index, std::string_view name);
  void read_section(u32 index, std::string_view name, InputSection& section);
  void read_properties(std::span<const u8> notes);
  void attach_relocations(const ElfSection& header);
  void finish_section(InputSection& section);
  void reverse_words(InputSection& section);
  void check_locals();

  Linker& linker_;
  ObjectFile& file_;
  std::span<const ElfSection> headers_;
  Arena& arena_ = linker_.arena();
};

void SectionReader::read() {
  std::size_t count = 0;
  for (u32 index = 0; index < headers_.size(); ++index) count += is_candidate(index);
  auto* const storage = static_cast<InputSection*>(arena_.allocate(count * sizeof(InputSection), sizeof(InputSection)));
  file_.sections = arena_.make_array<InputSection*>(headers_.size());

  InputSection* next = storage;
  for (u32 index = 0; index < headers_.size(); ++index) {
    if (!is_candidate(index)) continue;
    const std::string_view name = file_.elf.name(headers_[index]);
    if (is_consumed(index, name)) continue;
    file_.sections[index] = new (next++) InputSection{.file = &file_, .index = index};
    read_section(index, name, *file_.sections[index]);
  }
  file_.own_sections = {storage, next};
  for (const ElfSection& header : headers_) {
    if (header.type == SHT_RELA) attach_relocations(header);
    file_.has_unallocated_groups |=
        header.type == SHT_PROGBITS && (header.flags & (SHF_GROUP | SHF_ALLOC)) == SHF_GROUP;
  }
  check_locals();
  for (InputSection& section : file_.own_sections) finish_section(section);
  link_frames(file_);
}

bool SectionReader::is_candidate(u32 index) const {
  const ElfSection& header = headers_[index];
  switch (header.type) {
  case SHT_NULL:
  case SHT_SYMTAB:
  case SHT_SYMTAB_SHNDX:
  case SHT_RELA:
  case SHT_GROUP:
  case kLlvmAddressSignificance: return false;
  case SHT_STRTAB: return header.flags & SHF_ALLOC;
  case SHT_REL:
    if (file_.elf.section(header.info).flags & SHF_EXCLUDE) return false;
    throw_format_error("relocations without addends (SHT_REL) are not supported");
  default: break;
  }
  if ((header.flags & SHF_EXCLUDE) && !linker_.options.is_relocatable()) return false;
  if ((header.flags & SHF_LINK_ORDER) && header.link < headers_.size() && file_.is_discarded(header.link)) return false;
  return !file_.is_discarded(index);
}

// Handles the sections that speak to the linker and are not copied.
bool SectionReader::is_consumed(u32 index, std::string_view name) {
  const ElfSection& header = headers_[index];
  if (header.type == SHT_NOTE && name == ".note.gnu.property") {
    read_properties(file_.elf.contents(header));
    return true;
  }
  if (header.flags & SHF_ALLOC) return header.type == SHT_NOTE && name == ".note.gnu.build-id";
  if (name == ".note.GNU-stack") {
    file_.wants_executable_stack = header.flags & SHF_EXECINSTR;
    return true;
  }
  if (name.starts_with(".debug") || name.starts_with(".stab")) return linker_.options.strip != Strip::None;
  if (name.starts_with(".zdebug")) throw_format_error(".zdebug sections are not supported; compile with -gz=zlib");
  if (linker_.options.is_relocatable()) return false;
  if (name.starts_with(kWarningSectionPrefix)) file_.warning_sections.push_back(index);
  return name.starts_with(".gnu.warning") || name.starts_with(".gnu.glibc-stub.") || name.starts_with(".note.GNU-");
}

void SectionReader::read_section(u32 index, std::string_view name, InputSection& section) {
  const ElfSection& header = headers_[index];
  const bool is_known_type = header.type <= SHT_PREINIT_ARRAY || header.type == SHT_X86_64_UNWIND ||
                             (header.type >= SHT_LOOS && !(header.flags & SHF_OS_NONCONFORMING));
  if (!is_known_type) throw_format_error(format("section {} has the unsupported type {:#x}", name, u32{header.type}));

  u64 alignment = header.alignment;
  section.size = header.size;
  section.data = header.type == SHT_NOBITS ? nullptr : file_.elf.contents(header).data();
  if (header.flags & SHF_COMPRESSED) {
    const Elf64_Chdr compressed = compression_header(file_.elf, header);
    section.kind = SectionKind::Compressed;
    section.size = compressed.ch_size;
    alignment = compressed.ch_addralign;
  }
  if ((alignment & (alignment - 1)) || alignment > kLargestAlignment || section.size > kLargestSize) {
    throw_format_error(format("damaged file: section {} has an impossible size or alignment", name));
  }
  section.alignment_log2 = alignment ? std::countr_zero(alignment) : 0;
  section.flags = header.flags & (SHF_WRITE | SHF_ALLOC | SHF_EXECINSTR);
  section.is_attached = (header.flags & SHF_LINK_ORDER) && header.link && header.link < headers_.size();
  classify_section(linker_, section, header, name);
}

void SectionReader::read_properties(std::span<const u8> notes) {
  for (u64 offset = 0; offset < notes.size();) {
    const auto note = object::load_checked<Elf64_Nhdr>(notes, offset, "a note");
    const u64 start = align_up(offset + sizeof note + note.n_namesz, 4);
    const std::span<const u8> body = object::slice(notes, start, note.n_descsz, "a note");
    for (u64 at = 0; note.n_type == NT_GNU_PROPERTY_TYPE_0 && at < body.size();) {
      const auto [type, size] = object::load_checked<std::array<u32, 2>>(body, at, "a property");
      if (size == 4) file_.properties.push_back({type, object::load_checked<u32>(body, at + 8, "a property")});
      at += 8 + align_up(size, 8);
    }
    offset = align_up(start + body.size(), 8);
  }
}

void SectionReader::attach_relocations(const ElfSection& header) {
  if (header.info >= headers_.size()) throw_format_error("damaged file: relocations for a section that is not there");
  InputSection* section = file_.sections[header.info];
  if (!section) return;
  const Relocations relocations = file_.elf.table<ElfRelocation>(header);
  if (!section->data && !relocations.empty()) throw_format_error("damaged file: relocations for an empty section");
  if (section->relocation_count) throw_format_error("a section with two tables of relocations is not supported");
  section->first_relocation = relocations.data();
  section->relocation_count = relocations.size();
}

void SectionReader::finish_section(InputSection& section) {
  const ElfSection& header = headers_[section.index];
  const bool is_frames = section.output == &linker_.section(Standard::Frames) && section.data;
  const bool is_mergeable = (header.flags & SHF_MERGE) && !is_frames && can_merge(linker_, section, header);
  if (section.kind == SectionKind::Compressed && (is_mergeable || section.is_allocated())) {
    u8* expanded = static_cast<u8*>(arena_.allocate(section.size));
    expand_section(section, expanded);
    section.data = expanded;
    section.kind = SectionKind::Plain;
  }
  if (is_mergeable) return split_into_pieces(section, header, arena_);
  if (is_frames) return split_into_frames(section, arena_);
  if (section.is_root && section.output && is_reversed_array(section)) reverse_words(section);
}

// .ctors and .dtors run backwards, and the arrays that they join run forwards.
void SectionReader::reverse_words(InputSection& section) {
  const std::span<ElfRelocation> relocations = arena_.copy(section.relocations());
  for (ElfRelocation& relocation : relocations) relocation.offset = section.size - 8 - relocation.offset;
  std::reverse(relocations.begin(), relocations.end());
  section.first_relocation = relocations.data();
}

void SectionReader::check_locals() {
  for (const ElfSymbol& entry : file_.table.entries.first(file_.table.first_global)) {
    check_section_index(file_, entry);
    file_.table.name(entry);
  }
}

}  // namespace

std::string InputFile::name() const {
  return member_name.empty() ? std::string(path) : format("{}({})", path, member_name);
}

std::string_view ObjectFile::symbol_name(u32 index) const {
  const ElfSymbol& entry = table.entries[index];
  if (entry.type() != STT_SECTION || !entry.is_in_section()) return table.name(entry);
  return elf.name(elf.section(table.section_index(entry)));
}

void scan_object(Linker& linker, ObjectFile& file) {
  if (std::exchange(file.is_scanned, true)) return;
  const object::FileFormat format = object::detect_format(file.bytes);
  if (format == object::FileFormat::LlvmBitcode) refuse_link_time_optimization();
  if (format == object::FileFormat::Elf && !object::ElfFile::is_for_machine(file.bytes, linker.architecture.machine)) {
    throw_format_error(quern::format("incompatible file: it is not {}", linker.architecture.format_name));
  }
  file.elf = object::ElfFile(file.bytes);
  if (file.elf.header().e_type != ET_REL) throw_format_error("not a relocatable object, so it cannot be linked");

  const ElfSection* symbol_section = nullptr;
  std::size_t group_count = 0;
  for (const ElfSection& header : file.elf.sections()) {
    if (header.type == SHT_SYMTAB) symbol_section = &header;
    group_count += header.type == SHT_GROUP;
  }
  file.table = file.elf.symbols(symbol_section);
  Arena& arena = linker.arena();
  if (group_count) scan_groups(file, group_count, arena);

  const std::span<const ElfSymbol> entries = file.table.entries.subspan(file.table.first_global);
  file.globals = arena.make_array<ObjectFile::Global>(entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    check_section_index(file, entries[i]);
    const char* text = file.table.name(entries[i]);
    std::string_view name(text, strchrnul(text, '@'));
    const bool has_version = text[name.size()] == '@';
    if (has_version) name = without_default_version(text);
    if (entries[i].is_common() && name == "__gnu_lto_slim") refuse_link_time_optimization();
    file.globals[i].name = {hash_name(name), static_cast<u32>(name.size()), has_version};
  }
}

void read_sections(Linker& linker, ObjectFile& file) { SectionReader(linker, file).read(); }

}  // namespace quern::link
