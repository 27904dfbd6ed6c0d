# Builds probe for options by the exit status, so whatever is not understood must fail by name.
source "$ROOT/tests/support/script.sh"

echo 'int x;' >x.c
fails "unrecognized command-line option '-fno-such-thing'" quern cc -fno-such-thing -c x.c
fails "unrecognized command-line option '-mno-such-thing'" quern cc -mno-such-thing -c x.c
fails "unrecognized command-line option '-Wthread-safety'" quern cc -Wthread-safety -c x.c
fails "unrecognized command-line option '-Werror=nothing'" quern cc -Werror=nothing -c x.c
fails "unrecognized command-line option '--sysrooted'" quern cc --sysrooted -c x.c
fails "--32" quern cc -Wa,--32 -c x.c
fails "unsupported option '-fsanitize=address'" quern cc -fsanitize=address -c x.c
fails "unsupported option '--coverage'" quern cc --coverage -c x.c
fails "unsupported option '-mcmodel=large'" quern cc -mcmodel=large -c x.c
fails "unrecognized argument 'c98' in option '-std=c98'" quern cc -std=c98 -c x.c
fails "unrecognized argument 'x' in option '-Ox'" quern cc -Ox -c x.c
fails "unrecognized argument 'avx' in option '-march=avx'" quern cc -march=avx -c x.c
fails "unrecognized argument '2x' in option '--threads=2x'" quern cc --threads=2x -c x.c
fails "unrecognized argument 'pascal' in option '-x'" quern cc -x pascal -c x.c
fails "missing argument to '-o'" quern cc x.c -o
fails "no input files" quern cc -O2
fails "no pass named 'nothing'" quern cc --opt-disable=nothing -c x.c
fails "there is no tool 'fortran'" quern fortran
test ! -e x.o

quern cc -Werror -flto=auto -pipe -mtune=generic -mcmodel=small --param ssp-buffer-size=4 -Wno-such-warning -W \
  -Wunused-{parameter,function,variable,result,label,value} -Wformat=2 -Werror=format-security -Wa,--noexecstack -c x.c

# Every warning that Quern can give has a name that the driver accepts.
quern cc -fsyntax-only x.c $(sed -n 's/^DIAG([A-Za-z0-9]*, *[A-Za-z]*, *"\([^"]\+\)".*/-W\1/p' "$ROOT"/src/diag/*.def)
