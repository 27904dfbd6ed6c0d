// The line number program (DWARF 5, section 6.2). The table is version 5 if there is a file 0, and otherwise version 4.
#include "mc/line_writer.h"

#include "debug/records.h"
#include "object/dwarf.h"

namespace quern::mc {
namespace {

using namespace dwarf;
using debug::Key;

constexpr i64 kLineBase = -5, kLineRange = 14;
constexpr u8 kOperandCounts[] = {0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1};
constexpr u64 kOpcodeBase = std::size(kOperandCounts) + 1;

class LineWriter {
 public:
  LineWriter(Assembly& assembly, std::span<const SectionId> code, std::span<const SourceFile> files)
      : assembly_(assembly), code_(code), files_(files), version_(!files.empty() && !files[0].name.empty() ? 5 : 4) {}

  void write_table() {
    table_ = open(".debug_line");
    const u32 unit = begin_length(out());
    put_integer(out(), version_, 2);
    if (version_ == 5) put({8, 0});  // the sizes of an address and a segment
    const u32 header = begin_length(out());
    // The least instruction length, operations in an instruction, and the first is_stmt.
    put({1, 1, 1, static_cast<u8>(kLineBase), kLineRange, kOpcodeBase});
    out().append(kOperandCounts);
    write_files();
    end_length(out(), header);
    for (const SectionId id : code_) write_sequence(id);
    end_length(out(), unit);
  }

  // Version 4, whose lists of ranges are the simplest, whatever the table's version.
  void write_unit() {
    constexpr u16 kAssembler = 0x8001;
    const SymbolId ranges = open(".debug_ranges");
    for (const SectionId id : code_) {
      const Section& section = assembly_.section(id);
      assembly_.add_data({.symbol = assembly_.start_of(id)}, 8);
      assembly_.add_data({static_cast<i64>(section.fragments.address(section.here())), assembly_.start_of(id)}, 8);
    }
    out().resize(out().size() + 16);

    const SymbolId abbreviations = open(".debug_abbrev");
    constexpr std::pair<Key, Form> kFields[] = {{Key::Lines, kSecOffset},  {Key::LowPc, kAddr},
                                                {Key::Ranges, kSecOffset}, {Key::Name, kString},
                                                {Key::Directory, kString}, {Key::Language, kData2}};
    put({1, code_of(debug::Tag::CompileUnit), 0});
    for (const auto& [key, form] : kFields) put({static_cast<u8>(key), form});
    put({0, 0, 0});

    open(".debug_info");
    const u32 unit = begin_length(out());
    put_integer(out(), 4, 2);
    assembly_.add_data({.symbol = abbreviations}, 4);
    put({8, 1});  // the size of an address, and the abbreviation
    assembly_.add_data({.symbol = table_}, 4);
    put_integer(out(), 0, 8);
    assembly_.add_data({.symbol = ranges}, 4);
    const SourceFile& main = files_[version_ == 5 ? 0 : 1];
    put_string(out(), main.name);
    put_string(out(), main.directory);
    put_integer(out(), kAssembler, 2);
    end_length(out(), unit);
  }

 private:
  Bytes& out() { return assembly_.bytes(); }
  void put(std::initializer_list<u8> bytes) { out().append({bytes.begin(), bytes.size()}); }

  SymbolId open(std::string_view section) {
    assembly_.switch_to(assembly_.find_or_add_section({section}).first);
    return assembly_.make_label();
  }

