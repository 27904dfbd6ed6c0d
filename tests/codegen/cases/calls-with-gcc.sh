# Random signatures, called from gcc's code and calling it. SEEDS="1 2 3" makes it a longer campaign.
for seed in ${SEEDS:-1}; do
  "$CASES/../generate.py" calls "$seed" 40
  gcc -w -Wno-psabi -c callers.c callees.c
  for level in -O0 -O2; do
    quern cc -w $level callers.c callees.o -o ours-call
    ./ours-call
    quern cc -w $level callers.o callees.c -o ours-called
    ./ours-called
  done
done
