// The state of one link, which the passes in passes.h fill in one after another.
#pragma once

#include <deque>

#include "base/activity.h"
#include "base/format.h"
#include "base/mapped_file.h"
#include "base/thread_pool.h"
#include "link/architecture.h"
#include "link/link.h"
#include "link/options.h"

namespace quern::link {

struct Library;

// One pattern of a version script or a dynamic list.
struct SymbolPattern {
  std::string_view text;
  u16 version = VER_NDX_GLOBAL;
  bool is_demangled = false;
  bool is_literal = false;
};

struct VersionDefinition {
  std::string_view name;
  std::vector<std::string_view> parents;
};

// Where a symbol's entries are: words of the GOT, and an entry of the PLT.
struct Slots {
  static constexpr u32 kNone = ~u32{0};

  u32 got = kNone;
  u32 thread_offset = kNone;
  u32 module_pair = kNone;
  u32 descriptor = kNone;
  u32 plt = kNone;
  u64 resolver = 0;  // the address of an IFUNC's own code
};

struct GotWord {
  enum class Kind : u8 { Empty, Address, ThreadOffset, Module, ModuleOffset, Descriptor };

  Kind kind;
  const Symbol* symbol = nullptr;
};

// A run of .symtab and .strtab: the locals of some objects, or some of the globals.
struct SymbolRun {
  enum class Kind : u8 { Sections, Locals, Localized, Globals };

  struct Entry {
    union {
      OutputSection* section;
      ObjectFile* file;
      Symbol* global;
    };
    u32 index;      // of a local, in its file
    u32 name_size;  // with the terminator; zero if it has no name
  };

  Kind kind;
  std::span<const Entry> entries;
  u32 table_index = 0;
  u64 name_offset = 0;
  u64 name_bytes = 0;
};

// A way round for one instruction: to a target that it may not reach, or to the instruction itself in a safer place.
struct Thunk {
  const InputSection* section;
  u64 offset;
  const ElfRelocation* relocation;  // the instruction's, if it has one
  const InputSection* island;
  u32 position;  // in the island
  bool moves_instruction;
};

struct Duplicate {
  const Symbol* symbol;
  const ObjectFile* file;
  u32 index;
};

// A group that a relocatable output passes on.
struct OutputGroup {
  const ObjectFile* file;
  u32 signature;
  u32 flags;
  OutputSection* section;
  std::vector<OutputSection*> members;
};

// The sections of one PT_LOAD or other segment, as a range of Linker::ordered.
struct Segment {
  object::ElfSegment header;
  u32 first;
  u32 last;
};

class Linker {
  // These come first because the members below keep things in them.
  Arena main_arena_;
  std::unique_ptr<Arena[]> worker_arenas_;

 public:
  Linker(const Request& link_request, MessageSink& message_sink);
  ~Linker();

  // Messages. Any thread may report; those of one parallel loop come out sorted.
  template <class... Args>
  [[gnu::cold]] void error(fmt::format_string<const Args&...> pattern, const Args&... args) {
    report(Severity::Error, quern::format(pattern, args...));
  }
  template <class... Args>
  [[gnu::cold]] void warn(fmt::format_string<const Args&...> pattern, const Args&... args) {
    report(Severity::Warning, quern::format(pattern, args...));
  }
  template <class... Args>
  [[noreturn, gnu::cold]] void fatal(fmt::format_string<const Args&...> pattern, const Args&... args) {
    error(pattern, args...);
    throw FatalError{};
  }
  void report(Severity severity, std::string text);
  void print(std::string_view text) { sink.print(text); }

  // Among the shared inputs and their dependencies; null if it has not been opened.
  const SharedFile* find_shared(std::string_view soname) const;
  void flush_messages();
  bool has_errors() const { return error_count_ != 0; }
  void stop_on_errors() const {
    if (has_errors()) throw FatalError{};
  }
  // A symbol's name for people.
  std::string display(std::string_view name) const;

  // Runs `action`, turning a reader's complaint into an error that names the file.
  template <class Action>
  auto reading(const InputFile& file, const Action& action) {
    const auto name = [&] { return file.name(); };
    const Activity activity("reading", &name);
    try {
      return action();
    } catch (const object::FormatError& failure) {
      fatal("{}: {}", file.name(), failure.reason);
    }
  }

  // Threads are started only once the link is known to have this many bytes of objects.
  void consider_threads(u64 object_bytes);
  // Also gives a jobserver its tokens back.
  void stop_threads() {
    pool_ = nullptr;
    own_pool_.reset();
  }
  unsigned thread_count() const { return pool_ ? pool_->thread_count() : 1; }
  unsigned thread_index() const { return pool_ ? ThreadPool::thread_index() : 0; }
  ThreadPool* pool() const { return pool_; }
  Arena& arena() { return thread_index() ? worker_arenas_[thread_index()] : main_arena_; }

