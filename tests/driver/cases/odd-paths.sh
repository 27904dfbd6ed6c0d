# Paths with characters that mean something to make, C, the assembler or a shell stay what they are.
source "$ROOT/tests/support/script.sh"

holds() { tr '\0\n' '\n?' <"$1" | grep -aF -- "${2//$'\n'/?}" >/dev/null; }

for name in 'a b' 'a$b' 'a#b' 'a:b' 'a%b' 'a\b' 'a\ b' 'é日本' "a'b" 'a"b' 'a;b' 'a|b' $'a\nb'; do
  rm -rf work && mkdir -p "work/$name" && cd work
  source="$name/$name.c" header="$name/h.h"
  printf '#include "h.h"\nint puts(const char*);\nint main(void) { puts(__FILE__); }\n' >"$source"
  touch "$header"

  # Line markers, __FILE__, assembly and debug information, each read back by the next stage.
  quern cc -g -E "$source" -o text.i
  quern cc -g -S text.i
  quern as text.s -o "$name.o"
  quern cc "$name.o" -o program
  test "$(./program)" = "$source"
  holds program "$name.c"
  echo nop >"$name.S"
  quern cc -g -c "$name.S" -o nop.o
  holds nop.o "$name.S"
  printf '"%s"\n' "$(sed 's/["\\]/\\&/g' <<<"$name.o")" >words
  quern cc @words -o again
  cmp program again

  if [[ $name == *$'\n'* ]]; then
    fails 'cannot name' quern cc -MD -c "$source" -o m.o
    test ! -e m.o
    fails newline quern ar rc lib.a @words
    cd .. && continue
  fi
  quern ar rc lib.a @words
  test "$(quern ar t lib.a)" = "$name.o"

  quern cc -MMD -MP -MF m.d -c "$source" -o m.o
  quern ld -r "$name.o" -o r.o --dependency-file r.d
  printf 'm.o r.o:\n\ttouch $@\ninclude m.d r.d\n' >Makefile
  state() { make -rq "$1" && echo fresh || echo "status $?"; }
  test "$(state m.o) $(state r.o)" = 'fresh fresh'
  touch -d tomorrow "$header" "$name.o"
  test "$(state m.o) $(state r.o)" = 'status 1 status 1'
  rm "$header" "$name.o"
  test "$(state m.o) $(state r.o)" = 'status 1 status 1'

  # Ninja 1.11 has no way to read these four, and rebuilds every time.
  if [[ $name != *[\'\"\;\|]* ]]; then
    touch "$header"
    quern cc -MMD -MF n.d -c "$source" -o m.o
    printf 'rule cc\n command = cp n.d used.d; touch m.o\n depfile = used.d\n deps = gcc\nbuild m.o: cc\n' >build.ninja
    ninja
    ninja -n | has 'no work'
    touch -d tomorrow "$header"
    ninja -n | lacks 'no work'
  fi
  cd ..
done
