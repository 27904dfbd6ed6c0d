# Each hand-written input gives the object that GNU as gives.
for source in "$CASES"/inputs/*.s; do
  as -W -I "$CASES/inputs" "$source" -o gnu.o
  quern as --fatal-warnings -I "$CASES/inputs" "$source" -o quern.o
  "$ROOT/tests/mc/same-object" gnu.o quern.o .debug_info .debug_abbrev .debug_ranges .debug_rnglists .debug_aranges .debug_str
done
for source in "$CASES"/inputs/aarch64/*.s; do
  aarch64-linux-gnu-as -W "$source" -o gnu.o
  quern as --target=aarch64-linux-gnu --fatal-warnings "$source" -o quern.o
  "$ROOT/tests/mc/same-object" gnu.o quern.o
done
