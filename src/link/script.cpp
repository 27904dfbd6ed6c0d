// The part of GNU ld's script language that does not describe a layout.
#include "link/script.h"

#include "base/text.h"
#include "base/utf8.h"

namespace quern::link {
namespace {

// What a word may contain depends on where it stands.
enum class Context : u8 { Command, FileName, Pattern };

// A number, added to a symbol if there is one.
struct Term {
  std::string_view symbol;
  u64 number = 0;
};

struct Infix {
  std::string_view text;
  u32 precedence;
  u64 (*apply)(u64, u64);
};

// GNU ld divides with signs.
constexpr Infix kInfixes[] = {
    {"|", 0, [](u64 a, u64 b) { return a | b; }},
    {"&", 1, [](u64 a, u64 b) { return a & b; }},
    {"<<", 2, [](u64 a, u64 b) { return a << b % 64; }},
    {">>", 2, [](u64 a, u64 b) { return a >> b % 64; }},
    {"+", 3, [](u64 a, u64 b) { return a + b; }},
    {"-", 3, [](u64 a, u64 b) { return a - b; }},
    {"*", 4, [](u64 a, u64 b) { return a * b; }},
    {"/", 4, [](u64 a, u64 b) { return static_cast<u64>(i128{static_cast<i64>(a)} / static_cast<i64>(b)); }},
    {"%", 4, [](u64 a, u64 b) { return static_cast<u64>(i128{static_cast<i64>(a)} % static_cast<i64>(b)); }},
};

class ScriptParser {
 public:
  ScriptParser(Linker& linker, std::string_view path, std::string_view text)
      : linker_(linker), path_(path), text_(without_byte_order_mark(text)) {}

  std::vector<InputArgument> parse_commands(InputState state);
  void parse_assignment(std::string_view name, bool only_if_needed);
  void parse_versions();
  void parse_patterns(u16 version, std::vector<SymbolPattern>& patterns);

  std::string_view next(Context context = Context::Command);
  bool accept(std::string_view token, Context context = Context::Command);
  void expect(std::string_view token);
  bool at_end() { return peek().empty(); }
  void expect_end() {
    if (!at_end()) fail(format("unexpected '{}'", next()));
  }

 private:
  void skip_space();
  std::string_view peek(Context context = Context::Command);
  std::string_view name(Context context);
  std::string_view name_in_parentheses();
  void parse_command(std::string_view command, InputState state);
  void parse_files(InputState state);
  void parse_version();
  Term parse_expression(u32 least_precedence, u32 depth);
  Term parse_operand(u32 depth);
  u64 constant_of(Term term);
  [[noreturn]] void fail(std::string_view reason);

