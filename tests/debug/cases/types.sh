# C's typedefs, however a declarator builds on them, and the lengths of variable-length arrays.
source "$CASES/inputs/gdb.bash"
cat >program.c <<'END'
#include <stdint.h>
typedef struct { uint8_t bytes[2]; } Tag;
typedef const char* Text;
typedef int Row[2];
typedef void Nothing;
static uint16_t width(void) { return 2; }
Text const texts[2] = {"a", "b"};
int sum(int rows, int columns, int (*grid)[columns], volatile Tag* tag, Nothing* rest) {
  const Row row = {5, 6};
  uint16_t (*measure)(void) = width;
  long table[rows][columns];
  for (int i = 0; i < rows * columns; ++i) table[i / columns][i % columns] = i;
  return table[1][2] + grid[1][0] + row[0] + measure() + tag->bytes[0] + !rest;  // here
}
int main(void) { return sum(2, 3, (int[2][3]){{1, 2, 3}, {4, 5, 6}}, &(Tag){{0}}, 0) != 17; }
END
source=program.c
quern cc -g program.c -o program
./program
verify program
debug "break $(line_of here)" run 'print table' 'print sizeof table' 'print *grid' 'whatis texts' 'whatis tag' \
  'ptype Tag' 'whatis row' 'whatis measure' 'whatis rest' 'whatis width' 'print row'
shows '$1 = {{0, 1, 2}, {3, 4, 5}}' '$2 = 48' '$3 = {1, 2, 3}' 'type = const Text [2]' 'type = volatile Tag *' \
  'uint8_t bytes[2];' 'type = const Row' 'type = uint16_t (*)(void)' 'type = Nothing *' 'type = uint16_t (void)' \
  '$4 = {5, 6}'
