// The directives that choose, repeat or bring in text.
#include <cerrno>

#include "base/utf8.h"
#include "mc/parser/parser.h"

namespace quern::mc {
namespace {

// What starting an expansion is charged, so that empty ones cannot go on for ever.
constexpr u64 kExpansionOverhead = 16;

std::string lower_case(std::string_view name) {
  std::string text(name);
  std::transform(text.begin(), text.end(), text.begin(), to_lower);
  return text;
}

// An operand of .ifc: in quotes, or up to the comma.
std::string compared_text(Scanner& scanner, bool is_first) {
  if (scanner.peek() == '"') return scanner.string();
  std::string_view text = scanner.rest();
  if (text.starts_with('\'')) {
    text = text.substr(1, text.find('\'', 1) - 1);
    scanner.advance(std::min(text.size() + 2, scanner.rest().size()));
    return std::string(text);
  }
  if (is_first) text = text.substr(0, text.find(','));
  scanner.advance(text.size());
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return std::string(text);
}

}  // namespace

bool Parser::evaluate_condition(int test) {
  switch (test) {
  case kIfNonZero: return expressions_.constant() != 0;
  case kIfZero: return expressions_.constant() == 0;
  case kIfPositive: return expressions_.constant() > 0;
  case kIfNotNegative: return expressions_.constant() >= 0;
  case kIfNegative: return expressions_.constant() < 0;
  case kIfNotPositive: return expressions_.constant() <= 0;
  case kIfBlank: return scanner_.take_rest().empty();
  case kIfNotBlank: return !scanner_.take_rest().empty();
  case kIfDefined:
  case kIfUndefined: {
    const SymbolId symbol = assembly_.find_symbol(scanner_.name());
    return (symbol && assembly_.symbol(symbol).state != Symbol::State::Undefined) == (test == kIfDefined);
  }
  default: {
    const std::string first = compared_text(scanner_, true);
    scanner_.expect(',');
    return (first == compared_text(scanner_, false)) == (test == kIfSame);
  }
  }
}

void Parser::if_(int test) {
  const bool is_nested_in_skipped = is_skipping();
  // If the condition has an error, no branch is taken.
  conditionals_.push_back({assembly_.location, false, true});
  if (is_nested_in_skipped) return;
  const bool holds = evaluate_condition(test);
  conditionals_.back().is_active = conditionals_.back().is_decided = holds;
}

Parser::Conditional& Parser::innermost_conditional() {
  if (conditionals_.empty()) scanner_.fail("there is no open .if");
  return conditionals_.back();
}

void Parser::else_if(int) {
  Conditional& conditional = innermost_conditional();
  if (conditional.has_else) scanner_.fail(".elseif follows .else");
  conditional.is_active = false;
  if (conditional.is_decided) return ignore(0);
  conditional.is_active = conditional.is_decided = evaluate_condition(kIfNonZero);
}

void Parser::else_(int) {
  Conditional& conditional = innermost_conditional();
  if (std::exchange(conditional.has_else, true)) scanner_.fail("a second .else");
  conditional.is_active = !std::exchange(conditional.is_decided, true);
}

void Parser::end_if(int) {
  innermost_conditional();
  conditionals_.pop_back();
}

// Reads up to the matching .endm or .endr.
std::string Parser::read_body(bool is_macro) {
  scanner_.expect_end();
  std::string body;
  Scanner line;
  for (u32 depth = 1; !input_->reader.at_end();) {
    const std::string_view text = input_->reader.read();
    line.reset(text);
    std::string_view word = line.word();
    while (line.accept(':')) word = line.word();
    const LowerCase lower(word);
    const std::string_view name = lower;
    if (is_macro ? name == ".macro" : name == ".rept" || name == ".rep" || name == ".irp" || name == ".irpc") ++depth;
    if (name == (is_macro ? ".endm" : ".endr") && --depth == 0) {
      scanner_.reset({});
      return body.append(text.data(), word.data());
    }
    body.append(text).push_back('\n');
  }
  throw SyntaxError{is_macro ? ".macro has no .endm" : "the repetition has no .endr", nullptr};
}

void Parser::stray_end(int) { throw SyntaxError{"there is no macro or repetition to end", nullptr}; }

void Parser::define_macro(int) {
  const std::string name = lower_case(scanner_.name());
  auto macro = std::make_unique<Macro>();
  macro->read_parameters(scanner_, macro_context_);
  macro->body = read_body(true);
  u32& number = macro_numbers_.insert(name, &assembly_.arena()).value;
  if (number != NameMap::kAbsent) return assembly_.error("macro '{}' is already defined", name);
  number = macros_.size();
  macros_.push_back(std::move(macro));
}

void Parser::purge_macro(int) {
  comma_list([&] { macro_numbers_.insert(lower_case(scanner_.name()), &assembly_.arena()).value = NameMap::kAbsent; });
}

void Parser::exit_macro(int) {
  if (macro_nesting_ == 0) scanner_.fail(".exitm is outside a macro");
  is_leaving_macro_ = true;
}

void Parser::give_up(std::string reason) {
  has_ended_ = true;
  throw SyntaxError{std::move(reason), nullptr};
}

void Parser::run_nested(std::string_view text, Location first) {
  if (nesting_ == limits::kAssemblerExpansionDepth)
    give_up(format("macros, repetitions and included files are nested more than {} deep",
                   limits::kAssemblerExpansionDepth));
  if (text.size() + kExpansionOverhead > expansion_budget_) {
    give_up(format("macros, repetitions and included files add more than {} MiB of text", max_expansion_bytes_ >> 20));
  }
  expansion_budget_ -= text.size() + kExpansionOverhead;
  const ScopedValue nesting(nesting_, nesting_ + 1);
  run(text, first);
}

bool Parser::try_macro(std::string_view name) {
  const u32 number = macro_numbers_.find(lower_case(name));
  if (number == NameMap::kAbsent) return false;
  const Macro& macro = *macros_[number];
  const u32 open_conditionals = conditionals_.size();
  const ScopedValue nesting(macro_nesting_, macro_nesting_ + 1);
  const std::string text =
      macro.expand(macro.read_arguments(scanner_, macro_context_), macro_context_, expansion_budget_);
  ++macro_context_.serial;
  run_nested(text, 0);
  if (std::exchange(is_leaving_macro_, false))
    conditionals_.truncate(std::min(open_conditionals, conditionals_.size()));
  return true;
}

void Parser::repeat(int) {
  const i64 count = expressions_.constant();
  const std::string body = read_body(false);
  if (count < 0) return assembly_.error("the count is negative");
  if (static_cast<u64>(count) > expansion_budget_ / (body.size() + kExpansionOverhead)) {
    give_up(format("the repetition would add more than {} MiB of text", max_expansion_bytes_ >> 20));
  }
  for (i64 i = 0; i < count && !has_stopped(); ++i) run_nested(body, 0);
}

void Parser::repeat_with(int by_character) {
  Macro macro;
  macro.parameters.push_back({std::string(scanner_.name())});
  scanner_.accept(',');
  std::vector<std::string> values;
  while (!scanner_.at_end()) {
    const std::string value = read_macro_argument(scanner_, macro_context_);
    if (!by_character) values.push_back(value);
    for (const char c : by_character ? std::string_view(value) : "") values.emplace_back(1, c);
  }
  if (values.empty()) values.emplace_back();
  macro.body = read_body(false);
  for (std::size_t i = 0; i < values.size() && !has_stopped(); ++i) {
    run_nested(macro.expand({&values[i], 1}, macro_context_, expansion_budget_), 0);
  }
}

const MappedFile& Parser::open_included(std::string_view name, std::string_view& path, u64 wanted) {
  auto file = std::make_unique<MappedFile>();
  std::string candidate(name);
  int error = file->open(candidate.c_str(), MappedFile::Access::Whole, wanted);
  for (std::size_t i = 0; error == ENOENT && !name.starts_with('/') && i < include_folders.size(); ++i) {
    candidate = format("{}/{}", include_folders[i], name);
    error = file->open(candidate.c_str(), MappedFile::Access::Whole, wanted);
  }
  if (error != 0) throw SyntaxError{format("cannot read '{}': {}", name, describe_errno(error)), nullptr};
  path = assembly_.arena().copy_string(candidate);
  return *included_files_.emplace_back(std::move(file));
}

void Parser::include(int) {
  std::string_view path;
  const std::string_view text = without_byte_order_mark(open_included(scanner_.string(), path).text());
  scanner_.expect_end();
  run_nested(text, assembly_.sources.add(text, path, AssemblyMessage::kNoOrigin));
}

}  // namespace quern::mc
