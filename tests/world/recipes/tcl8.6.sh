# packages: zlib1g-dev
cd unix
./configure
make -j"$JOBS" tcltest
# The files that are left out need a network.
make test-tcl TESTFLAGS='-notfile "socket.test http*.test"' | tee report
grep -P '^all.tcl:.*\tFailed\t0$' report
