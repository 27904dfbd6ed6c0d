// The parts of an ELF file as text. Each function appends to `out`, and throws FormatError.
#pragma once

#include "object/elf_reader.h"

namespace quern::inspect {

struct ViewOptions {
  bool demangle = false;
  bool intel_syntax = false;
};

void show_header(std::string& out, const object::ElfFile& file);
void show_sections(std::string& out, const object::ElfFile& file);
void show_segments(std::string& out, const object::ElfFile& file);
void show_symbols(std::string& out, const object::ElfFile& file, const ViewOptions& options);
void show_relocations(std::string& out, const object::ElfFile& file, const ViewOptions& options);
void show_dynamic_entries(std::string& out, const object::ElfFile& file);
// All code, or only the functions called `function`.
void show_code(std::string& out, const object::ElfFile& file, std::string_view function, const ViewOptions& options);
// As xxd shows them.
void show_bytes(std::string& out, std::span<const u8> bytes, u64 first_address);

struct ListedSymbol;

// Its type, a space, and its symbol with the addend. `width` pads the type.
void append_relocation(std::string& out, const object::ElfFile& file, const object::ElfRelocation& relocation,
                       std::span<const ListedSymbol> symbols, const ViewOptions& options, u32 width);

}  // namespace quern::inspect
