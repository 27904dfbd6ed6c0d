// From the names on the command line to open files.
#pragma once

#include "link/linker.h"

namespace quern::link {

// One step of symbol resolution.
struct Input {
  enum class Kind : u8 { Object, Library, Shared, SharedAsNeeded, StartGroup, EndGroup };

  Kind kind;
  InputFile* file = nullptr;
};

// Finds and opens every input, following scripts. Objects are not yet scanned.
std::vector<Input> open_inputs(Linker& linker);

// Returns 0 or an errno value. On success the file is linker.mapped_files.back().
int open_file(Linker& linker, const std::string& path);
// The text of a file that an option names, looked for in the library folders too.
std::string_view read_option_file(Linker& linker, std::string_view path);
// The folders that -l searches, in order.
std::vector<std::string> library_search_path(const Linker& linker);

ObjectFile& create_object(Linker& linker, std::string_view path, std::span<const u8> bytes);
// Reads what resolution needs: the hashes of the global symbols, and the groups. Any thread may call it.
void scan_object(Linker& linker, ObjectFile& file);
// Reads the rest, without touching any global symbol.
void read_sections(Linker& linker, ObjectFile& file);

// Removes what an earlier link left under the output's name, unless that is an input of this one.
void remove_old_output(const Linker& linker);

}  // namespace quern::link
