// DWARF's lists of address ranges and of locations, and the expressions in the latter (DWARF 5, 2.6 and 2.17).
#pragma once

#include "codegen/dwarf_section.h"

namespace quern::codegen {

struct PointRange {
  debug::Point start;
  debug::Point end;
};

inline std::span<const debug::Piece> pieces_of(const debug::CodeMap& code, const debug::VariableRange& range) {
  return code.pieces.subspan(range.first_piece, range.piece_count);
}

class DwarfLists {
 public:
  // `is_emitted` has an entry for each global.
  explicit DwarfLists(std::span<const bool> is_emitted);

  // Each of these returns the offset of its list.
  u32 add_unit_ranges(std::span<const debug::CodeMap* const> functions);
  u32 add_ranges(const debug::CodeMap& code, std::span<const PointRange> ranges);
  u32 add_locations(const debug::CodeMap& code, std::span<const debug::VariableRange> ranges);

  // These write an expression with its length.
  void put_location(DwarfSection& out, std::span<const debug::Piece> pieces) const;
  static void put_expression(DwarfSection& out, const debug::Attribute& attribute, u32 symbol);

  void write(mc::Module& out, const debug::Unit& unit);

 private:
  void put_range(const debug::CodeMap& code, PointRange range);
  void put_piece(DwarfSection& out, const debug::Piece& piece) const;

  std::span<const bool> is_emitted_;
  DwarfSection ranges_;
  DwarfSection locations_;
};

}  // namespace quern::codegen
