line_of() { grep -n "// $1\$" "$source" | cut -d: -f1; }

# Runs gdb on ./program with each argument as a command, and leaves what it printed in ./log.
debug() {
  local commands=()
  for command; do commands+=(-ex "$command"); done
  gdb -q -batch -iex 'set debuginfod enabled off' "${commands[@]}" ./program > log 2>&1
  cat log
}

shows() { for text; do grep -qF -- "$text" log; done; }
verify() { llvm-dwarfdump-14 --verify "$@" | tail -20; }
