// GNU ld's command line: long options take one dash or two, and a value after `=` or as the next argument; the value
// of a one-letter option may be joined to it.
#include "link/options.h"

#include "base/parse_number.h"
#include "base/pieces.h"
#include "base/response_file.h"
#include "link/linker.h"
#include "link/script.h"
#include "object/file_format.h"
#include "target/target.h"

namespace quern::link {
namespace {

using Kind = InputArgument::Kind;

constexpr u64 kMostThreads = 1024;

bool has_hex_prefix(std::string_view text) { return text.starts_with("0x") || text.starts_with("0X"); }

void split_names(std::string_view list, Options::Names& names) {
  while (!list.empty()) names.push_back(take_until(list, ",:"));
}

class Parser {
 public:
  Parser(Linker& owner, std::span<const std::string_view> arguments) : linker(owner), unread_(arguments) {}

  bool parse();

  // What the actions of the table use.
  void add_input(Kind kind, std::string_view name) { options.inputs.push_back({kind, name, state}); }
  void push_state() { saved_states_.push_back(state); }
  void pop_state();
  void clear_position_independent();
  void set_emulation(std::string_view value);
  void set_target(std::string_view triple);
  void check_format(std::string_view value);
  void set_unresolved(std::string_view value);
  void set_hash_style(std::string_view value);
  void set_build_id(std::string_view value);
  void set_compression(std::string_view value);
  void set_threads(std::string_view value);
  void add_section_start(std::string_view value);
  void print_version(bool with_emulations);
  void print_help();
  void stop() { stopped_ = true; }
  u8 choose(std::string_view value, std::initializer_list<std::string_view> choices);
  u64 number(std::string_view value) { return checked(parse_number(value), value); }
  u64 hexadecimal(std::string_view value) {
    return checked(parse_unsigned(value.substr(has_hex_prefix(value) ? 2 : 0), 16), value);
  }
  u64 power_of_two(std::string_view value);

  Linker& linker;
  Options& options = linker.options;
  InputState state;

 private:
  void parse_option(std::string_view argument);
  void parse_keyword(std::string_view keyword);
  std::string_view take_argument();
  std::string_view take_value();
  u64 checked(std::optional<u64> number, std::string_view text);

  std::span<const std::string_view> unread_;
  std::string_view option_;  // the one being read, for messages
  std::vector<InputState> saved_states_;
  bool stopped_ = false;
  void settle_architecture();

  bool has_emulation_ = false;
  bool printed_version_ = false;
};

struct Row {
  std::string_view spellings;  // empty for a heading
  std::string_view value;
  void (*act)(Parser&, Options&, InputState&, std::string_view);
  std::string_view help;

