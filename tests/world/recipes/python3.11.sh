# packages: zlib1g-dev libffi-dev libbz2-dev liblzma-dev libsqlite3-dev
./configure OPT="$CFLAGS -fwrapv"
make -j"$JOBS"
./python -m test --pgo -j"$JOBS"
