# Breakpoints, stepping, backtraces and variables of a C program, built directly and through assembly text.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/program.c
quern cc -g "$source" -o direct
quern cc -g -S "$source" -o program.s
gcc program.s -o through-gas
for built in direct through-gas; do
  cp $built program
  ./program
  verify program
  debug 'break leaf' run 'print large.words[7]' 'print named' 'print color' next 'print value' backtrace \
    "tbreak $(line_of inner)" continue 'print value' 'print i' "break $(line_of outer)" continue 'print value' \
    'print grid' 'print calls' 'print i' 'print origin' 'print per_thread' finish
  shows 'program.c:16' '$1 = 21' '$2 = {ratio = 0.5, name = ' '"half"}' '$3 = Green' '$4 = 42' \
    "in main () at $source:$(line_of call)" '$5 = 100' '$6 = 0' '$7 = 42' '$8 = {{1, 2}, {3, 4}}' '$9 = 205' \
    'No symbol "i" in current context' '$10 = {x = 1, y = 2, flag = 1, small = -3}' '$11 = 8' 'Value returned is $12 = 59'
done
