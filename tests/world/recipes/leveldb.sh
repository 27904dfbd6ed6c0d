# packages: libgtest-dev libgmock-dev
cmake -G Ninja -S . -B out -DLEVELDB_BUILD_{BENCHMARKS,TESTS}=OFF -DHAVE_{CRC32C,SNAPPY,TCMALLOC}=0
ninja -C out -j"$JOBS"
for source in db/{log,recovery,write_batch}_test.cc table/table_test.cc util/cache_test.cc; do
  $CXX $CXXFLAGS -fno-rtti -DLEVELDB_PLATFORM_POSIX -I. -Iinclude -Iout/include "$source" util/testutil.cc \
    -Lout -lleveldb -lgmock -lgtest -o out/check
  TEST_TMPDIR=$PWD/out out/check --gtest_brief=1
done
