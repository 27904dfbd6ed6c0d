// Output is the same when printf and its kin become simpler calls.
#include <stdio.h>

int main(int count, char** arguments) {
  const char* word = count ? "word" : arguments[0];
  printf("line\n");
  printf("");
  printf("%s\n", word);
  printf("%c", 'a' + count);
  printf("%s", "\n");
  printf("100%%\n");
  fprintf(stdout, "%s", word);
  fprintf(stdout, " and more");
  fputs("\n", stdout);
  return printf("used\n") != 5;
}
// OUTPUT: line
// OUTPUT: word
// OUTPUT: b
// OUTPUT: 100%
// OUTPUT: word and more
// OUTPUT: used
