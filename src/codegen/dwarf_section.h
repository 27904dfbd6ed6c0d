// The bytes of one DWARF section while it is made, with the fields that the assembler or the linker fills in.
#pragma once

#include "debug/code_map.h"
#include "mc/bytes.h"
#include "mc/module.h"

namespace quern::codegen {

inline constexpr u16 kDwarfVersion = 5;
inline constexpr u8 kDwarfAddressSize = 8;

class DwarfSection {
 public:
  u32 size() const { return bytes.size(); }
  void put(u8 byte) { bytes.push_back(byte); }
  void put_integer(u64 value, u32 width) { mc::put_integer(bytes, value, width); }
  void put_unsigned(u64 value) { value < 0x80 ? put(value) : mc::put_uleb(bytes, value); }
  void put_signed(i64 value) { mc::put_sleb(bytes, value); }
  void put_symbol(u32 symbol, i32 addend, u8 width, mc::Modifier modifier = mc::Modifier::None) {
    fields_.push_back({size(), symbol, addend, width, modifier});
    put_integer(0, width);
  }
  void put_address(const debug::CodeMap& code, debug::Point point, u32 addend = 0);
  // Makes room near the end.
  void insert(u32 offset, u32 count);
  void patch(u32 offset, u32 value) { std::memcpy(&bytes[offset], &value, sizeof value); }

  // A unit starts with its length.
  void begin_unit() {
    put_integer(0, 4);
    put_integer(kDwarfVersion, 2);
  }
  void end_unit() { patch(0, size() - 4); }
  // `symbol`, if there is one, names its start.
  void write(mc::Module& out, std::string_view name, u32 symbol = debug::kNoSymbol) const;

  mc::Bytes bytes;

 private:
  struct Field {
    u32 offset;
    u32 symbol;
    i32 addend;
    u8 width;
    mc::Modifier modifier;
    bool is_label = false;  // `symbol` is an index into labels_
  };

  FlatVector<Field> fields_;
  FlatVector<std::string_view> labels_;
};

}  // namespace quern::codegen
