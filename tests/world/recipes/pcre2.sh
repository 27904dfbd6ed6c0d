./configure --enable-jit --disable-static
make -j"$JOBS" check
