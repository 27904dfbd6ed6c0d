# What the linker's cases share. The compiler is gcc, so that a failure is the linker's.
source "$ROOT/tests/support/script.sh"

# Only `ld` is in that folder, so that the assembler is not under test either.
mkdir .linker
ln -s "$BUILD/bin/quern" .linker/ld
cc() { gcc -B.linker "$@"; }
cxx() { g++ -B.linker "$@"; }

# object NAME.EXTENSION TEXT [OPTION...]: writes the source and compiles it into NAME.o.
object() {
  printf '%s\n' "$2" >"$1"
  gcc -c "$1" "${@:3}"
}

# says TEXT...: the last command under `fails` printed each TEXT.
says() { for text; do grep -qF -- "$text" .stderr; done; }
