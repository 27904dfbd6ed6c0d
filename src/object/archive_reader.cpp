// An archive is a magic string and then members, each a 60-byte header and contents padded to an even length. The
// first members may be the symbol index ("/" or "/SYM64/") and the table of long names ("//").
#include "object/archive_reader.h"

#include "base/parse_number.h"
#include "base/path.h"

namespace quern::object {
namespace {

std::string_view without_padding(std::string_view field) { return field.substr(0, field.find_last_not_of(' ') + 1); }

bool is_special(std::string_view name) { return name == "/" || name == "//" || name == "/SYM64/"; }

u64 load_big_endian(const u8* place, u8 size) {
  return size == 4 ? __builtin_bswap32(load<u32>(place)) : __builtin_bswap64(load<u64>(place));
}

}  // namespace

std::optional<u64> parse_archive_field(std::string_view field, int base) {
  return parse_unsigned(without_padding(field), base);
}

Archive::Archive(std::span<const u8> bytes) : bytes_(bytes), is_thin_(as_text(bytes).starts_with("!<thin>")) {
  if (detect_format(bytes) != FileFormat::Archive) throw_format_error("not an archive");
  while (first_member_ < bytes.size()) {
    const ArchiveMember member = member_at(first_member_);
    if (member.name == "//") {
      long_names_ = as_text(member.contents);
    } else if (is_special(member.name)) {
      index_ = member.contents;
      index_word_size_ = member.name == "/" ? 4 : 8;
    } else if (!member.name.starts_with("__.SYMDEF")) {
      break;
    }
    first_member_ = member.next_offset;
  }
}

std::string Archive::thin_member_path(std::string_view archive_path, std::string_view member_name) {
  return std::string(member_name.starts_with('/') ? "" : folder_of(archive_path)).append(member_name);
}

ArchiveMember Archive::member_at(u64 offset) const {
  const u8* place = slice(bytes_, offset, sizeof(ArchiveHeader), "a member's header").data();
  const auto& header = *reinterpret_cast<const ArchiveHeader*>(place);
  const std::optional<u64> size = parse_archive_field({header.size, sizeof header.size});
  if (!size || header.end[0] != '`' || header.end[1] != '\n') throw_format_error("damaged archive: bad member header");

  ArchiveMember member{&header, without_padding({header.name, sizeof header.name}), {}, *size, offset};
  const u64 start = offset + sizeof header;
  if (!is_thin_ || is_special(member.name)) member.contents = slice(bytes_, start, *size, "a member");
  member.next_offset = align_up(start + member.contents.size(), 2);
  if (is_special(member.name)) return member;

  if (member.name.starts_with("#1/")) {
    const u64 length = parse_archive_field(member.name.substr(3)).value_or(~u64{0});
    const std::string_view padded = as_text(slice(member.contents, 0, length, "a member's name"));
    member.name = padded.substr(0, padded.find('\0'));
    member.contents = member.contents.subspan(length);
    member.size -= length;
    return member;
  }
  if (member.name.starts_with('/')) {
    const u64 position = parse_archive_field(member.name.substr(1, member.name.find(' ') - 1)).value_or(~u64{0});
    if (position >= long_names_.size()) throw_format_error("damaged archive: bad long member name");
    member.name = long_names_.substr(position, long_names_.find('\n', position) - position);
  }
  if (member.name.ends_with('/')) member.name.remove_suffix(1);
  return member;
}

std::vector<ArchiveMember> Archive::members() const {
  std::vector<ArchiveMember> result;
  for (u64 offset = first_member_; offset < bytes_.size(); offset = result.back().next_offset) {
    result.push_back(member_at(offset));
  }
  return result;
}

std::vector<ArchiveSymbol> Archive::index() const {
  if (index_.empty()) return {};
  const u8 word = index_word_size_;
  const u64 count = load_big_endian(slice(index_, 0, word, "the archive index").data(), word);
  const u8* offsets = slice(index_, word, std::min<u64>(count, index_.size()) * word, "the archive index").data();
  std::string_view names = as_text(index_).substr((count + 1) * word);
  std::vector<ArchiveSymbol> result;
  result.reserve(count);
  for (u64 i = 0; i < count; ++i) {
    const std::size_t length = names.find('\0');
    if (length == std::string_view::npos) throw_format_error("damaged archive: the index has too few names");
    result.push_back({names.substr(0, length), load_big_endian(offsets + i * word, word)});
    names.remove_prefix(length + 1);
  }
  return result;
}

}  // namespace quern::object
