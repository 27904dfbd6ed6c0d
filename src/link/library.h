// Objects that are linked only if something needs them: an archive's members, or a file after --start-lib.
#pragma once

#include "link/linker.h"
#include "object/archive_reader.h"

namespace quern::link {

struct Library : InputFile {
  // Reads the archive's index, or makes one from its members' symbols. Nothing goes into the global table.
  void read_index();
  // Appends the positions in `index` of the entries for `name`.
  void find(std::string_view name, SmallVector<u32>& positions);
  // The member that holds this offset's object, not yet scanned.
  ObjectFile& member(Linker& linker, u64 offset);
  ObjectFile& open_member(Linker& linker, const object::ArchiveMember& member);
  // Whether the member has been linked; to be set by whoever links it.
  u8& is_taken(u64 offset);

  std::optional<object::Archive> archive;  // none for a lone object, whose offset is zero
  std::vector<object::ArchiveSymbol> index;
  std::vector<u32> hashes;  // of the names in `index`
  bool is_indexed = false;
  bool is_wholly_taken = false;

 private:
  struct Member {
    u64 offset;
    ObjectFile* file = nullptr;
    u8 is_taken = false;
  };

  void index_object(std::span<const u8> object, u64 offset);
  Member& member_at(u64 offset);

  std::vector<MappedFile> indexed_files_;
  // Both are made when the first member is wanted.
  std::vector<Member> members_;
  std::vector<u32> table_;  // open-addressed positions plus one
};

}  // namespace quern::link
