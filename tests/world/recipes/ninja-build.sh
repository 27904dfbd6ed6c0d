cmake -G Ninja -S . -B out -DCMAKE_BUILD_TYPE=None
ninja -C out -j"$JOBS" ninja ninja_test
# The test that is left out needs more open files than most machines allow.
cd out && ./ninja_test --gtest_filter=-SubprocessTest.SetWithLots
