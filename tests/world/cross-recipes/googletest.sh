cmake -G Ninja -S . -B out -Dgtest_build_tests=ON -DBUILD_GMOCK=OFF -DCMAKE_SYSTEM_NAME=Linux \
  -DCMAKE_CROSSCOMPILING_EMULATOR="${RUN// /;}"
for program in gtest_unittest googletest-printers-test googletest-port-test; do
  ninja -C out -j"$JOBS" "$program"
  # The emulator cannot start its own program again, as some death tests do, and it makes up /proc/self/stat.
  $RUN "out/googletest/$program" --gtest_brief=1 --gtest_filter="-*DeathTest*:GetThreadCountTest.*"
done
