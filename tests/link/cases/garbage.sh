# --gc-sections drops what nothing reaches, and --why tells what does.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.c 'int missing(void), middle(void); int dead(void) { return missing(); }
__attribute__((retain, used)) static int kept;
int main(void) { return middle(); }' -ffunction-sections -fdata-sections -g
object middle.c 'int leaf(void); int middle(void) { return leaf(); } int passenger(void) { return 1; }' -ffunction-sections
object leaf.c 'int leaf(void) { return 0; }'
ar rc lib.a middle.o leaf.o
cc main.o lib.a -Wl,--gc-sections,--print-gc-sections,-Map=map,--why=leaf,--why=passenger -o program >why 2>dropped
./program
nm program | lacks 'dead|missing|passenger'
nm program | has kept
has "removing unused section '.text.dead' in file 'main.o'" dropped
has 'lib.a\(leaf.o\):\(.text\)' map
sed 's| /.*/| |' why | diff - <(cat <<'END'
'leaf' is defined by lib.a(leaf.o)
  used by lib.a(middle.o), in function 'middle'
  used by main.c:3 (main.o), in function 'main'
  used by Scrt1.o, in function '_start'
  which is the entry point
'passenger' is defined by lib.a(middle.o)
  nothing that is kept uses it, so it was dropped
  lib.a(middle.o) was taken for 'middle'
  which main.o refers to
  main.o is an input of the link
END
)
