# Two chains of blocks with a rung between each pair. Their dominance frontiers, if listed, take 800 MB.
{
  echo 'int ladder(int* p, int y) {'
  seq 20000 | sed 's/.*/if (p[&]) goto l&;/'
  seq 20000 | sed 's/.*/l&: y = y * 3 + &;/'
  echo 'return y; }'
} >ladder.c
python3 - <<'END'
import os, resource, subprocess
subprocess.run(["quern", "cc", "-O2", "-c", "ladder.c"], check=True)
assert "QUERN_SANITIZERS" in os.environ or resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 400 * 1024
END
