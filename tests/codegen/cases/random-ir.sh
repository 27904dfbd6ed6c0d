# Random IR computes what its generator expects, with the same object from any number of threads. Its values are all
# known, so the passes are also left out, to let the patterns reach instruction selection.
# SEEDS="1 2 3" makes it a longer campaign.
source "$ROOT/tests/codegen/target.sh"
[[ $TRIPLE == x86_64-* ]] && extended=f80 || extended=
for seed in ${SEEDS:-1}; do
  "$CODEGEN/random_ir.py" "$seed" 200 f32 f64 $extended f128 >random.ir
  for options in -O0 -O2 '-O2 --opt-passes=dead-code'; do
    ours $options -c random.ir --threads=1 --opt-verify -o one.o
    ours $options -c random.ir --threads=4 -o four.o
    cmp one.o four.o
    ours one.o -o program
    run ./program
  done
done
