// Counts the matches of each pattern in a text with RE2, with and without their groups.
#include "re2/re2.h"
#include "text.h"

int main(int count, char** arguments) {
  const Text text = read_text(arguments[count > 0], 8 << 20);
  const re2::StringPiece subject(text.bytes, text.size);
  for (const char* pattern : kPatterns) {
    const RE2 expression(pattern);
    require(expression.ok(), pattern);
    for (int groups : {1, 3}) {
      re2::StringPiece match[3];
      size_t matches = 0, sum = 0, position = 0;
      for (; expression.Match(subject, position, text.size, RE2::UNANCHORED, match, groups); matches++) {
        position = match[0].end() - subject.begin();
        sum += position + match[1].size();
      }
      printf("%zu matches, sum %zu\n", matches, sum);
    }
  }
}
