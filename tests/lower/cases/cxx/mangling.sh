# Every symbol that we export is one that g++ exports, and the reverse, apart from variants that nobody can need.
exported() { nm --defined-only --extern-only "$1" | awk '$3 !~ /^DW\.ref|^_ZTW/ && !($2 == "W" && $3 ~ /(C|CI|D)1/) { print $3 }' | sort; }
g++ -w -c "$CASES/inputs/names.cpp" -o theirs.o
quern c++ -w -c "$CASES/inputs/names.cpp" -o ours.o
diff <(exported theirs.o) <(exported ours.o)
