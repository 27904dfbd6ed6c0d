#include "explain/symbols.h"

#include "object/demangle.h"

namespace quern::explain {
namespace {

constexpr std::pair<char, std::string_view> kLetters[] = {
    {'T', "code, visible to other files"},
    {'t', "code, private to this file"},
    {'D', "initialized data, visible to other files"},
    {'d', "initialized data, private to this file"},
    {'B', "data that starts as zeros, visible to other files"},
    {'b', "data that starts as zeros, private to this file"},
    {'R', "read-only data, visible to other files"},
    {'r', "read-only data, private to this file"},
    {'U', "undefined: another file must supply it"},
    {'W', "weak definition: the linker keeps one of the copies"},
    {'w', "weak reference: zero if nothing supplies it"},
    {'V', "weak data: the linker keeps one of the copies"},
    {'v', "weak reference to data: zero if nothing supplies it"},
    {'u', "data of which the whole process has one copy"},
    {'C', "common data: the linker finds room for it"},
    {'A', "a fixed number, visible to other files"},
    {'a', "a fixed number, private to this file"},
    {'i', "a function whose code is chosen when the program is loaded"},
    {'N', "in a section that is not loaded"},
    {'n', "in a section that is not loaded"},
};

}  // namespace

void write_symbol_name(Json& json, std::string_view name) {
  json.string("name", name);
  if (!name.starts_with("_Z")) return;
  if (const std::string demangled = object::demangle(name); demangled != name) json.string("demangled", demangled);
}

bool is_listed(const object::ElfFile& file, const inspect::ListedSymbol& symbol) {
  const u8 type = symbol.entry.type();
  return !symbol.name.empty() && type != STT_SECTION && type != STT_FILE && !symbol.name.starts_with(".L") &&
         !inspect::is_mapping_symbol(file, symbol);
}

std::string_view spell_out(char letter) {
  for (const auto& [known, meaning] : kLetters) {
    if (known == letter) return meaning;
  }
  return {};
}

void write_letters(Json& json) {
  json.open_object();
  for (const auto& [letter, meaning] : kLetters) json.string({&letter, 1}, meaning);
  json.close_object();
}

}  // namespace quern::explain
