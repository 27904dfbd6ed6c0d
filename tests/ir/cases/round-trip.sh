# Printed IR parses back to the same text.
for source in "$CASES"/inputs/every-form.ir "$ROOT"/tests/codegen/cases/*.ir; do
  quern cc --emit-ir "$source" -o first.ir
  quern cc --emit-ir first.ir -o second.ir
  cmp first.ir second.ir
done
quern cc --emit-ir "$CASES/inputs/every-form.ir" -o printed.ir
cmp printed.ir "$CASES/inputs/every-form.ir"
