# Compares preprocessors token for token.
source "$ROOT/tests/support/script.sh"

# Prints the tokens of standard input, one to a line.
tokens() {
  LC_ALL=C grep -oP '"(\\.|[^"\\])*"|'\''(\\.|[^'\''\\])*'\''|\.?\d([eEpP][-+]|[\w.])*|[\w$]+|\.\.\.|<<=|>>=|->|\+\+|--|<<|>>|&&|\|\||##|[-+*/%&|^<>=!]=|\S'
}

# same_tokens ARGUMENT...: Quern and gcc both succeed, with the same tokens.
same_tokens() {
  quern cc -E -P "$@" | tokens >ours
  gcc -E -P "$@" | tokens >theirs
  diff ours theirs
}

# same_text ARGUMENT...: both print the same bytes.
same_text() {
  quern cc "$@" >ours
  gcc "$@" >theirs
  diff ours theirs
}
