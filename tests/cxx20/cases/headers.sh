# Every header of the standard library compiles as C++20: alone, and all together with every body checked.
folder=$(dirname "$(echo '#include <vector>' | quern-c++ -x c++ -M - | grep -o '[^ ]*/vector\b' | head -1)")
for header in $(find "$folder" -maxdepth 1 -type f ! -name '*.*' -printf '%f\n'); do
  echo "#include <$header>" | tee -a all.cpp >"$header.cpp"
done
test "$(wc -l <all.cpp)" -gt 100
quern-c++ -std=c++20 -fsyntax-only ./*.cpp
quern-c++ -std=c++20 -fsyntax-only -fparse-everything all.cpp
