// Arguments are separated by commas, or by blanks where no operator joins the two sides.
#include "mc/parser/macro.h"

#include "base/limits.h"

namespace quern::mc {
namespace {

bool ends_operand(char c) { return is_name_character(c) || c == ')' || c == ']' || c == '}' || c == '"'; }

bool starts_operand(const Scanner& scanner) {
  const char c = scanner.at(0);
  if (c == '-' || c == '%') return !is_blank(scanner.at(1));
  return is_name_character(c) || c == '(' || c == '[' || c == '{' || c == '"' || c == '\'';
}

// The text between the quotes, with its escapes as they are.
void copy_quoted(Scanner& scanner, std::string& out) {
  scanner.advance();
  const char* start = scanner.position();
  while (scanner.at(0) != '"') scanner.character();
  out.append(start, scanner.position());
  scanner.advance();
}

// The text between `<` and its `>`, in which `!` takes the next character as it is.
void copy_bracketed(Scanner& scanner, std::string& out) {
  for (u32 depth = 0;;) {
    const bool is_escaped = scanner.at(0) == '!';
    const char c = scanner.at(is_escaped);
    if (c == '\0') scanner.fail_expecting("'>'");
    scanner.advance(1 + is_escaped);
    if (!is_escaped && c == '>' && depth-- == 0) return;
    depth += !is_escaped && c == '<';
    out += c;
  }
}

// Reads an argument that its first character delimits, if there is one.
bool read_marked_argument(Scanner& scanner, const MacroContext& context, std::string& text) {
  if (scanner.peek() == '"') {
    copy_quoted(scanner, text);
    if (context.is_alternate) text = '"' + text + '"';
  } else if (context.is_alternate && scanner.accept('<')) {
    copy_bracketed(scanner, text);
  } else if (context.is_alternate && scanner.accept('%')) {
    text = format("{}", context.expressions.constant());
  } else {
    return false;
  }
  scanner.accept(',');
  return true;
}

std::string_view leading_name(std::string_view text) {
  return {text.begin(), std::find_if_not(text.begin(), text.end(), is_name_character)};
}

// One use of a macro.
class Expansion {
 public:
  Expansion(const Macro& macro, std::span<const std::string> arguments, MacroContext& context)
      : macro_(macro), arguments_(arguments), context_(context), rest_(macro.body) {}

  std::string run(std::size_t limit) {
    while (!rest_.empty() && out_.size() <= limit) {
      if (context_.is_alternate && rest_[0] != '\\') {
        step_alternately();
        continue;
      }
      out_ += take(std::min(rest_.find('\\'), rest_.size()));
      if (!rest_.empty()) replace_escape();
    }
    return std::move(out_ += rest_);
  }

 private:
  std::string_view take(std::size_t size) { return std::exchange(rest_, rest_.substr(size)).substr(0, size); }

  // Replaces the name that follows `skipped` characters, if it has a value.
  bool replace_name(std::size_t skipped) {
    const std::string_view name = leading_name(rest_.substr(skipped));
    const auto parameter = std::ranges::find(macro_.parameters, name, &Macro::Parameter::name);
    const auto local = locals_.find(name);
    if (parameter == macro_.parameters.end() && local == locals_.end()) return false;
    out_ += local != locals_.end() ? local->second : arguments_[parameter - macro_.parameters.begin()];
    take(skipped + name.size());
    return true;
  }

  void replace_escape() {
    if (replace_name(1)) return;
    take(1);
    if (rest_.starts_with('@')) {
      append_number(out_, context_.serial);
      take(1);
    } else if (rest_.starts_with("()")) {
      take(2);
    } else {
      out_ += '\\';
    }
  }

