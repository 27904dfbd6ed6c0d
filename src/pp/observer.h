// What the preprocessor tells `quern explain` about its steps. An ordinary build has no observer.
#pragma once

#include "pp/token.h"

namespace quern {

struct FoundFile;
struct HeaderName;
struct InputFile;
struct LexerContext;
struct Macro;

class PreprocessorObserver {
 public:
  enum class Skip : u8 { Guard, Once };
  enum class Branch : u8 { True, False, AfterTaken, Else, End };

  // Comes first. The context lives as long as the preprocessor.
  virtual void begin(LexerContext& context) = 0;

  // The compiler asks for a batch of tokens, and gets it.
  virtual void reading() = 0;
  virtual void has_read(std::span<const Token> tokens) = 0;

  // Phase 1 has converted the file, which was in `charset`.
  virtual void converted(const InputFile& file, std::string_view charset) = 0;
  // The file's text takes up locations from `start`. The main file has no `included_from`.
  virtual void entered(const FoundFile& found, SourceLoc included_from, SourceLoc start) = 0;
  virtual void left(SourceLoc end) = 0;
  virtual void skipped(const FoundFile& found, SourceLoc included_from, Skip reason) = 0;

  // A conditional directive outside skipped text has been obeyed. `name` is the word after the #.
  virtual void branched(const Token& name, Branch branch) = 0;

  // A macro is about to be replaced. `arguments` runs from after the left parenthesis through the right one, and is
  // empty for a macro that takes none. The macros in the arguments are called and replaced before this one is.
  virtual void called(const Token& name, const Macro& macro, std::span<const Token> arguments, bool is_outermost) = 0;
  // The tokens get `loc_bias` added to their locations.
  virtual void replaced(std::span<const Token> tokens, u32 loc_bias) = 0;

  // Phases 5 and 6 have made these bytes of one character constant or of adjacent strings.
  virtual void decoded(std::span<const Token> pieces, std::string_view bytes, u32 unit_size) = 0;

 protected:
  ~PreprocessorObserver() = default;
};

}  // namespace quern
