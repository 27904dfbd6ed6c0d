// A checked view of an `ar` archive in memory: GNU's ordinary and thin forms, and BSD's long names.
// Everything here throws FormatError.
#pragma once

#include "object/file_format.h"

namespace quern::object {

// All fields are text, padded with spaces.
struct ArchiveHeader {
  char name[16];
  char date[12];
  char user[6];
  char group[6];
  char mode[8];
  char size[10];
  char end[2];
};

struct ArchiveMember {
  const ArchiveHeader* header = nullptr;
  std::string_view name;
  std::span<const u8> contents;  // empty in a thin archive
  u64 size = 0;
  u64 offset = 0;  // of the header
  u64 next_offset = 0;
};

struct ArchiveSymbol {
  std::string_view name;
  u64 member_offset;
};

class Archive {
 public:
  static constexpr std::size_t kMagicSize = 8;

  Archive() = default;
  explicit Archive(std::span<const u8> bytes);

  // A thin archive's members are files of their own.
  bool is_thin() const { return is_thin_; }
  static std::string thin_member_path(std::string_view archive_path, std::string_view member_name);

  std::vector<ArchiveMember> members() const;
  ArchiveMember member_at(u64 offset) const;
  // Empty if there is no member.
  std::span<const u8> first_contents() const {
    return first_member_ < bytes_.size() ? member_at(first_member_).contents : std::span<const u8>();
  }

  bool has_index() const { return index_word_size_ != 0; }
  std::vector<ArchiveSymbol> index() const;

 private:
  std::span<const u8> bytes_;
  std::span<const u8> index_;
  std::string_view long_names_;
  u64 first_member_ = kMagicSize;
  u8 index_word_size_ = 0;
  bool is_thin_ = false;
};

// The number in a header's field, or nothing if the field holds something else.
std::optional<u64> parse_archive_field(std::string_view field, int base = 10);

}  // namespace quern::object
