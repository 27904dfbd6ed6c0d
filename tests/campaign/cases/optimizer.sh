# A sample of the campaign's generators for the optimizer.
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . loops functions -n 1 --cases 80
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . csmith -n 1 --cases 20
