// A source file's text, with what translation phases 1 to 3 make of it.
#pragma once

#include "explain/json.h"

namespace quern {
struct InputFile;
struct LexerContext;
}  // namespace quern

namespace quern::explain {

// The preprocessor keeps no tokens and passes over comments, so its lexer reads the text once more.
void write_text(Json& json, const InputFile& file, std::string_view charset, LexerContext& context);

}  // namespace quern::explain
