# With optimization there are lines and globals, locals are optimized out, and the code is the same as without -g.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/program.c
quern cc -O2 -g -fdebug-prefix-map="$CASES"=/mapped "$source" -o program
verify program
debug 'break leaf' run 'print value' 'print origin.small' backtrace
shows '$2 = -3' "in main () at /mapped/inputs/program.c:$(line_of call)"
quern cc -O2 "$source" -o plain
for built in program plain; do objcopy -O binary -j .text $built $built.text; done
cmp program.text plain.text
