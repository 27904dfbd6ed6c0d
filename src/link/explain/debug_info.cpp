// DWARF 5, sections 6.2 (line programs) and 7.5 (the format of .debug_info). In an object, an address is a relocation:
// a section and an offset.
#include "link/explain/debug_info.h"

#include "debug/records.h"
#include "link/compression.h"
#include "object/dwarf.h"

namespace quern::link {
namespace {

using namespace dwarf;
using debug::Key;
using debug::Tag;

constexpr u8 kIndexedAddressOperation = 0xa1;  // DW_OP_addrx

struct Section {
  std::vector<u8> expanded;
  std::span<const u8> bytes;
  std::map<u64, std::pair<u32, u64>> targets;  // of the relocations, by their offsets
};

// A field's value, and the section that it points into if it is relocated.
struct Value {
  u64 number = 0;
  u32 section = 0;
  std::string_view text;
};

class Cursor {
 public:
  Cursor(const Section& section, u64 position) : position(position), section_(section) {}

  bool at_end() const { return position >= section_.bytes.size(); }
  std::span<const u8> take(u64 size) {
    return object::slice(section_.bytes, std::exchange(position, position + size), size, "DWARF");
  }
  u8 byte() { return take(1)[0]; }
  Value field(u8 size) {
    const auto target = section_.targets.find(position);
    Value value;
    std::memcpy(&value.number, take(size).data(), std::min<u8>(size, sizeof value.number));
    return target == section_.targets.end() ? value : Value{target->second.second, target->second.first};
  }
  u64 leb(bool is_signed = false) {
    u64 value = 0;
    for (u64 shift = 0;;) {
      const u8 next = byte();
      if (shift < 64) value |= u64{next & 0x7fu} << shift;
      shift += 7;
      if (next < 0x80) return is_signed && (next & 0x40) && shift < 64 ? value | ~u64{0} << shift : value;
    }
  }
  std::string_view string() {
    const u64 start = position;
    while (byte()) {
    }
    return as_text(section_.bytes).substr(start, position - start - 1);
  }
  // Reads a unit's length, and returns where the unit ends.
  u64 begin_unit() {
    u64 length = field(4).number;
    offset_size = length == 0xffffffff ? 8 : 4;
    if (offset_size == 8) length = field(8).number;
    object::slice(section_.bytes, position, length, "DWARF");
    const u64 end = position + length;
    version = field(2).number;
    return end;
  }

  u64 position;
  u16 version = 0;
  u8 offset_size = 4;

 private:
  const Section& section_;
};

struct Abbreviation {
  struct Field {
    u64 attribute;
    u64 form;
    u64 constant;
  };

  u64 tag;
  std::vector<Field> fields;
};

}  // namespace

class DebugInfo::Reader {
 public:
  Reader(DebugInfo& result, const ObjectFile& file) : result_(result), file_(file) {}

  void read() {
    for (Cursor cursor(section(".debug_line"), 0); !cursor.at_end();) read_line_program(cursor);
    for (Cursor cursor(section(".debug_info"), 0); !cursor.at_end();) read_unit(cursor);
  }

 private:
  const Section& section(std::string_view name);
  Value read_value(Cursor& cursor, u64 form);
  std::vector<std::string> read_old_file_names(Cursor& cursor);
  std::vector<std::string> read_file_names(Cursor& cursor, std::span<const std::string> folders);
  void read_line_program(Cursor& cursor);
  std::map<u64, Abbreviation> read_abbreviations(u64 offset);
  void read_unit(Cursor& cursor);
  Value variable_address(u64 expression, u64 address_base);

