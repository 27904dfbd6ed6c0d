// How .section and .type spell flags and types, for the printer and the parser.
#pragma once

#include "object/object.h"

namespace quern::mc {

struct SectionFlag {
  char letter;
  u64 bit;
};

inline constexpr u64 kLargeSection = 0x10000000;  // SHF_X86_64_LARGE
inline constexpr SectionFlag kSectionFlags[] = {
    {'a', SHF_ALLOC},      {'e', SHF_EXCLUDE},    {'w', SHF_WRITE},     {'x', SHF_EXECINSTR},
    {'M', SHF_MERGE},      {'S', SHF_STRINGS},    {'G', SHF_GROUP},     {'T', SHF_TLS},
    {'o', SHF_LINK_ORDER}, {'R', SHF_GNU_RETAIN}, {'l', kLargeSection},
};

template <class Type>
struct NamedType {
  std::string_view name;
  Type type;
};

inline constexpr NamedType<u32> kSectionTypes[] = {
    {"progbits", SHT_PROGBITS},     {"nobits", SHT_NOBITS},         {"note", SHT_NOTE},
    {"init_array", SHT_INIT_ARRAY}, {"fini_array", SHT_FINI_ARRAY}, {"preinit_array", SHT_PREINIT_ARRAY},
    {"unwind", SHT_X86_64_UNWIND},
};

// The first name of each type is the one that is printed.
inline constexpr NamedType<object::SymbolType> kSymbolTypes[] = {
    {"function", object::SymbolType::Function},
    {"object", object::SymbolType::Object},
    {"tls_object", object::SymbolType::ThreadLocal},
    {"gnu_indirect_function", object::SymbolType::IndirectFunction},
    {"notype", object::SymbolType::None},
    {"common", object::SymbolType::Object},
    {"STT_FUNC", object::SymbolType::Function},
    {"STT_OBJECT", object::SymbolType::Object},
    {"STT_TLS", object::SymbolType::ThreadLocal},
    {"STT_GNU_IFUNC", object::SymbolType::IndirectFunction},
    {"STT_NOTYPE", object::SymbolType::None},
};

template <class Type, std::size_t Count>
std::string_view name_in(const NamedType<Type> (&table)[Count], Type type) {
  const auto* entry =
      std::find_if(table, table + Count, [=](const NamedType<Type>& named) { return named.type == type; });
  QUERN_CHECK(entry != table + Count);
  return entry->name;
}

inline std::string_view name_of_section_type(u32 type) { return name_in(kSectionTypes, type); }
inline std::string_view name_of_symbol_type(object::SymbolType type) { return name_in(kSymbolTypes, type); }

}  // namespace quern::mc
