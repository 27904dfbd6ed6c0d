# packages: libncurses-dev
./configure --with-features=huge --disable-gui --without-x
make -j"$JOBS"
for name in test_functions test_regexp_utf8 test_vimscript; do
  TERM=xterm script -qec "make -C src/testdir $name" /dev/null
done
