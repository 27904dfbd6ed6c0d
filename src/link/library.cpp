// Looking symbols up in an archive without adding its thousands of names to the global table.
#include "link/library.h"

#include "base/path.h"
#include "link/inputs.h"

namespace quern::link {

void Library::read_index() {
  if (std::exchange(is_indexed, true)) return;
  if (!archive) {
    index_object(bytes, 0);
  } else if (archive->has_index()) {
    index = archive->index();
  } else {
    for (const object::ArchiveMember& member : archive->members()) {
      std::span<const u8> contents = member.contents;
      if (archive->is_thin()) {
        MappedFile& file = indexed_files_.emplace_back();
        if (file.open(object::Archive::thin_member_path(path, member.name).c_str()) == 0) contents = file.bytes();
      }
      if (object::detect_format(contents) == object::FileFormat::Elf) index_object(contents, member.offset);
    }
  }
  hashes.reserve(index.size());
  for (object::ArchiveSymbol& entry : index) {
    entry.name = without_default_version(entry.name);
    hashes.push_back(hash_name(entry.name));
  }
}

void Library::index_object(std::span<const u8> object, u64 offset) {
  const object::ElfFile file(object);
  const object::ElfSymbolTable symbols = file.symbols(file.find_section(SHT_SYMTAB));
  for (const ElfSymbol& entry : symbols.entries.subspan(symbols.first_global)) {
    if (!entry.is_undefined()) index.push_back({symbols.name(entry), offset});
  }
}

void Library::find(std::string_view name, SmallVector<u32>& positions) {
  const u32 mask = std::bit_ceil(2 * index.size() + 1) - 1;
  if (table_.empty()) {
    table_.resize(mask + 1);
    for (u32 position = 0; position < index.size(); ++position) {
      u32 slot = hashes[position] & mask;
      while (table_[slot]) slot = (slot + 1) & mask;
      table_[slot] = position + 1;
    }
  }
  const u32 hash = hash_name(name);
  for (u32 slot = hash & mask; table_[slot]; slot = (slot + 1) & mask) {
    const u32 position = table_[slot] - 1;
    if (hashes[position] == hash && index[position].name == name) positions.push_back(position);
  }
}

Library::Member& Library::member_at(u64 offset) {
  const auto by_offset = [](const Member& a, const Member& b) { return a.offset < b.offset; };
  if (members_.empty()) {
    for (const object::ArchiveSymbol& entry : index) {
      if (members_.empty() || members_.back().offset != entry.member_offset) members_.push_back({entry.member_offset});
    }
    if (!std::is_sorted(members_.begin(), members_.end(), by_offset)) {
      std::sort(members_.begin(), members_.end(), by_offset);
    }
  }
  return *std::lower_bound(members_.begin(), members_.end(), Member{offset}, by_offset);
}

u8& Library::is_taken(u64 offset) { return member_at(offset).is_taken; }

ObjectFile& Library::member(Linker& linker, u64 offset) {
  ObjectFile*& file = member_at(offset).file;
  if (!file) file = archive ? &open_member(linker, archive->member_at(offset)) : &create_object(linker, path, bytes);
  return *file;
}

ObjectFile& Library::open_member(Linker& linker, const object::ArchiveMember& member) {
  std::span<const u8> contents = member.contents;
  if (archive->is_thin()) {
    const std::string member_path = object::Archive::thin_member_path(path, member.name);
    if (const int error = open_file(linker, member_path)) {
      linker.fatal("{}: cannot open member {}: {}", path, member_path, describe_errno(error));
    }
    contents = linker.mapped_files.back().bytes();
  }
  ObjectFile& file = create_object(linker, path, contents);
  file.member_name = member.name;
  const std::string_view file_name = file_name_of(path);
  for (const std::string_view excluded : linker.options.excluded_libraries) {
    file.is_export_excluded |= excluded == "ALL" || excluded == file_name || std::string(excluded) + ".a" == file_name;
  }
  return file;
}

}  // namespace quern::link
