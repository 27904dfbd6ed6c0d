# packages: libncurses-dev
./configure --with-features=huge --disable-gui --without-x
make -j"$JOBS"
# The tests need a terminal on which nothing is typed, not even the end of the input.
mkfifo silence
# One test expects a deletion to be denied, so root runs them without its right to ignore permissions.
((EUID)) || obeying_permissions=(setpriv --bounding-set=-dac_override,-dac_read_search)
for name in test_functions test_regexp_utf8 test_vimscript; do
  TERM=xterm "${obeying_permissions[@]}" script -qec "make -C src/testdir $name" /dev/null <>silence
done
