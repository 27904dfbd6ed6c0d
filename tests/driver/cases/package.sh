# The Debian package holds the tools as links, and says how much room it really takes.
cpack --config "$BUILD/CPackConfig.cmake" -G DEB -B "$PWD" >/dev/null
dpkg-deb --extract quern_*.deb tree
test -L tree/usr/bin/quern-cc
tree/usr/bin/quern-cc --version
stated=$(dpkg-deb --field quern_*.deb Installed-Size)
executable=$(($(stat -c %s tree/usr/bin/quern) / 1024))
test "$stated" -gt "$executable"
test "$stated" -lt $((2 * executable))
