# What goes wrong only once labels have addresses.
source "$ROOT/tests/support/script.sh"

refuses() { printf '%s\n' "${@:2}" | fails "$1" quern as --target=aarch64-linux-gnu; }
refuses 'does not fit in 16 bits' 'tbz x0, #0, 1f' '.skip 32768' '1: ret'
refuses 'not a multiple of 4' 'b 1f + 2' '1: ret'
refuses "out of range for 'add'" 'add x0, x0, #later' 'later = 4097'
refuses "'address' is not a constant" 'mov x0, #address'
refuses 'does not fit in 8 bits' '.byte 1f - .' '.skip 300' '1:'
