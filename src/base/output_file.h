// An output that appears whole or not at all. A regular file is written out of sight and takes its name in commit(),
// so a failed or killed run leaves nothing behind, and a running program can be replaced. Devices and pipes are
// written directly and never replaced. Nor is a file that the command reads or has written (see file_ledger.h).
#pragma once

#include "base/mapped_file.h"
#include "base/temporary_name.h"

namespace quern {

class OutputFile {
 public:
  enum class Mode : u8 {
    Data,
    Executable,
    Gapless,  // data whose name never stands for nothing: an old file stays until the new one takes its place
    Edited,   // the same for the new state of a file that may have been read, which keeps its permissions
    Extract,  // data that may replace an earlier output of the command
  };

  OutputFile() = default;
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Discards a file that was not committed.
  ~OutputFile();

  // Returns 0 or an errno value. The path "-" is standard output.
  [[nodiscard]] int open(std::string_view path, Mode mode = Mode::Data);

  // Appends. Small pieces are gathered and large ones are passed straight on; commit() reports any failure.
  void write(std::string_view text);
  void write(std::span<const u8> bytes) { write({reinterpret_cast<const char*>(bytes.data()), bytes.size()}); }
  void flush();

  // Instead of write(): `size` zeroed bytes that become the whole file. Returns null when memory or the disk is full,
  // and commit() then says why.
  u8* allocate(std::size_t size);

  // Also instead of write(), unless the output is a device or a pipe: any thread may write any part of the file.
  bool is_seekable() const { return target_ != Target::Direct; }
  void reserve(u64 size);
  void write_at(u64 offset, std::span<const u8> bytes);

  // Finishes the file and gives it its name. Returns 0, or the errno value of the first failure since open().
  [[nodiscard]] int commit();

 private:
  int open_hidden();
  int open_direct();
  int check_replaceable(FileIdentity file) const;
  void write_through(std::string_view text);
  void link_unnamed();
  void rename_temporary();
  void release_image();
  void fail(int error);

  // Where the bytes go until commit().
  enum class Target : u8 { Direct, Unnamed, Temporary };

  std::string path_;
  TemporaryName temporary_;
  std::string pending_;
  u8* image_ = nullptr;
  std::size_t image_size_ = 0;
  int descriptor_ = -1;
  int error_ = 0;
  Mode mode_ = Mode::Data;
  Target target_ = Target::Direct;
  bool image_is_file_ = false;
  bool replaces_file_ = false;
};

// The whole of open(), write() and commit().
[[nodiscard]] int write_file(std::string_view path, std::string_view contents,
                             OutputFile::Mode mode = OutputFile::Mode::Data);

// Removes what an earlier run left at `path` if that is a regular file and no input, as tools do when they fail.
void remove_stale_output(const char* path);

}  // namespace quern
