cmake -G Ninja -S . -B out -Dgtest_build_tests=ON -DBUILD_GMOCK=OFF -DCMAKE_SYSTEM_NAME=Linux \
  -DCMAKE_CROSSCOMPILING_EMULATOR="${RUN// /;}"
for program in gtest_unittest googletest-printers-test googletest-port-test; do
  ninja -C out -j"$JOBS" "$program"
  # A death test that starts its own program again would need the kernel to know the emulator.
  $RUN "out/googletest/$program" --gtest_brief=1 --gtest_filter=-*DeathTest*
done
