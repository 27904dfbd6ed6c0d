# Which options turn a warning on, off, or into an error.
source "$ROOT/tests/support/script.sh"
printf '/* /* */\n#if UNSET || 0b1\n#endif x\n#warning mind\n' >t.c
shown() { { quern cpp "$@" t.c 2>&1 >out || true; } | sed -En 's/^t.c:[0-9:]+ (.)(arning|rror):.*\[-W(.*)\]$/\1:\3/p' | xargs; }
test "$(shown)" = 'w:endif-labels w:cpp'
test "$(shown -w -Werror)" = ''
test "$(shown -Wall -Wno-cpp)" = 'w:comment w:endif-labels'
test "$(shown -Wno-comment -Wall -Wundef -Wno-endif-labels)" = 'w:undef w:cpp'
test "$(shown -Werror -Wno-error=cpp)" = 'e:error=endif-labels w:cpp'
test "$(shown -Werror=undef)" = 'e:error=undef w:endif-labels w:cpp'
test "$(shown -pedantic)" = 'w:pedantic w:endif-labels w:cpp'
test "$(shown -pedantic-errors)" = 'e:pedantic e:endif-labels w:cpp'
printf '#error 1\n#error 2\n#error 3\n' >many.c
fails 'terminated due to -fmax-errors=2' quern cpp -fmax-errors=2 many.c
lacks 'error 3' .stderr
