./configure
make -j"$JOBS"
make check QEMU_RUN="$RUN"
