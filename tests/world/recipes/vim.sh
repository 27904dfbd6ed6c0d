# packages: libncurses-dev
./configure --with-features=huge --disable-gui --without-x
make -j"$JOBS"
# The tests need a terminal on which nothing is typed, not even the end of the input.
mkfifo silence
for name in test_functions test_regexp_utf8 test_vimscript; do
  TERM=xterm script -qec "make -C src/testdir $name" /dev/null <>silence
done
