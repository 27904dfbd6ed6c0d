# The case of this name in the folder above, for AArch64.
TRIPLE=aarch64-linux-gnu
source "$CASES/../calls-with-gcc.sh"
