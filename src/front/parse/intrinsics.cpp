// A name counts as mentioned if it has been interned. Lexing a definition interns the names of the functions that it
// calls, and those come earlier, so one walk from the end of the unit to its start finds all that is needed.
#include "front/parse/intrinsics.h"

#include "base/format.h"
#include "diag/front_diags.h"
#include "diag/pp_diags.h"
#include "front/sema/sema.h"
#include "pp/lexer.h"

namespace quern {

namespace {

struct IntrinsicSet {
  template <std::size_t Size>
  constexpr IntrinsicSet(std::string_view name, const char (&text)[Size]) : name(name), text(text, Size - 1) {}

  std::string_view name;
  std::string_view text;  // a definition on each line, after kMark; one more mark ends the last
};

constexpr IntrinsicSet kSets[] = {
#include "intrinsics.inc"
};

constexpr char kMark = '`';
constexpr std::string_view kSpecifiers =
    "extern __inline__ __attribute__((__gnu_inline__, __always_inline__, __artificial__))";

bool is_word(const Token& token, std::string_view text) { return token.is_word() && token.name->text() == text; }

// The word before the first parenthesis.
std::string_view defined_name(std::string_view definition) {
  std::string_view head = definition.substr(0, definition.find('('));
  while (head.ends_with(' ')) head.remove_suffix(1);
  return head.substr(head.find_last_of(" *") + 1);
}

class Expander {
 public:
  Expander(Sema& s, SourceLoc end_of_unit)
      : s_(s), sources_(s.sources), context_(s.language, s.names, sources_, s.diags), free_loc_(end_of_unit) {
    const std::string padded = std::string(kSpecifiers) + kMark + std::string(kSourcePadding, ' ');
    lex_definition(sources_.arena().copy_string(padded), free_loc_, specifiers_);
  }

  // Appends the tokens that a pragma stands for, last first.
  void expand_backward(const Token* pragma, FlatVector<Token>& out) {
    const Token& name = pragma[3];
    const auto* set = std::ranges::find_if(kSets, [&](const IntrinsicSet& set) { return is_word(name, set.name); });
    if (set == std::end(kSets)) return void(s_.report(name.loc, Diag::MalformedPragmaIgnored, "quern intrinsics"));
    const std::string_view text = set->text;
    const SourceLoc start = add_file(*set, sources_.expansion_loc(pragma->loc));
    const auto previous_mark = [&](const char* end) {
      return static_cast<const char*>(memrchr(text.data(), kMark, end - text.data()));
    };
    for (const char* mark = previous_mark(previous_mark(text.end())); mark; mark = previous_mark(mark)) {
      const std::size_t offset = mark + 1 - text.data();
      if (!s_.options.parse_everything && !s_.names.find(defined_name(text.substr(offset)))) continue;
      const u32 first = out.size();
      for (const Token& specifier : specifiers_) out.push_back(specifier).loc = start.advanced(offset);
      lex_definition(text.substr(offset), start.advanced(offset), out);
      std::reverse(out.begin() + first, out.end());
    }
  }

 private:
  // Gives the set's text locations, after those of the unit.
  SourceLoc add_file(const IntrinsicSet& set, SourceLoc included_from) {
    Arena& arena = sources_.arena();
    const std::string_view path = arena.copy_string(format("<{} intrinsics>", set.name));
    const SourceLoc start = free_loc_.advanced(1);
    free_loc_ = start.advanced(set.text.size());
    if (free_loc_.in_macro()) s_.diags.fatal({}, Diag::UnitTooLarge);
    // The blanks at its end are the padding that follows every file.
    const std::string_view text = set.text.substr(0, set.text.size() - kSourcePadding);
    sources_.add_segment({.start = start,
                          .file = arena.make<SourceFile>(path, text, true),
                          .presumed_path = path,
                          .included_from = included_from,
                          .header_kind = HeaderKind::System});
    return start;
  }

  // Lexes up to the next mark.
  void lex_definition(std::string_view text, SourceLoc loc, FlatVector<Token>& out) {
    Lexer lexer(context_, text, loc);
    for (Token token; *lexer.peek() != kMark; out.push_back(token)) lexer.lex(token);
  }

  Sema& s_;
  SourceManager& sources_;
  LexerContext context_;
  SourceLoc free_loc_;
  FlatVector<Token> specifiers_;
};

}  // namespace

bool is_intrinsics_pragma(const Token* pragma) {
  return pragma->is(TokenKind::Pragma) && is_word(pragma[1], "quern") && is_word(pragma[2], "intrinsics");
}

void expand_intrinsics_pragmas(Sema& s, FlatVector<Token>& rest) {
  Expander expander(s, rest.back().loc);
  FlatVector<Token> result;
  result.reserve(rest.size());
  for (const Token* at = rest.end(); at-- != rest.begin();) {
    result.push_back(*at);
    if (!is_intrinsics_pragma(at)) continue;
    while (!result.pop_back().is(TokenKind::PragmaEnd)) continue;
    expander.expand_backward(at, result);
  }
  std::reverse(result.begin(), result.end());
  rest = std::move(result);
}

}  // namespace quern
