# ccache gets a hit, and its object is the one that Quern makes alone.
source "$ROOT/tests/support/script.sh"

export CCACHE_DIR=$PWD/cache
printf '#include <stdio.h>\nint main(void) { return puts(__FILE__) < 0; }\n' >main.c
quern-cc -O2 -c main.c -o alone.o
for round in first second; do
  ccache quern-cc -O2 -MD -c main.c -o main.o
  cmp main.o alone.o
  rm main.o
done
ccache --print-stats | has '^(direct|preprocessed)_cache_hit.1$'
