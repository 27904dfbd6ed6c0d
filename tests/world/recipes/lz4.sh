make -j"$JOBS" -C lib CFLAGS="$CFLAGS"
make -j"$JOBS" -C tests frametest fuzzer
for program in frametest fuzzer; do "tests/$program" -s1 -i30; done
make -C tests test-lz4-basic