  Linker& linker_;
  std::string_view path_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::vector<InputArgument> inputs_;
};

bool is_punctuation(char c, Context context) {
  constexpr std::string_view kPunctuation[] = {"(){};,=+-*/%:<>&|!~?", "(),;", "{};:"};
  return kPunctuation[static_cast<u8>(context)].find(c) != std::string_view::npos;
}

std::string_view unquoted(std::string_view token) {
  return token.starts_with('"') ? token.substr(1, token.size() - 2) : token;
}

void ScriptParser::fail(std::string_view reason) {
  linker_.fatal("{}:{}: {}", path_, std::count(text_.begin(), text_.begin() + position_, '\n') + 1, reason);
}

void ScriptParser::skip_space() {
  while (position_ < text_.size()) {
    if (is_space(text_[position_])) {
      ++position_;
    } else if (text_[position_] == '#') {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else if (text_.substr(position_).starts_with("/*")) {
      const std::size_t end = text_.find("*/", position_ + 2);
      if (end == std::string_view::npos) fail("unclosed comment");
      position_ = end + 2;
    } else {
      break;
    }
  }
}

// Empty at the end of the text.
std::string_view ScriptParser::peek(Context context) {
  skip_space();
  const std::string_view rest = text_.substr(position_);
  if (rest.starts_with('"')) {
    const std::size_t end = rest.find('"', 1);
    if (end == std::string_view::npos) fail("unclosed string");
    return rest.substr(0, end + 1);
  }
  std::size_t size = 0;
  while (size < rest.size() && !is_space(rest[size]) && rest[size] != '"') {
    const bool is_scope = context == Context::Pattern && rest.substr(size).starts_with("::");
    if (!is_scope && is_punctuation(rest[size], context)) break;
    size += is_scope ? 2 : 1;
  }
  return rest.substr(0, std::max<std::size_t>(size, 1));
}

std::string_view ScriptParser::next(Context context) {
  const std::string_view token = peek(context);
  if (token.empty()) fail("unexpected end of the script");
  position_ += token.size();
  return token;
}

bool ScriptParser::accept(std::string_view token, Context context) {
  if (peek(context) != token) return false;
  position_ += token.size();
  return true;
}

void ScriptParser::expect(std::string_view token) {
  if (!accept(token)) fail(format("expected '{}', not '{}'", token, next()));
}

std::string_view ScriptParser::name(Context context) {
  const std::string_view token = next(context);
  if (is_punctuation(token[0], context)) fail(format("expected a name, not '{}'", token));
  return unquoted(token);
}

std::string_view ScriptParser::name_in_parentheses() {
  expect("(");
  const std::string_view result = name(Context::FileName);
  while (accept(",")) name(Context::FileName);
  expect(")");
  return result;
}

std::vector<InputArgument> ScriptParser::parse_commands(InputState state) {
  while (!at_end()) {
    if (!accept(";")) parse_command(next(), state);
  }
  return std::move(inputs_);
}

void ScriptParser::parse_command(std::string_view command, InputState state) {
  Options& options = linker_.options;
  if (command == "INPUT") {
    parse_files(state);
  } else if (command == "GROUP") {
    inputs_.push_back({InputArgument::Kind::StartGroup});
    parse_files(state);
    inputs_.push_back({InputArgument::Kind::EndGroup});
  } else if (command == "OUTPUT_FORMAT") {
    const std::string_view wanted = name_in_parentheses();
    if (wanted != linker_.architecture.format_name) fail(format("unsupported output format '{}'", wanted));
  } else if (command == "OUTPUT_ARCH") {
    name_in_parentheses();
  } else if (command == "SEARCH_DIR") {
    options.library_folders.push_back(name_in_parentheses());
  } else if (command == "ENTRY") {
    const std::string_view entry = name_in_parentheses();
    if (options.entry.empty()) options.entry = entry;
  } else if (command == "EXTERN") {
    for (expect("("); !accept(")"); accept(",")) options.undefined.push_back(name(Context::FileName));
  } else if (command == "VERSION") {
    for (expect("{"); !accept("}");) parse_version();
  } else if (command == "PROVIDE") {
    expect("(");
    parse_assignment(name(Context::Command), true);
    expect(")");
  } else if (command == "SECTIONS" || command == "MEMORY" || command == "PHDRS") {
    fail(format("linker scripts with {} are not supported; --section-start and -Ttext place sections", command));
  } else if (peek() == "=") {
    parse_assignment(unquoted(command), false);
    expect(";");
  } else {
    fail(format("not an object or a library, and '{}' is not a supported linker script command", command));
  }
}

void ScriptParser::parse_files(InputState state) {
  expect("(");
  for (std::size_t as_needed_depth = 0;; accept(",")) {
    if (accept(")")) {
      if (as_needed_depth-- == 0) return;
    } else if (accept("AS_NEEDED", Context::FileName)) {
      expect("(");
      ++as_needed_depth;
    } else {
      const std::string_view file = name(Context::FileName);
      const bool is_library = file.starts_with("-l");
      inputs_.push_back({is_library ? InputArgument::Kind::Library : InputArgument::Kind::File,
                         file.substr(is_library ? 2 : 0), state});
      inputs_.back().state.as_needed |= as_needed_depth != 0;
    }
  }
}

void ScriptParser::parse_assignment(std::string_view symbol, bool only_if_needed) {
  expect("=");
  const Term value = parse_expression(0, 0);
  linker_.options.assignments.push_back({symbol, value.symbol, value.number, only_if_needed});
}

Term ScriptParser::parse_expression(u32 least_precedence, u32 depth) {
  Term left = parse_operand(depth);
  for (;;) {
    skip_space();
    const auto* infix = std::ranges::find_if(
        kInfixes, [&](const Infix& each) { return text_.substr(position_).starts_with(each.text); });
    if (infix == std::end(kInfixes) || infix->precedence < least_precedence) return left;
    position_ += infix->text.size();
    const Term right = parse_expression(infix->precedence + 1, depth);
    const char op = infix->text[0];
    if (op == '+' && (left.symbol.empty() || right.symbol.empty())) {
      left = {left.symbol.empty() ? right.symbol : left.symbol, left.number + right.number};
    } else if (op == '-') {
      left.number -= constant_of(right);
    } else {
      if ((op == '/' || op == '%') && constant_of(right) == 0) fail("division by zero");
      left = {{}, infix->apply(constant_of(left), constant_of(right))};
    }
  }
}

Term ScriptParser::parse_operand(u32 depth) {
  constexpr u32 kDeepestExpression = 256;
  if (depth == kDeepestExpression) fail(format("the expression is nested more than {} deep", kDeepestExpression));
  if (accept("-")) return {{}, -constant_of(parse_operand(depth + 1))};
  if (accept("~")) return {{}, ~constant_of(parse_operand(depth + 1))};
  if (accept("(")) {
    const Term inner = parse_expression(0, depth + 1);
    expect(")");
    return inner;
  }
  const std::string_view word = name(Context::Command);
  const u32 scale = word.ends_with('K') || word.ends_with('k')   ? 10
                    : word.ends_with('M') || word.ends_with('m') ? 20
                                                                 : 0;
  if (const std::optional<u64> number = parse_number(word.substr(0, word.size() - (scale != 0))))
    return {{}, *number << scale};
  if (word == "." || peek() == "(") fail(format("unsupported expression: '{}' is not a number or a symbol", word));
  return {word};
}

// An address is not known yet, but an earlier assignment may have made the symbol a number.
u64 ScriptParser::constant_of(Term term) {
  const std::vector<Assignment>& earlier = linker_.options.assignments;
  for (auto next = earlier.rbegin(); next != earlier.rend() && !term.symbol.empty(); ++next) {
    if (next->name == term.symbol && !next->only_if_needed) term = {next->target, term.number + next->addend};
  }
  if (!term.symbol.empty())
    fail(format("unsupported expression: only numbers can be added to or taken from the address of '{}'", term.symbol));
  return term.number;
}

void ScriptParser::parse_versions() {
  while (!at_end()) parse_version();
}

void ScriptParser::parse_version() {
  if (accept("{")) {
    parse_patterns(VER_NDX_GLOBAL, linker_.version_patterns);
    return expect(";");
  }
  VersionDefinition definition{name(Context::Pattern)};
  if (linker_.versions.size() + kFirstDefinedVersion >= object::ElfVersionIndex::kHidden / 2) fail("too many versions");
  expect("{");
  parse_patterns(kFirstDefinedVersion + linker_.versions.size(), linker_.version_patterns);
  while (!accept(";")) definition.parents.push_back(name(Context::Pattern));
  linker_.versions.push_back(std::move(definition));
}

// Reads up to and including the closing brace.
void ScriptParser::parse_patterns(u16 version, std::vector<SymbolPattern>& patterns) {
  bool is_demangled = false;
  bool in_extern = false;
  for (u16 current = version;;) {
    if (accept(";")) continue;
    if (accept("}")) {
      if (!std::exchange(in_extern, false)) return;
      is_demangled = false;
      continue;
    }
    const bool is_quoted = peek(Context::Pattern).starts_with('"');
    const std::string_view word = name(Context::Pattern);
    if ((word == "global" || word == "local") && accept(":")) {
      current = word == "local" ? VER_NDX_LOCAL : version;
    } else if (word == "extern" && !in_extern && peek().starts_with('"')) {
      const std::string_view language = name(Context::Pattern);
      if (language != "C" && language != "C++") fail(format("unsupported language '{}'", language));
      expect("{");
      is_demangled = language == "C++";
      in_extern = true;
    } else {
      patterns.push_back({word, current, is_demangled, is_quoted || word.find_first_of("*?[\\") == word.npos});
      if (peek() != "}") expect(";");
    }
  }
}

}  // namespace

std::vector<InputArgument> parse_script(Linker& linker, std::string_view path, std::string_view text,
                                        InputState state) {
  return ScriptParser(linker, path, text).parse_commands(state);
}

std::string_view script_output_format(std::string_view text) {
  const std::size_t command = text.find("OUTPUT_FORMAT");
  const std::size_t start = text.find("elf", command);
  if (start >= text.find(')', command)) return {};
  return text.substr(start, text.find_first_of("\",) \t\n", start) - start);
}

void parse_assignment(Linker& linker, std::string_view text) {
  ScriptParser parser(linker, "--defsym", text);
  parser.parse_assignment(unquoted(parser.next()), false);
  parser.expect_end();
}

void parse_version_script(Linker& linker, std::string_view path, std::string_view text) {
  ScriptParser(linker, path, text).parse_versions();
}

void parse_dynamic_list(Linker& linker, std::string_view path, std::string_view text,
                        std::vector<SymbolPattern>& list) {
  for (ScriptParser parser(linker, path, text); !parser.at_end(); parser.accept(";")) {
    parser.expect("{");
    parser.parse_patterns(VER_NDX_GLOBAL, list);
  }
}

}  // namespace quern::link
