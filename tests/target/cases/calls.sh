# A few programs of the campaign on random signatures, for both targets.
for target in x86_64-linux-gnu aarch64-linux-gnu; do
  "$ROOT/tools/call-campaign" -b "$BUILD" --target $target -n 2 --keep . --quern-options=-O0 --quern-options=-O2
done
