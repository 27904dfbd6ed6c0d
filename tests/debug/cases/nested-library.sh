# The library's inner calls keep their frames, and under -g3 their variables. The user's own calls keep both.
source "$CASES/inputs/gdb.bash"
source=$CASES/inputs/nested-library.cpp
for level in -g -g3; do
  quern c++ -O2 $level "$source" -o program
  ./program
  verify program
  debug 'break stop' run backtrace
  shows 'number=7)' ' main ('
  grep ' std::none_of<.*(__first=7, ' log
  grep ' std::find_if<' log > inner$level
done
grep -F '(__first=..., __last=..., __pred=...)' inner-g
grep -F '(__first=7, ' inner-g3
