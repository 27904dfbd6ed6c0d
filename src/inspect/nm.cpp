// `quern nm`: GNU nm's listing, sorted as in the C locale.
#include "inspect/columns.h"
#include "inspect/inspect.h"
#include "inspect/symbols.h"
#include "inspect/tool.h"
#include "object/demangle.h"

namespace quern::inspect {
namespace {

enum class Option : u8 {
#define QUERN_OPTION(id, letters, name, value, help) id,
#include "inspect/nm_options.def"
};

constexpr ToolOption kOptions[] = {
#define QUERN_OPTION(id, letters, name, value, help) {letters, name, value, help},
#include "inspect/nm_options.def"
};

class Nm final : public Tool {
 public:
  Nm() : Tool("nm", "[option...] [file...]") {}

 private:
  void run(Arguments arguments) override;
  void inspect_archive(std::string_view path, const object::Archive& archive) override;
  void inspect(const Subject& subject) override;
  void apply(Option option, std::string_view value);
  bool is_wanted(const object::ElfSymbol& entry) const;
  void sort(std::vector<ListedSymbol>& symbols) const;
  void print_heading(const Subject& subject);
  void print_symbol(const ListedSymbol& symbol, char letter);
  void print_number(u64 number, int width);

  bool has(Option option) const { return flags_ >> static_cast<u8>(option) & 1; }