  void step_alternately() {
    const bool joins = rest_[0] == '&';
    if (replace_name(joins)) {
      if (rest_.starts_with(joins ? '&' : '\'')) take(1);
      return;
    }
    const std::string_view word = take(std::max<std::size_t>(leading_name(rest_).size(), 1));
    const bool may_declare = equal_ignoring_case(word, "local") && !rest_.empty() && is_blank(rest_[0]);
    const std::size_t before = may_declare ? out_.find_last_not_of(" \t") : 0;
    if (!may_declare || (before != out_.npos && out_[before] != '\n')) return void(out_ += word);
    Scanner names;
    names.reset(take(std::min(rest_.find('\n'), rest_.size())));
    do locals_[names.word()] = format(".LL{:04x}", ++context_.local_names);
    while (names.accept(','));
    names.expect_end();
    if (locals_.contains("")) names.fail_expecting("a name");
  }

  const Macro& macro_;
  std::span<const std::string> arguments_;
  MacroContext& context_;
  std::string_view rest_;
  std::string out_;
  std::unordered_map<std::string_view, std::string> locals_;
};

}  // namespace

std::string read_macro_argument(Scanner& scanner, const MacroContext& context) {
  std::string text;
  if (read_marked_argument(scanner, context, text)) return text;
  u32 depth = 0;
  for (;;) {
    const bool follows_blank = is_blank(scanner.at(0));
    const char c = scanner.peek();
    if (scanner.at_end() || (depth == 0 && scanner.accept(','))) return text;
    if (follows_blank && depth == 0 && ends_operand(text.back()) && starts_operand(scanner)) return text;
    if (follows_blank && depth != 0) text += ' ';
    text += c;
    if (c == '"') {
      copy_quoted(scanner, text);
      text += '"';
      continue;
    }
    scanner.advance();
    if (c == '\'') {
      const char* start = scanner.position();
      scanner.character();
      if (scanner.at(0) == '\'') scanner.advance();
      text.append(start, scanner.position());
    }
    if (c == '(' || c == '[') ++depth;
    if ((c == ')' || c == ']') && depth != 0) --depth;
  }
}

void Macro::read_parameters(Scanner& scanner, const MacroContext& context) {
  for (scanner.accept(','); !scanner.at_end(); scanner.accept(',')) {
    if (parameters.size() == limits::kAssemblerMacroParameters)
      scanner.fail("a macro may have at most {} parameters", limits::kAssemblerMacroParameters);
    Parameter& parameter = parameters.emplace_back(Parameter{std::string(scanner.name())});
    if (scanner.accept(':')) {
      parameter.is_required = scanner.accept_word("req");
      parameter.takes_rest = !parameter.is_required && scanner.accept_word("vararg");
      if (!parameter.is_required && !parameter.takes_rest) scanner.fail_expecting("'req' or 'vararg'");
    }
    if (scanner.accept('=')) parameter.default_value = read_macro_argument(scanner, context);
  }
}

std::vector<std::string> Macro::read_arguments(Scanner& scanner, const MacroContext& context) const {
  std::vector<std::string> arguments(parameters.size());
  for (std::size_t next = 0; !scanner.at_end();) {
    const std::string_view word = scanner.word();
    const auto named = std::find_if(parameters.begin(), parameters.end(),
                                    [=](const Parameter& parameter) { return parameter.name == word; });
    std::size_t index = named - parameters.begin();
    if (named == parameters.end() || !scanner.accept('=') || scanner.at(0) == '=') {
      scanner.go_to(word.data());
      index = next++;
      if (index >= parameters.size()) scanner.fail("too many arguments for the macro");
    }
    arguments[index] =
        parameters[index].takes_rest ? std::string(scanner.take_rest()) : read_macro_argument(scanner, context);
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!arguments[i].empty()) continue;
    if (parameters[i].is_required) scanner.fail("the macro needs a value for '{}'", parameters[i].name);
    arguments[i] = parameters[i].default_value;
  }
  return arguments;
}

std::string Macro::expand(std::span<const std::string> arguments, MacroContext& context, std::size_t limit) const {
  return Expansion(*this, arguments, context).run(limit);
}

}  // namespace quern::mc
