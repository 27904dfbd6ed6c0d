// The file in memory that the linker writes an image to, and what the two sides of it agree on.
#pragma once

#include "object/elf_reader.h"

namespace quern {
struct DiagnosticOptions;
}

namespace quern::run {

// Sections of pointers, each in the order of the units.
inline constexpr std::string_view kSlotSection = "quern_slots";          // where each stub leads; whole pages
inline constexpr std::string_view kAddressSection = "quern_addresses";   // the globals that the modules mention
inline constexpr std::string_view kAccessorSection = "quern_accessors";  // functions that find thread-local ones
inline constexpr std::string_view kMainSection = "quern_main";

// Code that was compiled for an executable finds its thread-local variables at fixed distances from the thread pointer,
// where the loader has no room for an image. So Quern's own block has some.
struct ThreadRoom {
  static constexpr u64 kSize = 4096;
  static constexpr u64 kAlignment = 64;

  // That of the calling thread.
  static char* address();
  static i64 offset();
};

// These three throw SystemError.

// Moves a descriptor that has taken the place of a closed standard stream, where messages would go into it.
int clear_of_streams(int descriptor);
int create_memory_file(const char* name);
void* map_file(int descriptor, u64 offset, u64 size, int protection, void* fixed_address = nullptr);

struct SystemError {
  void report(const DiagnosticOptions& options) const;

  std::string text;
};

// Throws SystemError with errno, unless the call succeeded.
void check_call(bool succeeded, std::string_view what);

// A view whose changes go into the file.
class ImageFile {
 public:
  explicit ImageFile(int descriptor);
  ImageFile(const ImageFile&) = delete;
  ImageFile& operator=(const ImageFile&) = delete;
  ~ImageFile();

  const object::ElfFile& elf() const { return elf_; }
  // The last of this type, or null.
  const object::ElfSegment* find_segment(u32 type) const;
  object::ElfSymbolTable dynamic_symbols() const { return elf_.symbols(elf_.find_section(SHT_DYNSYM)); }
  // For a record of the file.
  template <class Record>
  static Record& edit(const Record& record) {
    return const_cast<Record&>(record);
  }

 private:
  object::ElfFile elf_;
};

}  // namespace quern::run
