# packages: libgtest-dev libgmock-dev
$CXX $CXXFLAGS -Iinclude -c src/format.cc src/os.cc test/gtest-extra.cc test/test-main.cc test/util.cc
for source in test/{format,printf}-test.cc; do
  $CXX $CXXFLAGS -Iinclude "$source" ./*.o -lgmock -lgtest -o check
  ./check --gtest_brief=1
done
