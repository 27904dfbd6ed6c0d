# step, next and finish, also through a function that is inlined at -O0.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/program.c
quern cc -g "$source" -o program
debug 'break main' run next step step backtrace next 'info locals' up 'print color' down finish
shows 'leaf (large=..., named=..., color=Green)' '#0  twice (n=21)' '#1  leaf (' 'doubled = 42' '$1 = Green'
