// Follows each use of a macro as a text that is rewritten step by step.
//
// The preprocessor never holds such a text: it reports each call and its replacement, inner ones first. A call is found
// in the text by the location of its name, which no other token that can still be replaced shares, except for copies of
// one argument, and those are replaced from left to right.
#pragma once

#include "explain/places.h"
#include "pp/token.h"

namespace quern {
struct LexerContext;
struct Macro;
}  // namespace quern

namespace quern::explain {

// What a name meant to the preprocessor at some time.
struct MacroDefinition {
  enum class Kind : u8 { Undefined, Defined, BuiltIn };

  Kind kind;
  std::string name;
  std::string text;  // as after #define
  Place place = 0;
};

struct MacroStep {
  struct Range {
    u32 start;
    u32 size;
  };

  u32 definition;
  Range bytes;       // what is replaced
  Range characters;  // the same, as JavaScript counts
  u32 text_end;      // of the replacement, in MacroUse::texts
};

struct MacroUse {
  Place place;
  Place last_place;  // of the end of its arguments
  u32 call_size;
  std::string texts;  // the call as written, and then each replacement
  FlatVector<MacroStep> steps;
  bool is_cut_short = false;
};

// The tokens from the start of `text` to the end of its logical line.
void lex_line(LexerContext& context, std::string_view text, FlatVector<Token>& out);

class MacroRecorder {
 public:
  static constexpr u32 kMostSteps = 2000;
  static constexpr u32 kMostBytes = 64 << 10;

  explicit MacroRecorder(Places& places) : places_(places) {}

  void attach(LexerContext& context) { context_ = &context; }
  // An index into definitions().
  u32 definition_of(const Name* name);

  // A use is followed only if `is_wanted` when its outermost macro is called.
  void begin_use(const Token& name, bool is_wanted);
  void called(const Token& name, const Macro& macro, std::span<const Token> arguments);
  void replaced(std::span<const Token> tokens, u32 loc_bias);

  std::span<const MacroDefinition> definitions() const { return definitions_; }
  std::span<const MacroUse> uses() const { return uses_; }
  void write(Json& json) const;

 private:
  struct Piece {
    SourceLoc loc;
    u32 size;  // in the text, with the space before it
    const Name* name;
    TokenKind kind;
    bool has_space;
  };
  // A call that awaits its replacement. What happens to its arguments meanwhile changes neither count.
  struct Call {
    u32 pieces_before;
    u32 pieces_after;
    u32 definition;
  };

  static void append(const Token& token, bool has_space, FlatVector<Piece>& pieces, std::string& text);
  std::optional<u32> find_call(const Token& name, bool needs_arguments) const;
  std::optional<u32> find_end_of_arguments(u32 name) const;
  void continue_call_from_file(u32 name, std::span<const Token> arguments);
  void give_up();

  Places& places_;
  LexerContext* context_ = nullptr;
  std::vector<MacroDefinition> definitions_;
  KeyMap definition_numbers_;
  std::vector<MacroUse> uses_;

  bool is_following_ = false;
  std::string text_;
  FlatVector<Piece> pieces_;
  FlatVector<Call> calls_;
  u32 foreign_calls_ = 0;  // under way, and not part of the text
  FlatVector<Piece> new_pieces_;
  FlatVector<Token> tokens_;
};

}  // namespace quern::explain
