// Lays an object out as an ELF relocatable file.
#pragma once

#include "object/compression.h"
#include "object/object.h"

namespace quern::object {

// The file as a list of pieces, so that it can be written without a copy. It points into the object.
class ElfImage {
 public:
  // `compression` is for the debug sections.
  explicit ElfImage(const Object& object, Compression compression = Compression::None);

  std::span<const std::span<const u8>> pieces() const { return pieces_; }
  u64 size() const { return size_; }
  std::string to_string() const;

 private:
  class Builder;

  Arena tables_;
  FlatVector<std::span<const u8>> pieces_;
  u64 size_ = 0;
};

}  // namespace quern::object
