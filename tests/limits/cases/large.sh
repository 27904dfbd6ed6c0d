# The very large inputs of the benchmarks, at a hundredth of their size, give the right answers.
write() { PYTHONPATH=$ROOT/bench python3 -B -c "
from pathlib import Path
from harness.large_inputs import INPUTS, write_input
write_input('$1', ${2:-INPUTS['$1'].size // 100}, Path())"; }

for name in switch sum else-if functions initializer embed; do
  write $name
  for options in -O0 '-O2 -g -xc++'; do
    quern cc $options large.c -o large
    ./large
  done
done

# More sections than the fields of an ELF header can count.
write functions 66000
quern cc -c -ffunction-sections large.c
quern ld -r large.o -o joined.o
quern ar rc joined.a joined.o
test "$(quern nm joined.a | grep -c ' T f')" = 66000
quern cc joined.a -Wl,--gc-sections -o large
./large
