// The linker's entry point. It takes GNU ld's command line, whether from `quern ld` or from the compiler's driver.
#pragma once

#include "base/common.h"

namespace quern {
class ThreadPool;
}

namespace quern::link {

class Observer;

// An ELF object that was never written to disk.
struct MemoryInput {
  // Stands in for each input argument that is spelled exactly so, and names the object in messages. A source file's
  // name serves well. Inputs with the same name are used in order.
  std::string_view name;
  std::span<const u8> bytes;  // aligned to 8
};

// Where a source file of the same command defines a global, for use in messages.
struct SourcePlace {
  std::string file;
  u32 line = 0;
};

// Why a link failed, and what to do about it.
struct Cause {
  std::string cause;
  std::string fix;
};

// Receives what the linker has to say. Calls are never concurrent.
class MessageSink {
 public:
  // A whole error or warning with its notes, ready for standard error and ending in a newline.
  virtual void report(std::string_view text) = 0;
  // Text that was asked for (--version, --help, --why, -M), for standard output.
  virtual void print(std::string_view text) = 0;
  // The errno value if some of that text was lost, which fails the link.
  virtual int print_error() const { return 0; }
  // Asked only after a failure: where the memory input with this index defines `symbol`.
  virtual std::optional<SourcePlace> find_in_source(std::size_t /*input*/, std::string_view /*symbol*/) { return {}; }
  // Likewise: what the sources of the memory inputs say about a symbol that their objects lack.
  virtual std::optional<Cause> explain_from_sources(std::string_view /*symbol*/) { return {}; }

 protected:
  ~MessageSink() = default;
};

// Writes to the standard streams.
class StandardSink : public MessageSink {
 public:
  virtual ~StandardSink() = default;
  void report(std::string_view text) override;
  void print(std::string_view text) override;
  int print_error() const override { return print_error_; }

 private:
  int print_error_ = 0;
};

struct Request {
  std::span<const std::string_view> arguments;  // without the program's name; response files are expanded
  std::span<const MemoryInput> memory_inputs;
  std::string_view program_name = "quern ld";  // begins each message
  ThreadPool* pool = nullptr;                  // null: the linker makes its own if the link is large
  bool process_exits_next = false;             // leaves memory and mappings for the kernel to take back
  Observer* observer = nullptr;
  // For an executable that is loaded into a running process: how far its thread-local data is from the thread pointer.
  std::optional<i64> thread_offset;
};

// Returns false after reporting at least one error, and then leaves no output file.
[[nodiscard]] bool link(const Request& request, MessageSink& sink);

}  // namespace quern::link
