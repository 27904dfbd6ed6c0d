# Wherever a signal or a full disk stops a tool, each file is whole: the old one, the new one, or none.
quern cc -shared -fPIC "$CASES/inputs/interrupt.c" -o interrupt.so
python3 "$CASES/inputs/interrupt.py" "$PWD/interrupt.so"
