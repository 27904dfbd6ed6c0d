# packages: libncurses-dev
./configure --with-features=huge --disable-gui --without-x
make -j"$JOBS"
# The tests need a terminal on which nothing is typed, not even the end of the input.
mkfifo silence
# This test expects a deletion to be denied.
((EUID)) || export TEST_SKIP_PAT=Test_delete_rf
for name in test_functions test_regexp_utf8 test_vimscript; do
  TERM=xterm script -qec "make -C src/testdir $name" /dev/null <>silence
done
