# Every tool names its stage and its place when it crashes, and takes a lack of memory for a plain error.
source "$ROOT/tests/support/script.sh"
ulimit -c 0
mkfifo pipe errors

# crashes PLACE ARGUMENT...: the signal comes while the tool waits to read the pipe. It goes to the tool's own process
# group, since `quern run` compiles in a second process.
crashes() {
  local place=$1
  shift
  setsid quern "$@" 2>errors &
  exec 4<errors 3>pipe
  kill -SEGV -- -$!
  cat <&4 >report
  if wait $!; then exit 1; fi
  exec 3>&- 4<&-
  has 'internal error: Segmentation fault' report
  has 'please report it' report
  has "while $place" report
  has "while running the tool $1" report
}

printf 'int before;\n\n#include "pipe"\n' >main.c
printf 'nop\n.include "pipe"\n' >main.s
crashes 'preprocessing at main.c:[34]:' cpp main.c
crashes 'assembling at main.s:2' as main.s
crashes "in the linker's pass to read inputs" ld pipe
crashes 'reading pipe' nm pipe
crashes 'reading pipe' dump pipe
crashes 'compiling main.c' explain main.c
crashes 'compiling main.c' run --interpret main.c
crashes 'compiling main.c' run main.c

if is_sanitized; then exit 0; fi
echo '.fill 1 << 30' >large.s
echo 'char large[1 << 30] = {[(1 << 30) - 1] = 1}; int main(void) { return large[0]; }' >large.c
ulimit -d 300000
fails 'out of memory' quern as large.s
fails 'out of memory' quern cc large.c large.s
fails 'out of memory' quern run large.c
fails 'out of memory' quern run --interpret large.c
