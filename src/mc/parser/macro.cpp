// Arguments are separated by commas, or by blanks where no operator joins the two sides.
#include "mc/parser/macro.h"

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

}  // namespace

std::string read_macro_argument(Scanner& scanner) {
  std::string text;
  if (scanner.peek() == '"') {
    copy_quoted(scanner, text);
    scanner.accept(',');
    return text;
  }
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

void Macro::read_parameters(Scanner& scanner) {
  constexpr u32 kMaxParameters = 256;
  for (scanner.accept(','); !scanner.at_end(); scanner.accept(',')) {
    if (parameters.size() == kMaxParameters) scanner.fail("a macro may have at most {} parameters", kMaxParameters);
    Parameter& parameter = parameters.emplace_back(Parameter{std::string(scanner.name())});
    if (scanner.accept(':')) {
      parameter.is_required = scanner.accept_word("req");
      parameter.takes_rest = !parameter.is_required && scanner.accept_word("vararg");
      if (!parameter.is_required && !parameter.takes_rest) scanner.fail_expecting("'req' or 'vararg'");
    }
    if (scanner.accept('=')) parameter.default_value = read_macro_argument(scanner);
  }
}

std::vector<std::string> Macro::read_arguments(Scanner& scanner) const {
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
    arguments[index] = parameters[index].takes_rest ? std::string(scanner.take_rest()) : read_macro_argument(scanner);
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!arguments[i].empty()) continue;
    if (parameters[i].is_required) scanner.fail("the macro needs a value for '{}'", parameters[i].name);
    arguments[i] = parameters[i].default_value;
  }
  return arguments;
}

std::string Macro::expand(std::span<const std::string> arguments, u32 serial, std::size_t limit) const {
  std::string out;
  std::string_view rest = body;
  for (std::size_t backslash; out.size() <= limit && (backslash = rest.find('\\')) != std::string_view::npos;) {
    out += rest.substr(0, backslash);
    rest.remove_prefix(backslash + 1);
    const std::string_view name(rest.begin(), std::find_if_not(rest.begin(), rest.end(), is_name_character));
    const auto named = std::find_if(parameters.begin(), parameters.end(),
                                    [=](const Parameter& parameter) { return parameter.name == name; });
    if (named != parameters.end()) {
      out += arguments[named - parameters.begin()];
      rest.remove_prefix(name.size());
    } else if (rest.starts_with('@')) {
      append_number(out, serial);
      rest.remove_prefix(1);
    } else if (rest.starts_with("()")) {
      rest.remove_prefix(2);
    } else {
      out += '\\';
    }
  }
  out += rest;
  return out;
}

}  // namespace quern::mc