  u32 flags_ = 0;
  Option format_ = Option::Bsd;
  std::optional<Option> order_;  // by name if there is none
  std::optional<Option> only_;
  char radix_ = 'x';
  std::vector<std::string_view> files_;
};

void Nm::run(Arguments arguments) {
  for (const ParsedOption& option : parse(arguments, kOptions, files_)) apply(Option(option.index), option.value);
  if (files_.empty()) files_.emplace_back("a.out");
  for (const std::string_view path : files_) inspect_file(path);
}

void Nm::apply(Option option, std::string_view value) {
  flags_ |= 1 << static_cast<u8>(option);
  switch (option) {
  case Option::NoDemangle: flags_ &= ~(1 << static_cast<u8>(Option::Demangle)); break;
  case Option::Versions: flags_ &= ~(1 << static_cast<u8>(Option::NoVersions)); break;
  case Option::Bsd:
  case Option::Posix:
  case Option::JustSymbols: format_ = option; break;
  case Option::ByValue:
  case Option::BySize:
  case Option::Unsorted: order_ = option; break;
  case Option::Defined:
  case Option::Undefined: only_ = option; break;
  case Option::Format:
    if (value.find_first_of("bBpPjJ") != 0)
      fatal(format("unsupported format '{}'; the choices are bsd, posix and just-symbols", value));
    format_ = (value[0] | 0x20) == 'b' ? Option::Bsd : (value[0] | 0x20) == 'p' ? Option::Posix : Option::JustSymbols;
    break;
  case Option::Radix:
    if (value != "d" && value != "o" && value != "x")
      fatal(format("unsupported radix '{}'; the choices are d, o and x", value));
    radix_ = value[0];
    break;
  default: break;
  }
}

void Nm::inspect_archive(std::string_view path, const object::Archive& archive) {
  if (files_.size() > 1 && format_ == Option::Bsd) append_format(out_, "\n{}:\n", path);
  const std::vector<object::ArchiveSymbol> index =
      has(Option::Index) ? archive.index() : std::vector<object::ArchiveSymbol>();
  if (!index.empty()) out_ += "\nArchive index:\n";
  for (const object::ArchiveSymbol& entry : index) {
    append_format(out_, "{} in {}\n", has(Option::Demangle) ? object::demangle(entry.name) : std::string(entry.name),
                  archive.member_at(entry.member_offset).name);
  }
}

bool Nm::is_wanted(const object::ElfSymbol& entry) const {
  if ((entry.type() == STT_FILE || entry.type() == STT_SECTION) && !has(Option::All)) return false;
  if (only_ && entry.is_undefined() != (only_ == Option::Undefined)) return false;
  if (order_ == Option::BySize && (entry.is_undefined() || entry.section == SHN_ABS || !entry.size)) return false;
  return !(has(Option::External) && entry.binding() == STB_LOCAL) &&
         !(has(Option::NoWeak) && entry.binding() == STB_WEAK);
}

void Nm::sort(std::vector<ListedSymbol>& symbols) const {
  if (order_ == Option::Unsorted) return;
  const auto key = [&](const ListedSymbol& symbol) {
    const bool is_placed = order_ == Option::ByValue && !symbol.entry.is_undefined();
    return std::tuple(is_placed,
                      is_placed                  ? symbol.entry.value
                      : order_ == Option::BySize ? symbol.entry.size
                                                 : 0,
                      symbol.name);
  };
  std::stable_sort(symbols.begin(), symbols.end(),
                   [&](auto& a, auto& b) { return has(Option::Reverse) ? key(b) < key(a) : key(a) < key(b); });
}

void Nm::print_heading(const Subject& subject) {
  if (has(Option::FileNames) || (subject.member.empty() && files_.size() == 1)) return;
  if (format_ == Option::Bsd) append_format(out_, "\n{}:\n", subject.member.empty() ? subject.path : subject.member);
  if (format_ == Option::Posix)
    out_ += subject.member.empty() ? format("{}:\n", subject.path) : format("{}[{}]:\n", subject.path, subject.member);
}

void Nm::print_number(u64 number, int width) {
  if (radix_ == 'x') append_number<16>(out_, number, width);
  if (radix_ == 'o') append_format(out_, "{:0{}o}", number, width);
  if (radix_ == 'd') append_format(out_, "{:0{}}", static_cast<i64>(number), width);
}

void Nm::print_symbol(const ListedSymbol& symbol, char letter) {
  constexpr int kWidth = 16;
  const object::ElfSymbol& entry = symbol.entry;
  std::string name;
  symbol.append_to(name, has(Option::Demangle));
  if (format_ == Option::JustSymbols) {
    out_ += name;
  } else if (format_ == Option::Posix) {
    append_format(out_, "{} {} ", name, letter);
    entry.is_undefined() ? void(out_.append(7, ' ')) : print_number(entry.value, 1);
    out_ += ' ';
    if (!entry.is_undefined() && entry.size) print_number(entry.size, 1);
  } else {
    const bool is_size_first = order_ == Option::BySize && !has(Option::Sizes);
    entry.is_undefined() ? void(out_.append(kWidth, ' '))
                         : print_number(is_size_first ? entry.size : entry.value, kWidth);
    if (has(Option::Sizes) && !entry.is_undefined() && entry.size) {
      out_ += ' ';
      print_number(entry.size, kWidth);
    }
    append_format(out_, " {} {}", letter, name);
  }
  out_ += '\n';
}

void Nm::inspect(const Subject& subject) {
  const object::ElfFile file(subject.bytes);
  std::vector<ListedSymbol> symbols =
      list_symbols(file, file.find_section(has(Option::Dynamic) ? SHT_DYNSYM : SHT_SYMTAB));
  print_heading(subject);
  if (symbols.size() <= 1) {
    if (!has(Option::Quiet)) note(format("{}: no symbols", subject.name()));
    return;
  }
  symbols.erase(symbols.begin());
  std::erase_if(symbols, [&](const ListedSymbol& symbol) {
    return (!is_wanted(symbol.entry) || (is_mapping_symbol(file, symbol) && !has(Option::Special)));
  });
  for (ListedSymbol& symbol : symbols) {
    if (symbol.entry.is_common()) symbol.entry.value = symbol.entry.size;
    if (has(Option::NoVersions))
      symbol = {symbol.entry, symbol.name.substr(0, symbol.name.find('@')), {}, false, symbol.section};
  }
  sort(symbols);

  std::string prefix;
  if (has(Option::FileNames) && format_ != Option::JustSymbols) {
    const bool is_posix = format_ == Option::Posix;
    prefix = subject.path;
    if (!subject.member.empty()) prefix += is_posix ? format("[{}]", subject.member) : format(":{}", subject.member);
    prefix += is_posix ? ": " : ":";
  }
  for (const ListedSymbol& symbol : symbols) {
    out_ += prefix;
    print_symbol(symbol, letter_of(file, symbol));
  }
}

}  // namespace

int run_nm(Arguments arguments) { return Nm().main(arguments); }

}  // namespace quern::inspect
