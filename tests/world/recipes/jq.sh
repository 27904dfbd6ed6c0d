# packages: autoconf automake libtool
autoreconf --install --force
./configure --without-oniguruma --disable-{docs,maintainer-mode,static,valgrind}
make -j"$JOBS"
make check TESTS="tests/base64test tests/jqtest tests/utf8test"
