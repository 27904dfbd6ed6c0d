// Counts the matches of each pattern in a text with PCRE2's interpreter.
#include "pcre2.h"
#include "text.h"

int main(int count, char** arguments) {
  Text text = read_text(arguments[count > 0], 2 << 20);
  for (int i = 0; i < kPatternCount; i++) {
    int error;
    PCRE2_SIZE error_offset, position = 0;
    pcre2_code* code = pcre2_compile((PCRE2_SPTR)kPatterns[i], PCRE2_ZERO_TERMINATED, 0, &error, &error_offset, NULL);
    require(code != NULL, kPatterns[i]);
    pcre2_match_data* match = pcre2_match_data_create_from_pattern(code, NULL);
    size_t matches = 0, sum = 0;
    for (; pcre2_match(code, (PCRE2_SPTR)text.bytes, text.size, position, 0, match, NULL) > 0; matches++) {
      position = pcre2_get_ovector_pointer(match)[1];
      sum += position;
    }
    printf("%zu matches, sum %zu\n", matches, sum);
    pcre2_match_data_free(match);
    pcre2_code_free(code);
  }
}
