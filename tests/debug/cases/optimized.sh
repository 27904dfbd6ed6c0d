# With optimization there are lines, inlined frames and the variables that are live, and -g changes no code.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/probed.c
quern cc -O2 -g -fdebug-prefix-map="$CASES"=/mapped "$source" -o direct
quern cc -O2 -g -fdebug-prefix-map="$CASES"=/mapped -S "$source" -o program.s
gcc program.s -o through-gas
for built in direct through-gas; do
  cp $built program
  verify program
  debug 'break square' 'break loops' 'break crowded' run backtrace 'delete 1' continue \
    "tbreak $(line_of loop) if i == 2" continue 'print value' 'print total' \
    "tbreak $(line_of aggregates)" continue 'print copy' 'print escaped' 'print row[2]' continue
  shows 'square (n=3)' "sum_of_squares (a=3, b=4) at /mapped/inputs/probed.c:$(line_of first)" \
    "at /mapped/inputs/probed.c:$(line_of main)" ', count=4)' '$1 = 5' '$2 = 2' '$3 = {low = 3, high = 40}' '$4 = 7' \
    '$5 = 2' 'crowded (a=1, b=2, c=3, d=4, e=5, f=6, g=7, h=8)'
done

for source in probed.c program.c probed.cpp library.cpp; do
  for option in -g0 -g; do
    quern cc -O2 $option -c "$CASES/inputs/$source"
    objdump -d "${source%.*}.o" | sed 's/[#<].*//' >"code$option"
  done
  cmp code-g0 code-g
done
