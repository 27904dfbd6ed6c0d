# The default target ends by comparing its output with the samples.
make -j"$JOBS" CC="$CC" CFLAGS="$CFLAGS -Wall -D_FILE_OFFSET_BITS=64"
