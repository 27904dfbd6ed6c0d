// The pragmas that the front end obeys. They are taken out of the tokens before parsing, and those that hold over a
// stretch of text are recorded by token position, so that they also apply to text that is parsed late.
#pragma once

#include "front/sema/sema.h"
#include "pp/token.h"

namespace quern {

class Pragmas {
 public:
  struct State {
    u32 function_attrs = 0;            // from `GCC optimize`
    std::string_view function_target;  // from `GCC target`
    u8 pack = 0;
    Visibility visibility = Visibility::Unspecified;
  };

  explicit Pragmas(Sema& s) : s_(s) {}

  // `tokens` follow `#pragma` and end with PragmaEnd. `position` is that of the first token after the pragma.
  void handle(std::span<const Token> tokens, u64 position);
  State state_at(u64 position) const { return changes_.empty() ? State() : search(position); }
  // Gives a function what the pragmas before its body ask for.
  void apply_options(Function& function, const State& state);
  // Obeys `#pragma weak` and `#pragma redefine_extname`.
  void finish();

 private:
  struct Change {
    u64 position;
    State state;
  };
  struct SavedPack {
    Name* label;
    u8 pack;
  };
  struct SymbolPragma {
    Name* name;
    Name* other;
    SourceLoc loc;
    bool is_weak;
  };

  State search(u64 position) const;
  void handle_options(std::string_view action, const Token* at);
  bool handle_pack(const Token* at);
  bool handle_visibility(const Token* at);
  bool handle_symbol(const Token* at, bool is_weak);
  void apply(const SymbolPragma& pragma);

  Sema& s_;
  State state_;
  FlatVector<Change> changes_;
  FlatVector<State> saved_options_;
  FlatVector<SavedPack> saved_packs_;
  FlatVector<Visibility> saved_visibilities_;
  FlatVector<SymbolPragma> symbol_pragmas_;
};

}  // namespace quern
