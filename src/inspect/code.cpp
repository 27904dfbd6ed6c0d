// Disassembly, with the names of functions, of the places that instructions refer to, and of pending relocations.
#include <map>

#include "base/format.h"
#include "inspect/columns.h"
#include "inspect/symbols.h"
#include "inspect/views.h"
#include "mc/disassembler.h"
#include "object/demangle.h"
#include "object/relocation.h"

namespace quern::inspect {
namespace {

using object::ElfRelocation;
using object::ElfSection;

constexpr std::size_t kBytesPerLine = 8;
constexpr u64 kPltAlignment = 16;

class CodeViewer {
 public:
  CodeViewer(std::string& out, const object::ElfFile& file, const ViewOptions& options);

  void show(const ElfSection& section, std::string_view function);

 private:
  // All sections of a linked file share one space of addresses; in an object each has its own.
  using Place = std::pair<const ElfSection*, u64>;

  Place place(const ElfSection* section, u64 address) const { return {is_linked_ ? nullptr : section, address}; }
  void add_labels();
  void add_slot_labels();
  void add_plt_labels(const ElfSection& plt);
  std::string name_of(const ElfSection& section, u64 address) const;
  mc::Disassembled disassemble(const ElfSection& section, std::span<const u8> code, u64 address,
                               std::string& out) const;
  void show_range(const ElfSection& section, u64 start, u64 end);
  void show_instruction(u64 address, std::span<const u8> bytes, std::string_view text);

