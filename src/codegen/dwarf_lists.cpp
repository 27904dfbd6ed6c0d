#include "codegen/dwarf_lists.h"

namespace quern::codegen {
namespace {

using debug::CodeMap;
using debug::Source;
using Kind = debug::Attribute::Kind;

// DW_OP_*
enum Operation : u8 {
  kAddr = 0x03,
  kDeref = 0x06,
  kConst8u = 0x0e,
  kConstu = 0x10,
  kConsts = 0x11,
  kDup = 0x12,
  kMinus = 0x1c,
  kPlus = 0x22,
  kReg0 = 0x50,
  kBreg0 = 0x70,
  kRegx = 0x90,
  kBregx = 0x92,
  kPiece = 0x93,
  kFormTlsAddress = 0x9b,
  kStackValue = 0x9f,
};

// DW_RLE_* and DW_LLE_*
enum ListEntry : u8 { kEndOfList, kLocationOffsets = 4, kRangeStartEnd = 6, kLocationBase = 6, kLocationStartEnd };

constexpr u32 kHeaderSize = 12;

void put_register(DwarfSection& out, Operation first, Operation extended, u32 number) {
  out.put(number < 32 ? first + number : u32{extended});
  if (number >= 32) out.put_unsigned(number);
}

// The length is written in two bytes where one might not hold it.
template <class Write>
void with_length(DwarfSection& out, bool is_short, const Write& write) {
  const u32 start = out.size(), width = is_short ? 1 : 2;
  out.put_integer(0, width);
  write();
  mc::write_leb(&out.bytes[start], out.size() - start - width, false, width);
}

}  // namespace

DwarfLists::DwarfLists(std::span<const bool> is_emitted) : is_emitted_(is_emitted) {
  for (DwarfSection* section : {&ranges_, &locations_}) {
    section->begin_unit();
    section->put(kDwarfAddressSize);
    section->put_integer(0, 5);  // no segments, and no table of offsets
  }
}

// Both ends are addresses, so that the range is empty if the linker drops the function.
void DwarfLists::put_range(const CodeMap& code, PointRange range) {
  ranges_.put(kRangeStartEnd);
  ranges_.put_address(code, range.start);
  ranges_.put_address(code, range.end);
}

u32 DwarfLists::add_unit_ranges(std::span<const CodeMap* const> functions) {
  const u32 list = ranges_.size();
  for (const CodeMap* code : functions) put_range(*code, {0, code->end()});
  ranges_.put(kEndOfList);
  return list;
}

u32 DwarfLists::add_ranges(const CodeMap& code, std::span<const PointRange> ranges) {
  const u32 list = ranges_.size();
  for (const PointRange range : ranges) put_range(code, range);
  ranges_.put(kEndOfList);
  return list;
}

// The size of a list must be known at once, so a function that is text cannot have the short form of entries.
u32 DwarfLists::add_locations(const CodeMap& code, std::span<const debug::VariableRange> ranges) {
  const u32 list = locations_.size();
  if (code.labels.empty()) {
    locations_.put(kLocationBase);
    locations_.put_address(code, 0);
  }
  for (const debug::VariableRange& range : ranges) {
    if (code.labels.empty()) {
      locations_.put(kLocationOffsets);
      locations_.put_unsigned(code.offsets[range.start]);
      locations_.put_unsigned(code.offsets[range.end] + range.includes_end);
    } else {
      locations_.put(kLocationStartEnd);
      locations_.put_address(code, range.start);
      locations_.put_address(code, range.end, range.includes_end);
    }
    put_location(locations_, pieces_of(code, range));
  }
  locations_.put(kEndOfList);
  return list;
}

void DwarfLists::put_location(DwarfSection& out, std::span<const debug::Piece> pieces) const {
  with_length(out, pieces.size() <= 4, [&] {
    if (pieces[0].is_address || pieces[0].size == pieces[0].whole_size) return put_piece(out, pieces[0]);
    u32 done = 0;
    const auto end_piece = [&](u32 end) {
      if (end == done) return;
      out.put(kPiece);
      out.put_unsigned(end - std::exchange(done, end));
    };
    for (const debug::Piece& piece : pieces) {
      end_piece(piece.offset);
      put_piece(out, piece);
      end_piece(piece.offset + piece.size);
    }
    end_piece(pieces[0].whole_size);
  });
}

// Writing nothing says that it is optimized out.
void DwarfLists::put_piece(DwarfSection& out, const debug::Piece& piece) const {
  const Source& source = piece.source;
  const bool is_plain_value = !piece.is_address && source.addend == 0;
  const i64 offset = source.offset + (source.is_loaded ? 0 : u64(source.addend));
  switch (source.base) {
  case Source::Base::Register:
    if (is_plain_value && !source.is_loaded && offset == 0) return put_register(out, kReg0, kRegx, source.number);
    put_register(out, kBreg0, kBregx, source.number);
    out.put_signed(offset);
    break;
  case Source::Base::Zero:
    out.put(kConsts);
    out.put_signed(offset);
    break;
  case Source::Base::Symbol:
    if (!is_emitted_[source.number]) return;
    out.put(kAddr);
    out.put_symbol(source.number, offset, kDwarfAddressSize);
    break;
  }
  if (source.is_loaded) {
    if (is_plain_value) return;
    out.put(kDeref);
    if (source.addend != 0) {
      out.put(kConsts);
      out.put_signed(source.addend);
      out.put(kPlus);
    }
  }
  if (!piece.is_address) out.put(kStackValue);
}

void DwarfLists::put_expression(DwarfSection& out, const debug::Attribute& attribute, u32 symbol) {
  with_length(out, true, [&] {
    if (attribute.kind == Kind::Static) {
      out.put(kAddr);
      out.put_symbol(symbol, 0, kDwarfAddressSize);
    } else if (attribute.kind == Kind::ThreadLocal) {
      out.put(kConst8u);
      out.put_symbol(symbol, 0, kDwarfAddressSize, mc::Modifier::DtpOff);
      out.put(kFormTlsAddress);
    } else if (attribute.kind == Kind::Constant) {
      out.put(kConstu);
      out.put_unsigned(attribute.number);
    } else {
      out.bytes.append(std::array<u8, 3>{kDup, kDeref, kConstu});
      out.put_unsigned(attribute.number);
      out.bytes.append(std::array<u8, 3>{kMinus, kDeref, kPlus});
    }
  });
}

void DwarfLists::write(mc::Module& out, const debug::Unit& unit) {
  ranges_.end_unit();
  ranges_.write(out, ".debug_rnglists", unit.ranges);
  locations_.end_unit();
  if (locations_.size() > kHeaderSize) locations_.write(out, ".debug_loclists", unit.locations);
}

}  // namespace quern::codegen
