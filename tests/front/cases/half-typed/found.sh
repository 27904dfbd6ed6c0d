# Each line of these files is a program that once crashed or hung Quern. They also seed tools/half-typed.
check() {
  while read -r program; do
    status=0
    timeout 20 quern cc -c -O2 -g -fconstexpr-ops-limit=100000 -x "$1" "-std=$2" - -o program.o <<<"$program" 2>log ||
      status=$?
    test "$status" -le 1
    if grep 'out of memory' log; then exit 1; fi
  done <"$CASES/inputs/$1.txt"
}
check c gnu2x
check c++ gnu++20
