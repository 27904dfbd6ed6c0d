# A seeded sample of the campaign: damaged programs never crash or hang the compiler.
"$ROOT/tools/half-typed" -b "$BUILD" -j 1 -n 600 --keep .
