// Records a link: which file supplies each symbol, where everything ends up, and what is left for the loader.
#pragma once

#include "explain/tables.h"
#include "link/observer.h"

namespace quern::link {
struct InputFile;
struct ObjectFile;
struct Symbol;
}  // namespace quern::link

namespace quern::explain {

struct LinkedFile {
  std::string name;
  std::string_view kind;  // "object", "member" or "shared"
  bool is_system;
  i32 object;             // which of the objects that were compiled here, or -1
  std::string taken_for;  // the symbol that a member was taken from its archive for
};

struct LinkedSymbol {
  enum class State : u8 { Defined, Discarded, Provided, Dynamic, Weak, Missing };

  std::string name;
  State state = State::Defined;
  bool is_local = false;
  bool is_thread_local = false;
  i32 file = -1;  // the one that supplies it
  char letter = 0;
  std::string section;
  u64 offset = 0;
  u64 size = 0;
  std::string version;
  std::vector<u32> users;   // the files in which it is undefined
  std::vector<u32> rivals;  // other files that define it, which is an error

  // After a link that succeeded.
  std::optional<u64> address;
  std::string output_section;
  u64 plt = 0;
  u64 got = 0;
};

class LinkRecorder final : public link::Observer {
 public:
  bool has_image() const { return !image_.text().empty(); }
  std::span<const LinkedFile> files() const { return files_; }
  std::span<const LinkedSymbol> symbols() const { return symbols_; }
  std::span<const std::string> messages() const { return messages_; }

  void write(Json& json) const;
  // The addresses and final bytes of one compiled object's sections; empty if there are none.
  std::string_view placement(u32 object) const {
    return object < placements_.size() ? placements_[object].text() : std::string_view();
  }

 private:
  // What a LinkedSymbol was made from.
  struct Source {
    const link::Symbol* global;
    const link::ObjectFile* file;  // null unless an object defines it
    u32 index;
  };

  void resolved(const link::Linker& linker) override;
  void written(const link::Linker& linker) override;
  void reported(std::string_view text) override { messages_.emplace_back(text); }

  u32 file_number(const link::InputFile& file);
  LinkedSymbol& global(const link::Symbol& symbol);
  LinkedSymbol& add_defined(const link::ObjectFile& file, u32 index, const link::Symbol* global);
  void place_symbol(const link::Linker& linker, const Source& source, LinkedSymbol& symbol) const;
  void place_sections(const link::ObjectFile& file, std::span<const u8> image);
  void write_layout(const link::Linker& linker);
  void write_dynamic(const link::Linker& linker, std::span<const u8> image);

  std::vector<LinkedFile> files_;
  KeyMap file_numbers_;
  std::vector<LinkedSymbol> symbols_;
  std::vector<Source> sources_;
  KeyMap symbol_numbers_;
  std::vector<std::string> messages_;
  std::vector<Json> placements_;
  Json image_;
};

}  // namespace quern::explain
