# A sample of the campaign's generators for the languages' rules. Successive seeds take C and C++ in turn.
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . floats initializers --seed 2 -n 2 --cases 60
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . macros -n 1 --cases 300
"$ROOT/tools/campaign" -b "$BUILD" -j 1 --keep . destructors -n 1 --cases 20
