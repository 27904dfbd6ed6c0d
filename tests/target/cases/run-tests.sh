# A sample of all the folders' programs, built for AArch64.
"$ROOT/tests/run" -b "$BUILD" --target aarch64-linux-gnu --sample 8
