# -gz and the assembler's --compress-debug-sections keep the debug information as it is, in less room.
source "$ROOT/tests/support/script.sh"

printf '#include <stdio.h>\nFILE copy;\nint main(void) { return 0; }\n' >main.c
dump() { readelf --debug-dump=info --debug-dump=line "$1"; }
quern cc -g -S main.c
quern as main.s -o plain.o
quern cc plain.o -o plain
for method in zlib zstd; do
  quern as --compress-debug-sections=$method main.s -o assembled.o
  quern cc -g -gz=$method -c main.c
  quern cc -g -gz=$method main.c -o program
  for file in assembled.o main.o program; do readelf -tW $file | has "${method^^}"; done
  diff <(dump plain.o) <(dump assembled.o)
  quern cc assembled.o -o expanded
  cmp plain expanded
done
fails "'zlib-gnu'" quern cc -gz=zlib-gnu main.c
