# What the linker drops, a second copy of an inline function or an unused section, leaves DWARF that verifies.
source "$CASES/inputs/gdb.bash"
for level in -O0 -O2; do
  options="-g $level -ffunction-sections"
  quern c++ $options -c "$CASES/inputs/library.cpp" -o first.o
  quern c++ $options -c "$CASES/inputs/library.cpp" -Dmain=unused -Dlook=other -w -o second.o
  quern c++ first.o second.o -Wl,--gc-sections -o program
  verify first.o program
  ./program
  debug 'break look' run up 'print ages'
  shows '{["ann"] = 31, ["bo"] = 4}'
done
