cmake -G Ninja -S . -B out -Dgtest_build_tests=ON -DBUILD_GMOCK=OFF
for program in gtest_unittest googletest-death-test-test; do
  ninja -C out -j"$JOBS" "$program"
  ctest --test-dir out --no-tests=error --output-on-failure -R "^$program\$"
done
