// A finished function, on its way from a FunctionBuffer to a Module. It is either bytes or text.
#pragma once

#include "mc/function_buffer.h"

namespace quern::mc {

struct FunctionCode {
  // Code, and the two kinds of data that go to other sections.
  enum PartIndex : u8 { kCode, kConstants, kExceptionTable, kPartCount };

  struct Relocation {
    // A part of this function, or one of these.
    static constexpr u8 kSymbol = kPartCount, kTypeSlot = kPartCount + 1;

    u32 offset;
    u16 type;
    u8 base;
    SymbolId symbol;
    i64 addend;
  };

  struct Definition {
    SymbolId symbol;
    u32 offset;
  };

  struct Line {
    u32 offset;
    LineRow row;
  };

  struct TextPiece {
    std::string_view text;
    u32 origin;
  };

  struct Part {
    std::span<const u8> bytes;
    std::span<const Relocation> relocations;
    std::span<const TextPiece> text;
    u32 alignment = 1;

    bool empty() const { return bytes.empty() && text.empty(); }
  };

  SymbolId symbol;
  SymbolId personality;
  bool is_text = false;
  bool has_unwind_info = false;
  Part parts[kPartCount];
  std::span<const SymbolId> types;  // each needs a slot that points to it

  // Unless it is text.
  std::span<const Definition> definitions;
  std::span<const Line> lines;
  std::span<const u8> cfi;
};

// Exception tables are read-only, so they reach symbols through pointers in data. These name the pointers.
std::string personality_slot_name(std::string_view personality);
std::string type_slot_name(SymbolId type_info);

}  // namespace quern::mc
