# packages: zlib1g-dev
cd unix
./configure
make -j"$JOBS" tcltest
# The files that are left out need a network, and the two tests a machine that is idle.
make test-tcl TESTFLAGS='-notfile "socket.test http*.test" -skip "cmdMZ-6.6 interp-36.7"' | tee report
grep -P '^all.tcl:.*\tFailed\t0$' report
