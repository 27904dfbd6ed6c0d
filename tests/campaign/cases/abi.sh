# A sample of the campaign's generators for the ABI, on both targets.
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . calls layouts -n 2 --cases 30
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . calls layouts -n 2 --cases 30 --target aarch64-linux-gnu
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . hierarchies -n 1 --cases 3
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . names -n 1 --cases 40
