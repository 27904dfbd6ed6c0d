# packages: tcl
# speedtest1 hashes the results of all its statements. The hashes must be those of this machine.
CC=gcc CFLAGS= ./configure
make sqlite3.c
options='-I. -DSQLITE_ENABLE_RTREE sqlite3.c test/speedtest1.c -lm'
$CC $CFLAGS $options -o speedtest
gcc $options -o native
for set in main cte orm fp rtree; do
  arguments="--testset $set --size 3 --verify --memdb"
  test "$($RUN ./speedtest $arguments | grep 'Verification Hash')" = "$(./native $arguments | grep 'Verification Hash')"
done
