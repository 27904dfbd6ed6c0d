# What doubles with each line is either shared or refused, with the name of the limit.
source "$ROOT/tests/support/script.sh"

python3 "$CASES/inputs/write.py" growth >cases
is_sanitized || ulimit -v 4000000
while read -r file refusal; do
  command=(quern cc -c "$file")
  if [[ $refusal == -ftemplate-work-limit ]]; then command+=("$refusal=2000000"); fi
  if [[ $refusal ]]; then fails "$refusal" "${command[@]}"; else "${command[@]}"; fi
done <cases

for n in {1..30}; do echo "INPUT(script$((n + 1)) script$((n + 1)))" >"script$n"; done
echo '/* nothing */' >script31
fails 'read more than 65536 times' quern ld script1
echo 'INPUT(itself)' >itself
fails 'more than 32 deep' quern ld itself
