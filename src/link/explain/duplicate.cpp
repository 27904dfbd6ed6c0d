// Why a symbol is defined twice.
#include "base/file_line.h"
#include "base/path.h"
#include "link/explain/causes.h"

namespace quern::link {
namespace {

bool is_extern_with_initializer(const Place& place) {
  const std::string line = place.source ? read_line_of_file(place.source->file.c_str(), place.source->line) : "";
  return line.find('=', line.find("extern ")) != std::string::npos;
}

bool is_zeroed(const InputFile& file, const ElfSymbol& entry) {
  return entry.is_in_section() && file.elf.section(file.table.section_index(entry)).type == SHT_NOBITS;
}

}  // namespace

Cause explain_duplicate(const Duplicate& duplicate, const Place& first, const Place& second) {
  const Symbol& symbol = *duplicate.symbol;
  const ElfSymbol& first_entry = symbol.file->table.entries[symbol.file_index];
  const ElfSymbol& second_entry = duplicate.file->table.entries[duplicate.index];
  if (symbol.file != duplicate.file && as_text(symbol.file->bytes) == as_text(duplicate.file->bytes)) {
    return {"the same object is linked twice", "name it only once"};
  }
  if (symbol.name() == "main")
    return {"both files are programs of their own", "link them separately, or keep only one 'main'"};

  const bool is_cxx = symbol.name().starts_with("_Z");
  const bool has_lines = first.source && second.source;
  const auto file_name = [](const Place& place) { return file_name_of(place.source->file); };
  const bool is_in_header =
      has_lines && file_name(first) == file_name(second) && first.source->line == second.source->line;
  const std::string shared_line =
      is_in_header ? format("it is defined in {}, which both files include", first.source->file) : "";
  if (symbol.is_function()) {
    const std::string fix =
        format("declare it '{}' there, or leave a declaration there and move the body to one source file",
               is_cxx ? "inline" : "static inline");
    if (is_in_header) return {shared_line, fix};
    if (!has_lines && first_entry.size == second_entry.size)
      return {"it is probably defined in a header that both files include", fix};
    return {"two files define a function of this name",
            symbol.name().starts_with("_ZN")
                ? "rename or remove one"
                : "rename or remove one, or make each 'static' if it is for its own file only"};
  }

  for (const Place* place : {&second, &first}) {
    if (!is_extern_with_initializer(*place)) continue;
    return {format("the initializer at {}:{} makes that 'extern' declaration a definition", place->source->file,
                   place->source->line),
            "give it a value in one source file only, and leave the initializer out everywhere else"};
  }
  // A member cannot be made 'extern' or 'static', and the symbol does not say whether its scope is a class.
  if (symbol.name().starts_with("_ZN")) {
    return {is_in_header ? shared_line : "two files define it, or include a header that does",
            "keep the definition in one source file only, or declare it 'inline'"};
  }
  if (is_in_header)
    return {shared_line, "declare it 'extern' there, without an initializer, and define it in one source file"};
  Cause result{has_lines ? "two files define a global of this name"
                         : "two files define a global of this name, or include a header that does",
               "define it in one source file and declare it 'extern' elsewhere, or make each 'static' if it is for its "
               "own file only"};
  if (!is_zeroed(*symbol.file, first_entry) && !is_zeroed(*duplicate.file, second_entry)) {
    if (!has_lines) result.cause += "; 'extern' with an initializer is a definition too";
  } else if (!is_cxx) {
    result.fix += "; old C code that counts on such variables being merged needs -fcommon";
  }
  return result;
}

}  // namespace quern::link
