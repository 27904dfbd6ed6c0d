# Random signatures, called from gcc's code and calling it. SEEDS="1 2 3" makes it a longer campaign.
source "$ROOT/tests/codegen/target.sh"
for seed in ${SEEDS:-1}; do
  "$CODEGEN/generate.py" calls "$seed" 40
  peer -w -Wno-psabi -c callers.c callees.c
  for level in -O0 -O2; do
    ours -w $level callers.c callees.o -o ours-call
    run ./ours-call
    ours -w $level callers.o callees.c -o ours-called
    run ./ours-called
  done
done
