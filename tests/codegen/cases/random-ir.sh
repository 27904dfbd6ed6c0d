# Random IR computes what its generator expects, with the same object from any number of threads.
# SEEDS="1 2 3" makes it a longer campaign.
for seed in ${SEEDS:-1}; do
  "$CASES/../random_ir.py" "$seed" 200 >random.ir
  for level in -O0 -O2; do
    quern cc $level -c random.ir --threads=1 --opt-verify -o one.o
    quern cc $level -c random.ir --threads=4 -o four.o
    cmp one.o four.o
    quern cc one.o -o program
    ./program
  done
done
