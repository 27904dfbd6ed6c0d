#include "codegen/dwarf_writer.h"

#include <tsl/robin_map.h>

#include "mc/bytes.h"

namespace quern::codegen {
namespace {

using debug::Attribute;
using debug::EntryId;
using Kind = Attribute::Kind;

constexpr u16 kVersion = 5;
constexpr u8 kAddressSize = 8;
constexpr u8 kFullUnit = 1;  // DW_UT_compile

// DW_FORM_*
enum Form : u8 {
  kAddr = 0x01,
  kData4 = 0x06,
  kString = 0x08,
  kSdata = 0x0d,
  kUdata = 0x0f,
  kRef4 = 0x13,
  kSecOffset = 0x17,
  kExprloc = 0x18,
  kFlagPresent = 0x19
};
// DW_OP_*
enum Operation : u8 {
  kOpAddr = 0x03,
  kDeref = 0x06,
  kConst8u = 0x0e,
  kConstu = 0x10,
  kDup = 0x12,
  kMinus = 0x1c,
  kPlus = 0x22,
  kBreg0 = 0x70,
  kFormTlsAddress = 0x9b
};
// DW_RLE_*
enum RangeEntry : u8 { kEndOfList = 0, kStartEnd = 6 };

constexpr Form form_of(Kind kind) {
  switch (kind) {
  case Kind::Flag: return kFlagPresent;
  case Kind::Unsigned: return kUdata;
  case Kind::Signed: return kSdata;
  case Kind::Text: return kString;
  case Kind::Entry: return kRef4;
  case Kind::Address: return kAddr;
  case Kind::Length: return kData4;
  case Kind::SectionOffset: return kSecOffset;
  default: return kExprloc;
  }
}

class DwarfWriter {
 public:
  DwarfWriter(const debug::Unit& unit, std::span<const Definition* const> definitions, std::span<const bool> is_emitted,
              mc::Module& out)
      : unit_(unit), is_emitted_(is_emitted), out_(out) {
    offsets_.assign(unit.size(), 0);
    definitions_.assign(is_emitted.size(), nullptr);
    for (const Definition* definition : definitions) {
      if (!definition->code) continue;
      definitions_[definition->global.index] = definition;
      if (definition->range.begin != debug::kNoSymbol) ranges_.push_back(definition->range);
    }
    places_.assign(unit.size(), nullptr);
  }

  void run() {
    open(".debug_line");
    out_.define(mc::SymbolId(unit_.lines));
    write_ranges();
    write_entries();
    open(".debug_abbrev");
    out_.define(mc::SymbolId(unit_.abbreviations));
    abbreviations_.push_back(0);
    out_.bytes(abbreviations_);
  }

 private:
  struct Field {
    u32 offset;
    u32 symbol;
    u32 subtracted;
    u8 size;
    mc::Modifier modifier;
  };
  struct Reference {
    u32 offset;
    EntryId entry;
  };

  void open(std::string_view name) { out_.switch_to(out_.section({name, SHT_PROGBITS, 0})); }

  void write_ranges() {
    constexpr u32 kHeaderSize = 8, kEntrySize = 1 + 2 * kAddressSize;
    open(".debug_rnglists");
    out_.integer(kHeaderSize + ranges_.size() * kEntrySize + 1, 4);
    out_.integer(kVersion, 2);
    out_.integer(kAddressSize, 1);
    out_.zeros(5);  // no segments, and no table of offsets
    out_.define(mc::SymbolId(unit_.ranges));
    for (const debug::CodeRange range : ranges_) {
      out_.integer(kStartEnd, 1);
      out_.address(mc::SymbolId(range.begin));
      out_.address(mc::SymbolId(range.end));
    }
    out_.integer(kEndOfList, 1);
  }

  void write_entries() {
    mc::put_integer(info_, 0, 4);
    mc::put_integer(info_, kVersion, 2);
    info_.append(std::array{kFullUnit, kAddressSize});
    put_symbol(unit_.abbreviations, 4);
    put_entry(debug::Unit::kRoot);
    const u32 length = info_.size() - 4;
    std::memcpy(info_.data(), &length, 4);
    for (const Reference reference : references_)
      std::memcpy(&info_[reference.offset], &offsets_[reference.entry.index], 4);

    open(".debug_info");
    u32 done = 0;
    for (const Field& field : fields_) {
      if (field.offset > done) out_.bytes({&info_[done], field.offset - done});
      if (field.subtracted == debug::kNoSymbol) {
        out_.address(mc::SymbolId(field.symbol), 0, field.size, field.modifier);
      } else {
        out_.difference(mc::SymbolId(field.symbol), mc::SymbolId(field.subtracted), 0, field.size);
      }
      done = field.offset + field.size;
    }
    if (done < info_.size()) out_.bytes(std::span(info_).subspan(done));
  }

  void put_symbol(u32 symbol, u8 size, u32 subtracted = debug::kNoSymbol, mc::Modifier modifier = mc::Modifier::None) {
    fields_.push_back({info_.size(), symbol, subtracted, size, modifier});
    mc::put_integer(info_, 0, size);
  }

  EntryId first_kept(EntryId id) const {
    while (id && unit_[id].symbol != debug::kNoSymbol && !is_emitted_[unit_[id].symbol]) id = unit_[id].next;
    return id;
  }