  std::string& out_;
  const object::ElfFile& file_;
  const ViewOptions& options_;
  bool is_linked_;
  std::unique_ptr<mc::Disassembler> disassembler_;
  std::vector<ListedSymbol> symbols_;
  std::map<Place, std::string> labels_;
  std::map<Place, bool> data_starts_;  // from mapping symbols; false where code starts
  std::multimap<Place, ElfRelocation> relocations_;
};

CodeViewer::CodeViewer(std::string& out, const object::ElfFile& file, const ViewOptions& options)
    : out_(out),
      file_(file),
      options_(options),
      is_linked_(file.header().e_type != ET_REL),
      disassembler_(
          mc::make_disassembler(file.header().e_machine, options.intel_syntax ? mc::Syntax::Intel : mc::Syntax::Att)) {
  if (!disassembler_) object::throw_format_error("only x86-64 and AArch64 code can be disassembled");
  add_labels();
  if (is_linked_) add_slot_labels();
  for (const ElfSection& section : file.sections()) {
    if (is_linked_ && std::string_view(file.name(section)).starts_with(".plt")) add_plt_labels(section);
    if (is_linked_ || section.type != SHT_RELA || !(file.section(section.info).flags & SHF_EXECINSTR)) continue;
    for (const ElfRelocation relocation : file.table<ElfRelocation>(section))
      relocations_.emplace(place(&file.section(section.info), relocation.offset), relocation);
  }
}

// Where several symbols share a place, a global's name wins, since globals come last.
void CodeViewer::add_labels() {
  const ElfSection* table = file_.find_section(SHT_SYMTAB);
  symbols_ = list_symbols(file_, table ? table : file_.find_section(SHT_DYNSYM));
  for (const ListedSymbol& symbol : symbols_) {
    const u8 type = symbol.entry.type();
    if (!symbol.section || symbol.name.empty() || type == STT_SECTION || type == STT_TLS) continue;
    if (is_mapping_symbol(file_, symbol)) {
      data_starts_[place(symbol.section, symbol.entry.value)] = symbol.name[1] == 'd';
      continue;
    }
    labels_[place(symbol.section, symbol.entry.value)] =
        options_.demangle ? object::demangle(symbol.name) : std::string(symbol.name);
  }
}

void CodeViewer::add_slot_labels() {
  const std::vector<ListedSymbol> imports = list_symbols(file_, file_.find_section(SHT_DYNSYM));
  for (const ElfSection& section : file_.sections()) {
    if (section.type != SHT_RELA || !(section.flags & SHF_ALLOC)) continue;
    for (const ElfRelocation relocation : file_.table<ElfRelocation>(section)) {
      const std::string_view type = object::relocation_info(file_.header().e_machine, relocation.type).name;
      if ((!type.ends_with("_GLOB_DAT") && !type.ends_with("_JUMP_SLOT")) || relocation.symbol >= imports.size())
        continue;
      const std::string_view name = imports[relocation.symbol].name;
      labels_[place(nullptr, relocation.offset)] =
          (options_.demangle ? object::demangle(name) : std::string(name)) + "@got";
    }
  }
}

// An entry is named after the slot that it jumps through.
void CodeViewer::add_plt_labels(const ElfSection& plt) {
  const std::span<const u8> code = file_.contents(plt);
  const u64 alignment = plt.entry_size == 8 ? 8 : kPltAlignment;
  for (u64 offset = 0; offset < code.size();) {
    std::string ignored;
    const auto instruction = disassembler_->disassemble(code.subspan(offset), plt.address + offset, ignored);
    const auto slot = instruction.target ? labels_.find(place(nullptr, *instruction.target)) : labels_.end();
    if (slot != labels_.end() && slot->second.ends_with("@got")) {
      labels_[place(nullptr, plt.address + offset / alignment * alignment)] =
          slot->second.substr(0, slot->second.size() - 3) + "plt";
    }
    offset += instruction.length;
  }
}

std::string CodeViewer::name_of(const ElfSection& section, u64 address) const {
  auto label = labels_.upper_bound(place(&section, address));
  if (label == labels_.begin() || (--label)->first.first != place(&section, 0).first) return {};
  const u64 distance = address - label->first.second;
  return distance ? format(" <{}+{:#x}>", label->second, distance) : format(" <{}>", label->second);
}

mc::Disassembled CodeViewer::disassemble(const ElfSection& section, std::span<const u8> code, u64 address,
                                         std::string& out) const {
  auto mark = data_starts_.upper_bound(place(&section, address));
  const bool is_data =
      mark != data_starts_.begin() && (--mark)->first >= place(&section, section.address) && mark->second;
  if (!is_data || code.size() < 4 || address % 4 != 0) return disassembler_->disassemble(code, address, out);
  append_format(out, ".word\t{:#010x}", load<u32>(code.data()));
  return {.length = 4};
}

void CodeViewer::show_range(const ElfSection& section, u64 start, u64 end) {
  const std::span<const u8> code = file_.contents(section);
  const char* const comment = file_.header().e_machine == EM_X86_64 ? "  # " : "  // ";
  auto relocation = relocations_.lower_bound(place(&section, start));
  std::string text;
  for (u64 address = start; address < end;) {
    const std::span<const u8> rest = code.subspan(address - section.address, end - address);
    text.clear();
    const auto instruction = disassemble(section, rest, address, text);
    if (const std::size_t tab = text.find('\t'); tab != std::string::npos)
      text.replace(tab, 1, std::max<i64>(8 - i64(tab), 1), ' ');

    const auto is_relocated = [&] {
      return relocation != relocations_.end() && relocation->first < place(&section, address + instruction.length);
    };
    if (instruction.target && !is_relocated()) {
      if (!instruction.is_branch) append_format(text, "{}{:#x}", comment, *instruction.target);
      text += name_of(section, *instruction.target);
    }
    for (; is_relocated(); ++relocation)
      append_relocation(text += comment, file_, relocation->second, symbols_, options_, 1);
    show_instruction(address, rest.first(instruction.length), text);
    address += instruction.length;
  }
}

void CodeViewer::show_instruction(u64 address, std::span<const u8> bytes, std::string_view text) {
  append_number<16>(out_, address, 8, ' ');
  out_ += ':';
  for (std::size_t shown = 0; shown < bytes.size(); shown += kBytesPerLine) {
    if (shown != 0) out_.append(9, ' ');
    const std::size_t count = std::min(kBytesPerLine, bytes.size() - shown), start = out_.size();
    out_.append(shown == 0 ? 3 * kBytesPerLine + 2 : 3 * count, ' ');
    for (std::size_t index = 0; index < count; ++index) {
      out_[start + 3 * index + 1] = kDigits[bytes[shown + index] >> 4];
      out_[start + 3 * index + 2] = kDigits[bytes[shown + index] & 15];
    }
    if (shown == 0) out_ += text;
    out_ += '\n';
  }
}

void CodeViewer::show(const ElfSection& section, std::string_view function) {
  const u64 end = section.address + file_.contents(section).size();
  std::vector<u64> wanted;
  for (const ListedSymbol& symbol : function.empty() ? std::span<const ListedSymbol>() : symbols_) {
    if (symbol.section != &section) continue;
    const std::string name = object::demangle(symbol.name);
    if (symbol.name == function || name == function || name.starts_with(std::string(function) + '('))
      wanted.push_back(u64{symbol.entry.value});
  }
  if (end <= section.address || (!function.empty() && wanted.empty())) return;

  append_format(out_, "\nCode in {}:\n", file_.name(section));
  for (u64 start = section.address; start < end;) {
    const auto next = labels_.upper_bound(place(&section, start));
    const u64 stop = next != labels_.end() && next->first < place(&section, end) ? next->first.second : end;
    if (function.empty() || std::count(wanted.begin(), wanted.end(), start)) {
      if (const auto label = labels_.find(place(&section, start)); label != labels_.end())
        append_format(out_, "\n{}:\n", label->second);
      show_range(section, start, stop);
    }
    start = stop;
  }
}

}  // namespace

void show_code(std::string& out, const object::ElfFile& file, std::string_view function, const ViewOptions& options) {
  CodeViewer viewer(out, file, options);
  for (const ElfSection& section : file.sections()) {
    if (section.flags & SHF_EXECINSTR) viewer.show(section, function);
  }
}

}  // namespace quern::inspect
