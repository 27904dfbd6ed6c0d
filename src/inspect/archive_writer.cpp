// The index comes first, then the long names, then the members; see object/archive_reader.cpp.
#include "inspect/archive_writer.h"

#include "base/format.h"
#include "object/archive_reader.h"
#include "object/elf_reader.h"

namespace quern::inspect {
namespace {

constexpr std::size_t kHeaderSize = sizeof(object::ArchiveHeader);
constexpr std::size_t kLongestShortName = sizeof(object::ArchiveHeader::name) - 1;

struct Index {
  std::vector<u32> members;  // for each symbol
  std::string names;
  bool has_objects = false;

  u64 size(u64 word_size) const { return align_up((members.size() + 1) * word_size + names.size(), 2); }
};

Index build_index(std::span<const NewMember> members) {
  Index index;
  for (u32 i = 0; i < members.size(); ++i) {
    if (object::detect_format(members[i].contents) != object::FileFormat::Elf) continue;
    index.has_objects = true;
    try {
      const object::ElfFile file(members[i].contents);
      const object::ElfSymbolTable table = file.symbols(file.find_section(SHT_SYMTAB));
      for (const object::ElfSymbol& entry : table.entries.subspan(table.first_global)) {
        if (entry.is_undefined()) continue;
        index.members.push_back(i);
        index.names.append(table.name(entry)).push_back('\0');
      }
    } catch (const object::FormatError& failure) {
      object::throw_format_error(format("cannot index {}: {}", members[i].name, failure.reason));
    }
  }
  return index;
}

std::string make_header(std::string_view name, const NewMember& member, u64 size) {
  constexpr u32 kIdLimit = 1000000;
  std::string header = format("{:<16}", "").replace(0, name.size(), name);
  append_format(header, "{:<12}{:<6}{:<6}{:<8o}{:<10}`\n", member.date, member.user % kIdLimit, member.group % kIdLimit,
                member.mode, size);
  if (header.size() != kHeaderSize) object::throw_format_error(format("{} is too large for an archive", member.name));
  return header;
}

void append_big_endian(std::string& out, u64 value, u64 size) {
  while (size--) out += static_cast<char>(value >> size * 8);
}

}  // namespace

void write_archive(OutputFile& file, std::span<const NewMember> members, bool is_thin, bool has_index) {
  std::string long_names;
  std::vector<std::string> headers;
  std::vector<u64> offsets{0};  // from the first member
  for (const NewMember& member : members) {
    if (member.name.find('\n') != std::string::npos)
      object::throw_format_error("a member's name cannot hold a newline");
    const bool is_long =
        is_thin || member.name.size() > kLongestShortName || member.name.find('/') != std::string::npos;
    headers.push_back(
        make_header(is_long ? format("/{}", long_names.size()) : member.name + '/', member, member.contents.size()));
    if (is_long) long_names += member.name + "/\n";
    offsets.push_back(offsets.back() + kHeaderSize + (is_thin ? 0 : align_up(member.contents.size(), 2)));
  }
  long_names.resize(align_up(long_names.size(), 2), '\n');
  if (!long_names.empty()) long_names.insert(0, format("{:<48}{:<10}`\n", "//", long_names.size()));

  std::string start = is_thin ? "!<thin>\n" : "!<arch>\n";
  if (const Index index = has_index ? build_index(members) : Index(); index.has_objects) {
    const auto first_member = [&](u64 word) {
      return object::Archive::kMagicSize + kHeaderSize + index.size(word) + long_names.size();
    };
    const u64 word = (first_member(4) + offsets.back()) >> 32 ? 8 : 4;
    start += make_header(word == 4 ? "/" : "/SYM64/", {.name = "the index", .mode = 0}, index.size(word));
    append_big_endian(start, index.members.size(), word);
    for (const u32 member : index.members) append_big_endian(start, first_member(word) + offsets[member], word);
    start += index.names;
    start.resize(align_up(start.size(), 2));
  }
  file.write(start + long_names);
  for (std::size_t i = 0; i < members.size(); ++i) {
    file.write(headers[i]);
    if (is_thin) continue;
    file.write(members[i].contents);
    if (members[i].contents.size() % 2) file.write("\n");
  }
}

}  // namespace quern::inspect
