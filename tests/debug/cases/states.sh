# At every probe, an optimized program has the frames and lines of -O0, and each value is the same or optimized out.
source "$CASES/inputs/gdb.bash"
compare() {
  quern c++ -x "$1" -g "$CASES/inputs/$2" -o plain
  quern c++ -x "$1" -g "$3" "$CASES/inputs/$2" -o program
  verify program
  debug "source $CASES/../compare_states.py" 'compare plain program'
  [[ $(tail -1 log) =~ ^[1-9][0-9]+\ stops,\ 0\ wrong,\ ([0-9]+)% ]]
  ((BASH_REMATCH[1] >= $4))
}
compare c probed.c -O2 75
compare c probed.c -Os 75
compare c++ probed.cpp -O2 35
