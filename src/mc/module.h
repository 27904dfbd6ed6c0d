// One output file under construction, as an object or as assembly text. One thread at a time uses it, in source order.
#pragma once

#include "mc/reference.h"
#include "object/object.h"

namespace quern::mc {

struct FunctionCode;

using object::Binding;
using object::SymbolType;
using object::Visibility;

struct SectionSpec {
  std::string_view name;  // copied
  u32 type = SHT_PROGBITS;
  u64 flags = SHF_ALLOC;
  u32 entry_size = 0;
  SymbolId comdat = {};  // the signature of its group, if it has one
};

// A symbol that is never given attributes is local if it is defined and global if it is not.
struct SymbolAttributes {
  Binding binding = Binding::Local;
  SymbolType type = SymbolType::None;
  Visibility visibility = Visibility::Default;
};

struct AssemblyMessage {
  static constexpr u32 kNoOrigin = ~0u;

  std::string text;
  u32 origin = kNoOrigin;  // the caller's number for the piece of assembly, if the message is about one
  u32 line = 0;            // within that piece, from 1
  u32 column = 0;
  std::string file;         // set when a line marker or .include names the file that `line` counts in
  std::string source_line;  // the offending line
  bool is_warning = false;
};

class Module {
 public:
  // Every module starts with these, and in kText.
  static constexpr SectionId kText{0}, kData{1}, kBss{2};

  virtual ~Module() = default;

  // Finds or makes a section. It hashes the name, so keep the id of one that is used often.
  virtual SectionId section(const SectionSpec& spec) = 0;
  virtual void switch_to(SectionId section) = 0;

  virtual void set_file_name(std::string_view name) = 0;
  // Numbers a file, from 1, before line rows name it. Number 0 is the main file with the compilation directory.
  virtual void add_source_file(u32 number, std::string_view directory, std::string_view name) = 0;

  // Before or after the symbol is used or defined. An undefined symbol that nothing refers to needs no call.
  virtual void set_attributes(SymbolId symbol, SymbolAttributes attributes) = 0;
  virtual void define(SymbolId symbol) = 0;
  virtual void set_size(SymbolId symbol, u64 size) = 0;
  virtual void define_common(SymbolId symbol, u64 size, u64 alignment) = 0;
  virtual void define_alias(SymbolId symbol, SymbolId target, i64 offset = 0) = 0;
  // References to `symbol` become weak references to `target`.
  virtual void define_weak_reference(SymbolId symbol, SymbolId target) = 0;

  // These add to the current section.
  virtual void align(u64 alignment) = 0;
  virtual void bytes(std::span<const u8> bytes) = 0;
  virtual void zeros(u64 count) = 0;
  virtual void integer(u64 value, u32 size) = 0;
  virtual void address(SymbolId symbol, i64 addend = 0, u32 size = 8, Modifier modifier = Modifier::None) = 0;
  virtual void difference(SymbolId left, SymbolId right, i64 addend, u32 size) = 0;
  // Its constants and exception table go to read-only sections in the current section's group.
  virtual void append(const FunctionCode& function) = 0;
  // Top-level asm. The current section is kept.
  virtual void assemble(std::string_view text, u32 origin) = 0;

  // Returns false if messages() holds an error.
  virtual bool finish() = 0;
  virtual std::span<const AssemblyMessage> messages() const = 0;
  // The result after finish(): text under OutputOptions::text, otherwise an object (see object::ElfImage).
  virtual std::string_view text() const = 0;
  virtual const object::Object& object() const = 0;
};

// The object is marked as needing no executable stack.
std::unique_ptr<Module> make_module(const OutputOptions& options);

}  // namespace quern::mc
