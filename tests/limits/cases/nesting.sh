# Deep nesting compiles, and deeper is refused by name, however little stack and address space the shell allows.
source "$ROOT/tests/support/script.sh"
# Frames are several times as large under a sanitizer.
if is_sanitized; then exit 0; fi

python3 "$CASES/inputs/write.py" deep >deep
(
  ulimit -s 128 -v 4000000
  quern cc -c -g -Wall $(cat deep)
  quern cc -c -O2 loops.c
  quern as expression.s -o expression.o
)

python3 "$CASES/inputs/write.py" too-deep >too-deep
ulimit -v 4000000
while read -r file refusal; do fails "$refusal" quern cc -c "$file"; done <too-deep
fails '64 MiB of stack' quern cc -c --threads=2 loops.c condition.c
