# Helpers for the `.sh` cases.

# fails TEXT COMMAND...: the command exits with status 1, and its standard error holds TEXT.
fails() {
  local text=$1 status=0
  shift
  "$@" 2>.stderr || status=$?
  cat .stderr >&2
  [[ $status == 1 ]] && grep -qF -- "$text" .stderr
}

# lacks PATTERN [FILE...]: no line matches the extended regular expression.
lacks() {
  local status=0
  grep -E -- "$@" >&2 || status=$?
  [[ $status == 1 ]]
}

# has PATTERN [FILE...]: a line matches. Unlike `grep -q` it reads all of a pipe, so the writer gets no SIGPIPE.
has() { grep -E -- "$@" >/dev/null; }

# is_sanitized: Quern was built with a sanitizer, which cannot start under a limit on memory.
is_sanitized() { [[ -v QUERN_SANITIZERS ]]; }
