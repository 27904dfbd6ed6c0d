# Lets a script case work for the target that TRIPLE names, which is the host by default: `ours` and `peer` compile, and
# `run` starts a program.
CODEGEN=$ROOT/tests/codegen
host=$(uname -m)-linux-gnu
TRIPLE=${TRIPLE:-$host}
ours() { quern cc --target="$TRIPLE" "$@"; }
peer() { "$TRIPLE-gcc" "$@"; }
run() {
  if [[ $TRIPLE == "$host" ]]; then "$@"; else "qemu-${TRIPLE%%-*}" -L "/usr/$TRIPLE" "$@"; fi
}
