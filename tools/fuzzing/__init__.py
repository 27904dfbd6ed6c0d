"""What tools/fuzz starts the fuzzers from."""