  void write_files() {
    // Directory 0 is the one of the compilation, and is written only in version 5.
    std::vector<std::string_view> directories = {version_ == 5 ? files_[0].directory : ""};
    NameMap directory_numbers;
    directory_numbers.insert("", nullptr).value = 0;
    directory_numbers.insert(directories[0], nullptr).value = 0;
    Bytes entries;
    for (SourceFile file : files_.subspan(version_ == 5 ? 0 : 1)) {
      const std::size_t slash = file.name.rfind('/');
      if ((file.directory.empty() || file.name.starts_with('/')) && slash != std::string_view::npos && slash != 0 &&
          slash + 1 < file.name.size()) {
        file = {file.name.substr(0, slash), file.name.substr(slash + 1)};
      }
      u32& number = directory_numbers.insert(file.directory, nullptr).value;
      if (number == NameMap::kAbsent) {
        number = directories.size();
        directories.push_back(file.directory);
      }
      put_string(entries, file.name.empty() ? "<unused>" : file.name);
      put_uleb(entries, number);
      if (version_ < 5) put_integer(entries, 0, 2);  // no time and no size
    }

    if (version_ == 5) {
      put({1, kPath, kString});
      put_uleb(out(), directories.size());
      for (const std::string_view directory : directories) put_string(out(), directory);
      put({2, kPath, kString, kDirectoryIndex, kUdata});
      put_uleb(out(), files_.size());
      out().append(entries);
    } else {
      for (const std::string_view directory : std::span(directories).subspan(1)) put_string(out(), directory);
      put({0});
      out().append(entries);
      put({0});
    }
  }

  void put_with_number(LineOpcode opcode, u64 operand) {
    out().push_back(opcode);
    put_uleb(out(), operand);
  }

  void set_address(SectionId id, u64 address) {
    put({kExtended, 9, kSetAddress});
    assembly_.add_data({static_cast<i64>(address), assembly_.start_of(id)}, 8);
  }

  // Moves on and adds a row.
  void advance(i64 lines, u64 distance) {
    if (lines < kLineBase || lines >= kLineBase + kLineRange) {
      out().push_back(kAdvanceLine);
      put_sleb(out(), std::exchange(lines, 0));
    }
    const u64 special = lines - kLineBase + kOpcodeBase;
    if (special + distance * kLineRange > 255) put_with_number(kAdvancePc, std::exchange(distance, 0));
    out().push_back(special + distance * kLineRange);
  }

  void write_sequence(SectionId id) {
    const Section& section = assembly_.section(id);
    LineRow state{.line = 1};
    u64 address = 0;
    for (const LineEntry& entry : section.lines) {
      const LineRow& row = entry.row;
      const u64 next = section.fragments.address(entry.position);
      // Setting the address is also the only way to start the views again without moving.
      if (&entry == section.lines.begin() || (entry.resets_view && next == address)) set_address(id, address = next);
      if (row.file != state.file) put_with_number(kSetFile, row.file);
      if (row.column != state.column) put_with_number(kSetColumn, row.column);
      if (entry.discriminator != 0) {
        put({kExtended, static_cast<u8>(1 + leb_size(entry.discriminator, false)), kSetDiscriminator});
        put_uleb(out(), entry.discriminator);
      }
      if (row.is_statement != state.is_statement) out().push_back(kNegateStatement);
      if (entry.begins_block) out().push_back(kSetBasicBlock);
      if (row.ends_prologue) out().push_back(kSetPrologueEnd);
      if (entry.begins_epilogue) out().push_back(kSetEpilogueBegin);
      advance(i64{row.line} - state.line, next - address);
      state = row;
      address = next;
    }
    put_with_number(kAdvancePc, section.fragments.address(section.here()) - address);
    put({kExtended, 1, kEndSequence});
  }

  Assembly& assembly_;
  const std::span<const SectionId> code_;
  const std::span<const SourceFile> files_;
  const u32 version_;
  SymbolId table_;
};

}  // namespace

void write_line_table(Assembly& assembly, u32 section_count, std::span<const SourceFile> files) {
  SmallVector<SectionId> code;
  bool has_unit = false, has_table = false;
  for (u32 i = 0; i < section_count; ++i) {
    const Section& section = assembly.section(SectionId(i));
    if (!section.lines.empty()) code.push_back(SectionId(i));
    has_unit |= section.out.name == ".debug_info" && !section.out.bytes.empty();
    has_table |= section.out.name == ".debug_line" && !section.out.bytes.empty();
  }
  // A unit without code still names its files through the table.
  if (files.empty() || (code.empty() && (!has_unit || has_table))) return;
  LineWriter writer(assembly, code, files);
  writer.write_table();
  if (!has_unit) writer.write_unit();
}

}  // namespace quern::mc
