// The loop over statements: labels, assignments, and the choice between directive, macro and instruction.
#include "mc/parser/parser.h"

#include "base/real.h"
#include "base/utf8.h"
#include "mc/aarch64/instruction_parser.h"
#include "mc/keyword_table.h"
#include "mc/x86_64/instruction_parser.h"

namespace quern::mc {

struct DirectiveEntry {
  std::string_view name;
  void (Parser::*read)(int);
  int argument;
  bool is_conditional = false;
  bool adds_data = false;
  std::optional<Arch> only_for = {};
};

struct DirectiveTable {
  using Entry = DirectiveEntry;

  static constexpr Entry kEntries[] = {
#define DIRECTIVE(name, function, argument) {name, &Parser::function, static_cast<int>(argument)},
#define DATA(name, function, argument) {name, &Parser::function, static_cast<int>(argument), false, true},
#define ONLY_FOR(arch, name, function, argument) \
  {name, &Parser::function, static_cast<int>(argument), false, false, Arch::arch},
#define CONDITIONAL(name, function, argument) {name, &Parser::function, argument, true},
#include "mc/parser/directives.def"
  };

  static const Entry* find(std::string_view name) {
    const Entry* entry = find_keyword<kEntries>(name);
    return entry ? entry : find_keyword<kEntries>(LowerCase(name));
  }
};

Parser::Parser(Assembly& assembly, Syntax syntax, u64 max_expansion_bytes)
    : assembly_(assembly), expressions_(assembly, scanner_), max_expansion_bytes_(max_expansion_bytes) {
  expressions_.syntax = syntax;
  if (assembly.machine.arch == Arch::AArch64) {
    instructions_ = std::make_unique<aarch64::InstructionParser>(assembly, scanner_, expressions_);
  } else {
    instructions_ = std::make_unique<x86_64::InstructionParser>(assembly, scanner_, expressions_);
  }
}

void Parser::parse(std::string_view text, std::string_view path, u32 origin) {
  text = without_byte_order_mark(text);
  const Location first = assembly_.sources.add(text, path, origin);
  if (first == 0) return assembly_.report(0, "there is more than 4 GiB of assembly text", false);
  if (text.find('\n') == text.npos && text.find('\r') < text.size() - 1) {
    return assembly_.report(first, "the lines end in carriage returns alone; save the file with line feeds", false);
  }
  has_ended_ = false;
  assembly_.expect_text(text);
  run(text, first);
}

void Parser::finish() {
  instructions_->finish();
  if (!conditionals_.empty() && !has_stopped())
    assembly_.report(conditionals_.back().location, ".if has no .endif", false);
}

void Parser::run(std::string_view text, Location first) {
  Input input{StatementReader(text, assembly_.machine.arch == Arch::X86_64), text, first};
  const ScopedValue current(input_, &input);
  const Location invocation = assembly_.location;
  const auto location_of = [&](const char* place, Location otherwise) -> Location {
    return first != 0 && place >= text.data() && place <= text.data() + text.size() ? first + (place - text.data())
                                                                                    : otherwise;
  };
  while (!input.reader.at_end() && !has_stopped()) {
    const Location start = location_of(input.reader.position(), invocation);
    scanner_.reset(input.reader.read());
    if (scanner_.at_end()) continue;
    const Location location = assembly_.location = location_of(scanner_.position(), start);
    try {
      statement();
    } catch (SyntaxError& error) {
      assembly_.report(location_of(error.place, location), std::move(error.text), false);
    }
  }
  assembly_.location = invocation;
  scanner_.reset({});
}

void Parser::statement() {
  if (is_skipping()) {
    std::string_view word = scanner_.word();
    while (scanner_.accept(':')) word = scanner_.word();
    const DirectiveTable::Entry* directive = DirectiveTable::find(word);
    if (directive && directive->is_conditional) (this->*directive->read)(directive->argument);
    return;
  }
  while (!scanner_.at_end()) {
    const char* start = scanner_.position();
    const std::string_view word = *start == '"' ? scanner_.name() : scanner_.word();
    const char next = scanner_.peek();
    if (!word.empty() && next == ':') {
      scanner_.advance();
      if (*start != '"' && is_digit(*start)) {
        define_local_label(word);
      } else {
        assembly_.define(assembly_.intern(word, true));
      }
      continue;
    }
    if (!word.empty() && next == '=') {
      scanner_.advance();
      if (scanner_.accept('=')) return assign_formula(assembly_.intern(word, true)), scanner_.expect_end();
      if (word == ".") return origin(0), scanner_.expect_end();
      assign(assembly_.intern(word, true), true);
    } else if (!(*start == '.' && try_directive(word)) && !(!macros_.empty() && try_macro(word))) {
      if (*start == '.') throw SyntaxError{format("unknown directive '{}'", word), start};
      if (line_info_folder) add_generated_line();
      if (*start == '"') scanner_.go_to(start);
      instructions_->parse(*start == '"' ? std::string_view(start, start) : word);
    }
    return scanner_.expect_end();
  }
}

void Parser::define_local_label(std::string_view digits) {
  if (!std::all_of(digits.begin(), digits.end(), is_digit))
    throw SyntaxError{"a name cannot start with a digit", digits.data()};
  expressions_.define_local_label(digits);
}

void Parser::assign(SymbolId symbol, bool may_redefine) {
  if (const auto encoded = instructions_->accept_register_value()) {
    if (may_redefine) symbol = assembly_.renew(symbol);
    if (assembly_.symbol(symbol).state != Symbol::State::Undefined)
      scanner_.fail("symbol '{}' is already defined", assembly_.symbol(symbol).name);
    assembly_.symbol(symbol).state = Symbol::State::Register;
    assembly_.symbol(symbol).value = *encoded;
    return;
  }
  Value value = expressions_.expression();
  // A counter that is set again and again must not build a chain of its old values.
  if (may_redefine && assembly_.symbol(symbol).state == Symbol::State::Equated) value = assembly_.evaluate(value);
  assembly_.equate(may_redefine ? assembly_.renew(symbol) : symbol, value);
}

void Parser::assign_formula(SymbolId symbol) {
  const std::string_view text = assembly_.arena().copy_string(scanner_.rest());
  assign(symbol, false);
  expressions_.define_formula(symbol, text);
}

bool Parser::try_directive(std::string_view name) {
  const DirectiveTable::Entry* directive = DirectiveTable::find(name);
  if (!directive) return instructions_->try_directive(name);
  if (directive->only_for && directive->only_for != assembly_.machine.arch) return false;
  if (directive->adds_data && assembly_.machine.has_mapping_symbols) assembly_.note_data(assembly_.current().here());
  (this->*directive->read)(directive->argument);
  return true;
}

void Parser::ignore(int) { scanner_.take_rest(); }

void Parser::set_syntax(int syntax) {
  expressions_.has_bare_registers = !scanner_.accept_word("prefix") && scanner_.accept_word("noprefix");
  expressions_.syntax = static_cast<Syntax>(syntax);
}

void Parser::report(int kind) {
  assembly_.report(assembly_.location, scanner_.at_end() ? "the source asks for this message" : scanner_.string(),
                   kind == kReportWarning);
}

void Parser::end(int) {
  scanner_.take_rest();
  has_ended_ = true;
}

}  // namespace quern::mc
