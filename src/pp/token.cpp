#include "pp/token.h"

namespace quern {

std::string_view token_kind_text(TokenKind kind) {
  static constexpr std::string_view kTexts[] = {
#define TOKEN(kind, description) description,
#define KEYWORD(kind, spelling, modes) spelling,
#define PUNCTUATOR(kind, spelling) spelling,
#include "pp/tokens.def"
  };
  return kTexts[static_cast<u8>(kind)];
}

}  // namespace quern
