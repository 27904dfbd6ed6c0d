# A few generated class hierarchies, with each half of the program built by each compiler.
python3 "$ROOT/tests/lower/abi_campaign.py" --build "$BUILD" --count 2
