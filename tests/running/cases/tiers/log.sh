# What is compiled, and when.
source "$ROOT/tests/support/script.sh"

{
  echo '#include <stdio.h>'
  echo 'static volatile int sink;'
  for name in never once often; do
    echo "__attribute__((noinline)) void $name(int x) { $(printf 'sink = sink * x + %d; ' {1..3000}) }"
  done
  echo 'int main(int count, char** words) {
    if (count > 5) never(1);
    once(1);
    for (int i = 0; i < 100; ++i) often(i);
    for (int i = 0; i < 100; ++i) sink = i;
  }'
} >tiers.c

quern run --jit-log tiers.c 2>log
diff log - <<END
quern: compiled main
quern: compiled once
quern: compiled often
END

quern run --jit-log --jit-threshold=50 --jit-wait tiers.c 2>log
has '^quern: optimized a loop of main$' log
has '^quern: optimized often$' log
lacks 'never|could not' log

quern run -O0 --jit-log --jit-threshold=50 --jit-wait tiers.c 2>log
lacks optimized log

# All but the loops that depend on their frame are continued.
quern run --jit-log --jit-wait "$CASES/loops.c" 2>log
for name in nested aliased in_registers in_memory within_expression variable_length variadic threaded into_the_middle; do
  has "^quern: optimized a loop of $name\$" log
done
lacks 'loop of jumped_back|could not' log