  // A variable whose slot is gone has no location, which debuggers show as optimized out.
  bool is_written(EntryId id, const Attribute& attribute) const {
    return attribute.kind != Kind::Slot || places_[id.index];
  }

  void put_abbreviation(EntryId id, bool has_children) {
    shape_.assign({static_cast<char>(unit_[id].tag), has_children});
    for (const Attribute& attribute : unit_[id].attributes) {
      if (!is_written(id, attribute)) continue;
      const u16 key = static_cast<u16>(attribute.key);
      if (key >= 0x80) shape_ += static_cast<char>(key | 0x80);
      shape_ += static_cast<char>(key >= 0x80 ? key >> 7 : key);
      shape_ += static_cast<char>(form_of(attribute.kind));
    }
    const auto [known, is_new] = codes_.try_emplace(shape_, codes_.size() + 1);
    mc::put_uleb(info_, known->second);
    if (!is_new) return;
    mc::put_uleb(abbreviations_, known->second);
    abbreviations_.append(mc::as_bytes(shape_));
    mc::put_integer(abbreviations_, 0, 2);
  }

  void put_entry(EntryId id) {
    const debug::Entry& entry = unit_[id];
    // Only the function's own slots count: it may also hold those of functions that were inlined into it.
    const Definition* function = entry.symbol != debug::kNoSymbol ? definitions_[entry.symbol] : nullptr;
    const std::span<const VariablePlace> variables = function ? function->variables : std::span<const VariablePlace>();
    for (const VariablePlace& place : variables) places_[place.entry] = &place;

    offsets_[id.index] = info_.size();
    const EntryId first = first_kept(entry.first_child);
    put_abbreviation(id, static_cast<bool>(first));
    for (const Attribute& attribute : entry.attributes) {
      if (is_written(id, attribute)) put_attribute(id, attribute);
    }
    for (EntryId child = first; child; child = first_kept(unit_[child].next)) put_entry(child);
    if (first) info_.push_back(0);
    for (const VariablePlace& place : variables) places_[place.entry] = nullptr;
  }

  void put_attribute(EntryId id, const Attribute& attribute) {
    const u64 number = attribute.number;
    switch (attribute.kind) {
    case Kind::Absent:
    case Kind::Flag: return;
    case Kind::Unsigned: return mc::put_uleb(info_, number);
    case Kind::Signed: return mc::put_sleb(info_, number);
    case Kind::Text: return mc::put_string(info_, {attribute.text, number});
    case Kind::Entry: references_.push_back({info_.size(), EntryId(number)}); return mc::put_integer(info_, 0, 4);
    case Kind::Address: return put_symbol(number, kAddressSize);
    case Kind::Length: return put_symbol(static_cast<u32>(number), 4, number >> 32);
    case Kind::SectionOffset: return put_symbol(number, 4);
    default: break;
    }
    // Every expression is shorter than 128 bytes, so its length takes one.
    const u32 start = info_.size();
    info_.push_back(0);
    put_location(id, attribute);
    info_[start] = info_.size() - start - 1;
  }

  void put_location(EntryId id, const Attribute& attribute) {
    if (attribute.kind == Kind::Static) {
      info_.push_back(kOpAddr);
      put_symbol(unit_[id].symbol, kAddressSize);
    } else if (attribute.kind == Kind::ThreadLocal) {
      info_.push_back(kConst8u);
      put_symbol(unit_[id].symbol, kAddressSize, debug::kNoSymbol, mc::Modifier::DtpOff);
      info_.push_back(kFormTlsAddress);
    } else if (attribute.kind == Kind::Constant) {
      info_.push_back(kConstu);
      mc::put_uleb(info_, attribute.number);
    } else if (attribute.kind == Kind::Slot) {
      info_.push_back(kBreg0 + places_[id.index]->base_register);
      mc::put_sleb(info_, places_[id.index]->offset);
      if (attribute.number != 0) info_.push_back(kDeref);
    } else {
      info_.append(std::array<u8, 3>{kDup, kDeref, kConstu});
      mc::put_uleb(info_, attribute.number);
      info_.append(std::array<u8, 3>{kMinus, kDeref, kPlus});
    }
  }

  const debug::Unit& unit_;
  std::span<const bool> is_emitted_;
  mc::Module& out_;
  FlatVector<const Definition*> definitions_;  // of functions, by global
  FlatVector<const VariablePlace*> places_;    // by entry
  FlatVector<debug::CodeRange> ranges_;
  FlatVector<u32> offsets_;
  FlatVector<Field> fields_;
  FlatVector<Reference> references_;
  mc::Bytes info_;
  mc::Bytes abbreviations_;
  std::string shape_;
  tsl::robin_map<std::string, u32> codes_;
};

}  // namespace

void add_source_files(const debug::Unit& unit, mc::Module& out) {
  for (u32 number = 0; number < unit.files.size(); ++number) {
    out.add_source_file(number, number == 0 ? unit.directory : std::string_view(), unit.files[number]);
  }
}

void write_dwarf(const debug::Unit& unit, std::span<const Definition* const> definitions,
                 std::span<const bool> is_emitted, mc::Module& out) {
  DwarfWriter(unit, definitions, is_emitted, out).run();
}

}  // namespace quern::codegen
