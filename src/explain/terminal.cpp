#include "explain/terminal.h"

#include "base/format.h"
#include "explain/symbols.h"
#include "object/demangle.h"

namespace quern::explain {
namespace {

void show_inclusions(std::string& out, std::span<const Inclusion> inclusions, bool with_system_headers) {
  out += "  tokens   time ms  file\n";
  for (std::size_t index = 0; index < inclusions.size(); ++index) {
    const Inclusion& item = inclusions[index];
    const bool was_read = item.outcome == Inclusion::Outcome::Read;
    out += was_read ? format("{:8}{:10.2f}", item.total.tokens, static_cast<double>(item.total.nanoseconds) / 1e6)
                    : format("{:18}", "");
    append_format(out, "  {:{}}{}", "", 2 * item.depth, item.path);
    if (item.outcome == Inclusion::Outcome::Guard)
      append_format(out, "  (skipped: its guard {} is defined)", item.guard);
    if (item.outcome == Inclusion::Outcome::Once) out += "  (skipped: #pragma once)";
    u32 folded = 0;
    while (item.is_system && !with_system_headers && index + 1 < inclusions.size() &&
           inclusions[index + 1].depth > item.depth) {
      folded += inclusions[++index].outcome == Inclusion::Outcome::Read;
    }
    if (folded) append_format(out, "  (and {} more system header{})", folded, folded == 1 ? "" : "s");
    out += '\n';
  }
}

void show_use(std::string& out, const MacroUse& use, const Unit& unit) {
  std::string text = use.texts.substr(0, use.call_size);
  append_format(out, "{}: {}\n", unit.places().describe(use.place), text);
  u32 start = use.call_size;
  for (u32 index = 0; index < use.steps.size(); ++index) {
    const MacroStep& step = use.steps[index];
    const MacroDefinition& macro = unit.preprocessor().macros().definitions()[step.definition];
    text.replace(step.bytes.start, step.bytes.size, use.texts, start, step.text_end - start);
    start = step.text_end;
    append_format(out, "{:4}. {}\n      => {}\n", index + 1,
                  macro.place ? format("#define {}  ({})", macro.text, unit.places().describe(macro.place))
                              : format("{} is built in", macro.name),
                  text.empty() ? "(nothing)" : text);
  }
  if (use.is_cut_short) out += "      The rest of the expansion is too long to show.\n";
}

// From worst to best.
enum class Match : u8 { None, Unqualified, Whole };

// A template's name comes after its result type, and a static local has a number after it.
Match match_name(const LinkedSymbol& symbol, std::string_view name) {
  if (symbol.name == name) return Match::Whole;
  const std::string shown = object::demangle(symbol.name);
  Match best = Match::None;
  i32 depth = 0;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    if (depth == 0 && shown.compare(at, name.size(), name) == 0 && std::strchr("(<[.", shown[at + name.size()])) {
      if (at == 0 || shown[at - 1] == ' ') return Match::Whole;
      if (shown[at - 1] == ':') best = Match::Unqualified;
    }
    depth += (shown[at] == '<' || shown[at] == '(') - (shown[at] == '>' || shown[at] == ')');
  }
  return best;
}

std::string file_names(std::span<const LinkedFile> files, std::span<const u32> numbers) {
  std::string names;
  for (const u32 number : numbers) append_format(names, "{}{}", names.empty() ? "" : ", ", files[number].name);
  return names;
}

void show_linked(std::string& out, const Recording& recording, const LinkedSymbol& symbol) {
  using State = LinkedSymbol::State;
  const std::span<const LinkedFile> files = recording.linker().files();
  const LinkedFile* file = symbol.file < 0 ? nullptr : &files[symbol.file];
  const auto row = [&](std::string_view label, std::string_view text) {
    append_format(out, "  {:12}{}\n", label, text);
  };
  const std::string demangled = object::demangle(symbol.name);
  append_format(out, "{}\n", demangled);
  if (demangled != symbol.name) row("symbol", symbol.name);
  if (file && file->object >= 0) {
    const Unit& unit = recording.unit_of_object(file->object);
    if (const Place place = unit.definitions().origin_of(symbol.name).place)
      row("written at", unit.places().describe(place));
  }
  if (symbol.state == State::Missing) row("defined in", "no file of the link");
  if (symbol.state == State::Weak) row("defined in", "no file of the link; it is weak, so it may stay zero");
  if (symbol.state == State::Provided) row("defined by", "the linker");
  if (file)
    row("defined in", file->taken_for.empty() ? file->name : format("{}, taken for {}", file->name, file->taken_for));
  if (!symbol.rivals.empty()) row("and also in", file_names(files, symbol.rivals));
  if (symbol.letter) row("kind", format("{} ({})", symbol.letter, spell_out(symbol.letter)));
  if (!symbol.section.empty())
    row("in object", format("{}+{:#x}, {} bytes", symbol.section, symbol.offset, symbol.size));
  if (!symbol.users.empty()) row("needed by", file_names(files, symbol.users));
  if (symbol.state == State::Discarded) row("address", "none: its section was left out of the program");
  if (symbol.address) {
    row("address",
        format("{:#x}{}{}", *symbol.address, symbol.output_section.empty() ? "" : " in " + symbol.output_section,
               symbol.is_thread_local ? ", within each thread's own block" : ""));
  }
  if (symbol.state == State::Dynamic) {
    row("bound", format("by the dynamic linker{}", symbol.version.empty() ? "" : ", to version " + symbol.version));
  }
  if (symbol.plt) row("called via", format("the stub at {:#x} in .plt", symbol.plt));
  if (symbol.got) row("found via", format("the pointer at {:#x} in .got", symbol.got));
}

}  // namespace

std::string show_includes(const Recording& recording, bool with_system_headers) {
  std::string out;
  for (const std::unique_ptr<Unit>& unit : recording.units()) {
    if (unit->preprocessor().inclusions().empty()) continue;
    if (!out.empty()) out += '\n';
    show_inclusions(out, unit->preprocessor().inclusions(), with_system_headers);
  }
  return out;
}

// A line of a header may expand differently in each unit.
std::string show_macros(const Recording& recording, u32 line) {
  std::string out;
  Strings shown;
  for (const std::unique_ptr<Unit>& unit : recording.units()) {
    std::string text;
    for (const MacroUse& use : unit->preprocessor().macros().uses()) {
      if (use.last_place < unit->places().file_at(use.place).base + line) continue;
      if (!text.empty()) text += '\n';
      show_use(text, use, *unit);
    }
    if (text.empty() || shown.find(text)) continue;
    shown.intern(text);
    if (!out.empty()) append_format(out, "\nAnd in {}:\n", unit->name);
    out += text;
  }
  return out;
}

std::string show_symbol(const Recording& recording, std::string_view name) {
  std::string out;
  Match best = Match::Unqualified;
  for (const LinkedSymbol& symbol : recording.linker().symbols()) {
    const Match match = match_name(symbol, name);
    if (match < best) continue;
    if (std::exchange(best, match) != match) out.clear();
    if (!out.empty()) out += '\n';
    show_linked(out, recording, symbol);
  }
  return out;
}

}  // namespace quern::explain