  DebugInfo& result_;
  const ObjectFile& file_;
  std::map<std::string_view, Section> sections_;
};

const Section& DebugInfo::Reader::section(std::string_view name) {
  const auto [entry, is_new] = sections_.try_emplace(name);
  Section& result = entry->second;
  const object::ElfFile& elf = file_.elf;
  const ElfSection* header = is_new ? elf.find_section(name) : nullptr;
  if (!header) return result;
  result.bytes = elf.contents(*header);
  if (header->flags & SHF_COMPRESSED) {
    result.expanded.resize(compression_header(elf, *header).ch_size);
    expand_section(elf, *header, result.expanded);
    result.bytes = result.expanded;
  }
  for (const ElfSection& table : elf.sections()) {
    if (table.type != SHT_RELA || table.info != header - elf.sections().data()) continue;
    for (const ElfRelocation& relocation : elf.table<ElfRelocation>(table)) {
      if (relocation.symbol >= file_.table.entries.size()) continue;
      const ElfSymbol& symbol = file_.table.entries[relocation.symbol];
      result.targets[u64{relocation.offset}] = {file_.table.section_index(symbol), symbol.value + relocation.addend};
    }
  }
  return result;
}

// A block's value is where it begins.
Value DebugInfo::Reader::read_value(Cursor& cursor, u64 form) {
  const auto block = [&](u64 size) {
    cursor.take(size);
    return Value{size ? cursor.position - size : 0};
  };
  while (form == kIndirect) form = cursor.leb();
  switch (form) {
  case kFlagPresent:
  case kImplicitConst: return {};
  case kData1:
  case kFlag:
  case kRef1:
  case kStrx1:
  case kAddrx1: return cursor.field(1);
  case kData2:
  case kRef2:
  case kStrx2:
  case kAddrx2: return cursor.field(2);
  case kStrx3:
  case kAddrx3: return cursor.field(3);
  case kData4:
  case kRef4:
  case kRefSup4:
  case kStrx4:
  case kAddrx4: return cursor.field(4);
  case kAddr:
  case kData8:
  case kRef8:
  case kRefSig8:
  case kRefSup8: return cursor.field(8);
  case kData16: return cursor.field(16);
  case kRefAddr: return cursor.field(cursor.version == 2 ? 8 : cursor.offset_size);
  case kSecOffset:
  case kStrpSup: return cursor.field(cursor.offset_size);
  case kSdata:
  case kUdata:
  case kRefUdata:
  case kStrx:
  case kAddrx:
  case kLoclistx:
  case kRnglistx: return {cursor.leb()};
  case kString: return {.text = cursor.string()};
  case kStrp:
  case kLineStrp:
    return {.text = Cursor(section(form == kStrp ? ".debug_str" : ".debug_line_str"),
                           cursor.field(cursor.offset_size).number)
                        .string()};
  case kBlock1: return block(cursor.byte());
  case kBlock2: return block(cursor.field(2).number);
  case kBlock4: return block(cursor.field(4).number);
  case kBlock:
  case kExprloc: return block(cursor.leb());
  default: object::throw_format_error("unknown DWARF form");
  }
}

// Folder zero is where the compiler ran, and its names are shown as the user gave them.
static std::string join_path(std::span<const std::string> folders, u64 folder, std::string_view name) {
  if (folder == 0 || folder >= folders.size() || name.starts_with('/') || folders[folder] == ".")
    return std::string(name);
  return (folders[folder] + '/').append(name);
}

std::vector<std::string> DebugInfo::Reader::read_old_file_names(Cursor& cursor) {
  std::vector<std::string> folders(1);
  for (std::string_view name; !(name = cursor.string()).empty();) folders.emplace_back(name);
  std::vector<std::string> names(1);
  for (std::string_view name; !(name = cursor.string()).empty();) {
    names.push_back(join_path(folders, cursor.leb(), name));
    cursor.leb();  // its time
    cursor.leb();  // its size
  }
  return names;
}

std::vector<std::string> DebugInfo::Reader::read_file_names(Cursor& cursor, std::span<const std::string> folders) {
  std::vector<std::pair<u64, u64>> columns(cursor.byte());
  for (auto& [content, form] : columns) {
    content = cursor.leb();
    form = cursor.leb();
  }
  std::vector<std::string> names;
  for (u64 count = cursor.leb(); count; --count) {
    std::string_view name;
    u64 folder = 0;
    for (const auto& [content, form] : columns) {
      const Value value = read_value(cursor, form);
      if (content == kPath) name = value.text;
      if (content == kDirectoryIndex) folder = value.number;
    }
    if (!name.data()) object::throw_format_error("a DWARF file entry has no name");
    names.push_back(join_path(folders, folder, name));
  }
  return names;
}

void DebugInfo::Reader::read_line_program(Cursor& cursor) {
  const u64 table = cursor.position;
  const u64 end = cursor.begin_unit();
  if (cursor.version >= 5) cursor.take(2);  // the sizes of addresses and segments
  const u64 header_size = cursor.field(cursor.offset_size).number;
  const u64 program = cursor.position + std::min(header_size, end);
  const u8 instruction_size = cursor.byte();
  cursor.take(cursor.version >= 4 ? 2 : 1);  // operations per instruction, and whether rows are statements
  const i8 line_base = static_cast<i8>(cursor.byte());
  const u8 line_range = std::max<u8>(cursor.byte(), 1);
  const u8 opcode_base = std::max<u8>(cursor.byte(), 1);
  const std::span<const u8> operand_counts = cursor.take(opcode_base - 1);
  result_.file_names_[table] =
      cursor.version < 5 ? read_old_file_names(cursor) : read_file_names(cursor, read_file_names(cursor, {}));

  Value address;
  Line state{0, table, 1, 1};
  Line* open_row = nullptr;
  const auto add_row = [&](bool is_end) {
    if (open_row) open_row->end = address.number;
    open_row = is_end ? nullptr : &(result_.lines_[{address.section, address.number}] = state);
    if (is_end) state = {0, table, 1, 1};
  };
  for (cursor.position = program; cursor.position < end;) {
    const u8 opcode = cursor.byte();
    if (opcode >= opcode_base) {
      address.number += (opcode - opcode_base) / line_range * instruction_size;
      state.line += line_base + (opcode - opcode_base) % line_range;
      add_row(false);
      continue;
    }
    switch (opcode) {
    case kExtended: {
      const u64 size = cursor.leb();
      Cursor operands = cursor;
      cursor.take(size);
      const u8 extended = operands.byte();
      if (extended == kEndSequence) add_row(true);
      if (extended == kSetAddress) address = operands.field(8);
      break;
    }
    case kCopy: add_row(false); break;
    case kAdvancePc: address.number += cursor.leb() * instruction_size; break;
    case kAdvanceLine: state.line += cursor.leb(true); break;
    case kSetFile: state.file = cursor.leb(); break;
    case kConstAddPc: address.number += (255 - opcode_base) / line_range * instruction_size; break;
    case kFixedAdvancePc: address.number += cursor.field(2).number; break;
    default:
      for (u8 count = operand_counts[opcode - 1]; count; --count) cursor.leb();
    }
  }
  cursor.position = end;
}

std::map<u64, Abbreviation> DebugInfo::Reader::read_abbreviations(u64 offset) {
  std::map<u64, Abbreviation> abbreviations;
  Cursor cursor(section(".debug_abbrev"), offset);
  while (const u64 code = cursor.leb()) {
    Abbreviation& abbreviation = abbreviations[code] = {cursor.leb()};
    cursor.byte();  // whether it has children
    for (Abbreviation::Field field; (field = {cursor.leb(), cursor.leb()}).attribute;) {
      if (field.form == kImplicitConst) field.constant = cursor.leb(true);
      abbreviation.fields.push_back(field);
    }
  }
  return abbreviations;
}

// The operand of a location's first operation, if that is relocated.
Value DebugInfo::Reader::variable_address(u64 expression, u64 address_base) {
  Cursor cursor(section(".debug_info"), expression);
  if (cursor.byte() != kIndexedAddressOperation) return cursor.at_end() ? Value() : cursor.field(1);
  return Cursor(section(".debug_addr"), address_base + cursor.leb() * 8).field(8);
}

void DebugInfo::Reader::read_unit(Cursor& cursor) {
  const u64 start = cursor.position;
  const u64 end = cursor.begin_unit();
  if (cursor.version >= 5 && cursor.take(2)[0] != kFullUnit) return void(cursor.position = end);
  std::map<u64, Abbreviation> abbreviations = read_abbreviations(cursor.field(cursor.offset_size).number);
  if (cursor.version < 5) cursor.byte();  // the size of addresses

  std::map<u64, Line> declarations;
  u64 table = 0;
  u64 address_base = 0;
  while (cursor.position < end) {
    const u64 offset = cursor.position - start;
    const Abbreviation& abbreviation = abbreviations[cursor.leb()];
    std::optional<u64> file, line;
    Line declared{0, table, 0, 0};
    Value address;
    for (const auto& [attribute, form, constant] : abbreviation.fields) {
      const u64 number = read_value(cursor, form).number + constant;
      if (attribute == code_of(Key::Lines)) table = number;
      if (attribute == code_of(Key::AddressBase)) address_base = number;
      if (attribute == code_of(Key::File)) file = number;
      if (attribute == code_of(Key::Line)) line = number;
      if (attribute == code_of(Key::Specification)) declared = declarations[number];
      if (attribute == code_of(Key::Location) && number && (form == kExprloc || form == kBlock1))
        address = variable_address(number, address_base);
    }
    if (abbreviation.tag != code_of(Tag::Variable) && abbreviation.tag != code_of(Tag::Member)) continue;
    declarations[offset] = {address.number + 1, table, file.value_or(declared.file), u32(line.value_or(declared.line))};
    if (address.section) result_.lines_[{address.section, address.number}] = declarations[offset];
  }
}

DebugInfo::DebugInfo(const ObjectFile& file) {
  try {
    Reader(*this, file).read();
  } catch (const object::FormatError&) {
    return;
  }
}

std::optional<SourcePlace> DebugInfo::find(u32 section, u64 offset) const {
  auto entry = lines_.upper_bound({section, offset});
  if (entry == lines_.begin()) return std::nullopt;
  const auto& [start, line] = *--entry;
  const auto names = file_names_.find(line.table);
  if (start.first != section || offset >= line.end || !line.line) return std::nullopt;
  if (names == file_names_.end() || line.file >= names->second.size()) return std::nullopt;
  return SourcePlace{names->second[line.file], line.line};
}

}  // namespace quern::link