  template <class Body>
  void parallel_for(std::size_t count, const Body& body) {
    const std::size_t first_message = messages_.size();
    if (pool_) {
      pool_->parallel_for(count, body);
    } else {
      for (std::size_t index = 0; index < count; ++index) body(index);
    }
    sort_messages(first_message);
  }
  // Calls `body(first, last)` for consecutive ranges of at most `step` indices.
  template <class Body>
  void parallel_ranges(std::size_t count, std::size_t step, const Body& body) {
    parallel_for((count + step - 1) / step, [&](std::size_t i) { body(i * step, std::min(count, (i + 1) * step)); });
  }
  template <class Body>
  void for_each_object(const Body& body) {
    parallel_for(objects.size(), [&](std::size_t i) { reading(*objects[i], [&] { body(*objects[i]); }); });
  }
  template <class Body>
  void for_each_symbol(const Body& body) {
    parallel_ranges(symbols.size(), kSymbolsPerTask, [&](u32 first, u32 last) {
      for (u32 index = first; index < last; ++index) body(symbols[index]);
    });
  }
  // The symbols that pass `test`, in the table's order.
  template <class Test>
  std::vector<Symbol*> select_symbols(const Test& test) {
    std::vector<std::vector<Symbol*>> found(symbols.size() / kSymbolsPerTask + 1);
    parallel_ranges(symbols.size(), kSymbolsPerTask, [&](u32 first, u32 last) {
      for (u32 index = first; index < last; ++index) {
        if (test(symbols[index])) found[first / kSymbolsPerTask].push_back(&symbols[index]);
      }
    });
    for (std::size_t i = 1; i < found.size(); ++i) found[0].insert(found[0].end(), found[i].begin(), found[i].end());
    return std::move(found[0]);
  }

  OutputSection& section(Standard id) const { return *standard_sections[static_cast<u8>(id)]; }
  u64 got_address(u32 word) const { return section(Standard::Got).address + u64{word} * 8; }
  u64 plt_address(u32 entry) const {
    return section(Standard::Plt).address + plt->header_size + u64{entry} * plt->entry_size;
  }

  static constexpr u32 kSymbolsPerTask = 4096;

  const Request& request;
  MessageSink& sink;
  Architecture architecture = *kArchitectures[static_cast<u8>(kHostArch)];  // final once options are read
  Options options;

  // Inputs
  std::deque<MappedFile> mapped_files;
  std::vector<std::string_view> opened_paths;
  std::vector<std::unique_ptr<ObjectFile>> object_storage;
  std::vector<std::unique_ptr<SharedFile>> shared_files;
  std::vector<std::unique_ptr<SharedFile>> indirect_files;  // dependencies of those, which the command does not name
  bool lacks_indirect_file = false;
  std::vector<std::unique_ptr<Library>> libraries;
  std::vector<ObjectFile*> objects;       // those that are linked, in order
  std::vector<SharedFile*> needed_files;  // those that the output depends on, in order

  // Symbols
  SymbolTable symbols{main_arena_};
  std::vector<Duplicate> duplicates;
  std::vector<Symbol*> commons;
  std::vector<Symbol*> versioned;                                               // those with an `@` in some object
  std::vector<Symbol*> provided;                                                // defined by the linker
  std::vector<std::pair<const SharedFile*, const Symbol*>> library_references;  // those that are not weak
  std::vector<VersionDefinition> versions;
  std::vector<SymbolPattern> version_patterns;
  bool is_dynamic = false;
  bool uses_gnu_extensions = false;  // some object says so in its header

  // Sections
  std::deque<OutputSection> output_sections;
  std::array<OutputSection*, static_cast<u8>(Standard::Count)> standard_sections{};
  std::vector<Property> properties;
  std::vector<OutputGroup> groups;

  // Tables for the loader
  std::vector<Slots> slots{1};
  std::vector<GotWord> got;
  std::vector<Symbol*> plt_symbols;
  std::vector<Symbol*> copied_symbols;
  std::vector<Symbol*> dynamic_symbols;  // without the null entry
  std::vector<u32> dynamic_name_offsets;
  std::vector<object::ElfDynamic> fixed_dynamic_entries;  // those that do not depend on layout
  const PltFormat* plt = nullptr;
  u32 own_module_pair = Slots::kNone;
  u64 relative_count = 0;
  // Any thread may set these while scanning.
  bool needs_own_module_pair = false;
  bool has_text_relocations = false;
  bool has_static_tls = false;
  bool has_absolute_calls = false;

  // Layout
  std::vector<Thunk> thunks;  // by section and offset
  std::vector<SymbolRun> symbol_runs;
  std::vector<std::string_view> retained_names;
  std::vector<OutputSection*> ordered;
  std::vector<Segment> segments;
  u32 section_count = 0;
  OutputSection* section_table = nullptr;  // not a section, but written like one
  u64 tls_address = 0;
  u64 thread_pointer = 0;

 private:
  struct Message {
    Severity severity;
    std::string text;
  };

  void sort_messages(std::size_t first);

  std::optional<ThreadPool> own_pool_;
  ThreadPool* pool_ = nullptr;
  Mutex message_mutex_;
  std::vector<Message> messages_;
  u32 error_count_ = 0;
  u32 errors_shown_ = 0;
};

}  // namespace quern::link