  constexpr bool needs_value() const { return !value.empty() && value[0] != '['; }
};

constexpr Row kRows[] = {
#define QUERN_HEADING(text) {"", "", nullptr, text},
#define QUERN_OPTION(spellings, value_name, action, help)                                                     \
  {spellings, value_name,                                                                                     \
   []([[maybe_unused]] Parser& parser, [[maybe_unused]] Options& options, [[maybe_unused]] InputState& state, \
      [[maybe_unused]] std::string_view value) { action; },                                                   \
   help},
#include "link/option_table.def"
};

// An open-addressed table of all spellings, made by the compiler so that a run touches few of its pages.
struct Spelling {
  u8 row = 0;
  u8 start = 0;
  u8 size = 0;
};
constexpr std::size_t kSpellingSlots = 512;
static_assert(std::size(kRows) <= 256);

constexpr std::size_t first_slot(std::string_view name) {
  std::size_t hash = 0;
  for (const char c : name) hash = hash * 31 + c;
  return hash % kSpellingSlots;
}

constexpr auto kSpellings = [] {
  std::array<Spelling, kSpellingSlots> table{};
  for (std::size_t row = 0; row < std::size(kRows); ++row) {
    for (std::string_view rest = kRows[row].spellings; !rest.empty();) {
      const u8 start = kRows[row].spellings.size() - rest.size();
      const std::string_view name = take_until(rest, "|");
      std::size_t slot = first_slot(name);
      while (table[slot].size) slot = (slot + 1) % kSpellingSlots;
      table[slot] = {static_cast<u8>(row), start, static_cast<u8>(name.size())};
    }
  }
  return table;
}();

const Row* find_row(std::string_view name) {
  for (std::size_t slot = first_slot(name); kSpellings[slot].size; slot = (slot + 1) % kSpellingSlots) {
    const Spelling spelling = kSpellings[slot];
    const Row& row = kRows[spelling.row];
    if (spelling.size == name.size() && row.spellings.substr(spelling.start, spelling.size) == name) return &row;
  }
  return nullptr;
}

bool Parser::parse() {
  while (!unread_.empty() && !stopped_) {
    const std::string_view argument = take_argument();
    if (argument.size() > 1 && argument[0] == '-') {
      parse_option(argument);
    } else {
      add_input(Kind::File, argument);
    }
  }
  if (stopped_) return false;
  linker.stop_on_errors();
  if (std::none_of(options.inputs.begin(), options.inputs.end(), [](auto& in) { return in.kind <= Kind::Script; })) {
    if (printed_version_) return false;
    linker.fatal("no input files");
  }
  if (options.keeps_relocations()) options.strip = std::min(options.strip, Strip::Debug);
  if (options.is_relocatable()) options.build_id = BuildId::None;
  if (options.is_relocatable() && options.gc_sections && options.entry.empty() && options.undefined.empty()) {
    linker.fatal("--gc-sections with -r needs a symbol to start from: add --entry or --undefined");
  }
  settle_architecture();
  if (!options.page_aligned) {
    options.relro = false;
    options.padding = Padding::None;
  }
  return true;
}

void Parser::parse_option(std::string_view argument) {
  const bool two_dashes = argument[1] == '-';
  const std::string_view body = argument.substr(two_dashes ? 2 : 1);
  const std::string_view name = body.substr(0, body.find('='));
  const bool has_value = name.size() < body.size();
  option_ = argument.substr(0, argument.find('='));

  // `-omagic` names an output file.
  const Row* row = name.size() > 1 && (two_dashes || name[0] != 'o') ? find_row(name) : nullptr;
  if (row && has_value && !row->value.empty()) return row->act(*this, options, state, body.substr(name.size() + 1));
  if (row && !has_value) return row->act(*this, options, state, row->needs_value() ? take_value() : "");

  if (!two_dashes) {
    const std::string_view joined = body.substr(1);
    option_ = argument.substr(0, 2);
    if (body[0] == 'z') return parse_keyword(joined.empty() ? take_value() : joined);
    row = find_row(body.substr(0, 1));
    if (row && row->needs_value()) return row->act(*this, options, state, joined.empty() ? take_value() : joined);
    if (row && joined.empty()) return row->act(*this, options, state, "");
  }
  linker.error("unrecognized option '{}'", argument);
}

void Parser::parse_keyword(std::string_view keyword) {
  const bool has_value = keyword.find('=') != std::string_view::npos;
  std::string_view value = keyword;
  const Row* row = find_row(std::string("z ").append(take_until(value, "=")));
  if (row && row->needs_value() == has_value) return row->act(*this, options, state, value);
  linker.error("unrecognized option '-z {}'", keyword);
}

std::string_view Parser::take_argument() {
  const std::string_view argument = unread_.front();
  unread_ = unread_.subspan(1);
  return argument;
}

std::string_view Parser::take_value() {
  if (unread_.empty()) linker.fatal("option '{}' needs a value", option_);
  return take_argument();
}

u64 Parser::checked(std::optional<u64> number, std::string_view text) {
  if (!number) linker.fatal("option '{}' needs a number, not '{}'", option_, text);
  return *number;
}

u64 Parser::power_of_two(std::string_view value) {
  const u64 result = number(value);
  if (!std::has_single_bit(result) || result > kLargestAlignment) {
    linker.fatal("option '{}' needs a power of two up to {}, not '{}'", option_, kLargestAlignment, value);
  }
  return result;
}

u8 Parser::choose(std::string_view value, std::initializer_list<std::string_view> choices) {
  const auto* found = std::find(choices.begin(), choices.end(), value);
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (const std::string_view choice : choices) append_format(list, "{}{}", list.empty() ? "" : ", ", choice);
  linker.fatal("unsupported value '{}' for option '{}'; the choices are {}", value, option_, list);
}

void Parser::pop_state() {
  if (saved_states_.empty()) linker.fatal("--pop-state without --push-state");
  state = saved_states_.back();
  saved_states_.pop_back();
}

void Parser::clear_position_independent() {
  if (options.kind == OutputKind::PositionIndependent) options.kind = OutputKind::Executable;
}

void Parser::set_emulation(std::string_view value) {
  linker.architecture = *kArchitectures[choose(value, {kX86_64.emulation, kAArch64.emulation})];
  has_emulation_ = true;
}

void Parser::set_target(std::string_view triple) {
  const Target* target = find_target(triple);
  if (!target)
    linker.fatal("unknown target '{}'; the targets are {} and {}", triple, kTargetX86_64.triple, kTargetAArch64.triple);
  set_emulation(kArchitectures[static_cast<u8>(target->arch)]->emulation);
}

void Parser::settle_architecture() {
  const auto first =
      std::find_if(options.inputs.begin(), options.inputs.end(), [](auto& in) { return in.kind == Kind::File; });
  if (!has_emulation_ && first != options.inputs.end()) {
    const std::string path(first->name);
    MappedFile file;
    if (is_regular_file(path.c_str()) && file.open(path.c_str(), MappedFile::Access::Sparse) == 0 &&
        file.size() >= sizeof(Elf64_Ehdr) && object::detect_format(file.bytes()) == object::FileFormat::Elf) {
      for (const Architecture* known : kArchitectures) {
        if (object::ElfFile::is_for_machine(file.bytes(), known->machine)) linker.architecture = *known;
      }
    }
  }
  if (options.page_size == 0) options.page_size = linker.architecture.page_size;
  if (!options.padding) options.padding = linker.architecture.separates_code ? Padding::AroundCode : Padding::None;
}

void Parser::check_format(std::string_view value) {
  choose(value, {kX86_64.format_name, kAArch64.format_name, "default"});
}

void Parser::set_unresolved(std::string_view value) {
  const u8 ignored = choose(value, {"report-all", "ignore-in-object-files", "ignore-in-shared-libs", "ignore-all"});
  options.ignore_object_undefined = ignored & 1;
  options.no_undefined = !(ignored & 1);
  options.allow_library_undefined = ignored & 2 ? Choice::Yes : Choice::No;
}

void Parser::set_hash_style(std::string_view value) {
  const u8 style = choose(value, {"sysv", "both", "gnu"});
  options.sysv_hash = style <= 1;
  options.gnu_hash = style >= 1;
}

void Parser::set_build_id(std::string_view value) {
  options.build_id_bytes.clear();
  if (has_hex_prefix(value)) {
    options.build_id = BuildId::Given;
    for (std::size_t i = 2; i < value.size(); i += 2) {
      const std::optional<u64> byte = value.size() % 2 ? std::nullopt : parse_unsigned(value.substr(i, 2), 16);
      options.build_id_bytes += static_cast<char>(checked(byte, value));
    }
    return;
  }
  constexpr u8 kSizes[] = {0, 16, 8, 16, 20, 20, 32};
  const u8 style = choose(value.empty() ? "sha1" : value, {"none", "uuid", "fast", "md5", "sha1", "tree", "sha256"});
  options.build_id = style == 0 ? BuildId::None : style == 1 ? BuildId::Random : BuildId::Hash;
  options.build_id_bytes.resize(kSizes[style]);
}

void Parser::set_compression(std::string_view value) {
  const std::optional<object::Compression> method = object::find_compression(value);
  if (!method) linker.fatal("unsupported value '{}' for option '{}'; the choices are none, zlib, zstd", value, option_);
  options.compress_debug = *method;
}

void Parser::set_threads(std::string_view value) {
  if (value.empty() && option_.ends_with("count")) value = take_value();
  options.threads = value.empty() ? 0 : std::min(number(value), kMostThreads);
}

void Parser::add_section_start(std::string_view value) {
  const std::string_view name = take_until(value, "=");
  options.section_starts.push_back({name, hexadecimal(value)});
}

// Build systems look for the word GNU, and take the number for that of binutils. Given a low one, libtool stops hiding
// the symbols that -export-symbols leaves out.
void Parser::print_version(bool with_emulations) {
  linker.print("Quern linker (compatible with GNU linkers) 2.40\n");
  if (with_emulations)
    linker.print(format("  Supported emulations:\n   {}\n   {}\n", kX86_64.emulation, kAArch64.emulation));
  printed_version_ = true;
}

void Parser::print_help() {
  constexpr std::size_t kHelpColumn = 36;
  const std::string_view program = linker.request.program_name;
  std::string text = format("Usage: {} [options] file...\n", program);
  for (const Row& row : kRows) {
    std::string line;
    const auto flush_line = [&](std::string_view ending) {
      (text += line) += ending;
      line.clear();
    };
    for (std::string_view rest = row.spellings; !rest.empty();) {
      const std::string_view name = take_until(rest, "|");
      const bool is_keyword = name.starts_with("z ");
      const bool one_dash = name.size() == 1 || is_keyword || (name[0] >= 'A' && name[0] <= 'Z');
      if (line.size() > 2 * kHelpColumn) flush_line(",\n");
      append_format(line, "{}{}{}", line.empty() ? "  " : ", ", one_dash ? "-" : "--", name);
      if (row.needs_value()) append_format(line, "{}{}", is_keyword ? '=' : ' ', row.value);
      if (row.value.starts_with('[')) append_format(line, "[={}", row.value.substr(1));
    }
    if (line.size() >= kHelpColumn) flush_line("\n");
    text += row.act ? format("{:{}}{}\n", line, kHelpColumn, row.help) : format("\n{}:\n", row.help);
  }
  // libtool looks for the first of these lines.
  append_format(text, "\n{0}: supported targets: {1} {2}\n{0}: supported emulations: {3} {4}\n", program,
                kX86_64.format_name, kAArch64.format_name, kX86_64.emulation, kAArch64.emulation);
  linker.print(text);
}

}  // namespace

std::optional<u64> parse_number(std::string_view text) {
  return has_hex_prefix(text) ? parse_unsigned(text.substr(2), 16)
                              : parse_unsigned(text, text.starts_with('0') ? 8 : 10);
}

bool parse_options(Linker& linker, std::span<const std::string_view> arguments) {
  const ExpandedArguments expanded = expand_response_files(arguments, linker.arena());
  if (!expanded.error.empty()) linker.fatal("{}", expanded.error);
  return Parser(linker, expanded.arguments).parse();
}

}  // namespace quern::link
