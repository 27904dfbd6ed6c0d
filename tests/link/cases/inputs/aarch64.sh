# For the cases that link the cross gcc's objects for AArch64.
source "$ROOT/tests/support/script.sh"

gcc() { aarch64-linux-gnu-gcc "$@"; }
cc() { gcc -B "$BUILD/libexec/quern" "$@"; }
run() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }
