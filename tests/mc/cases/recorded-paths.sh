# The compiler's prefix maps reach assembly files too, and the folder is the one that the shell names.
source "$ROOT/tests/support/script.sh"

mkdir real && ln -s real link && cd link
printf '\nnop\n\nret\n' | tee lines.s >lines.S
for source in lines.s lines.S; do
  quern cc -g -c -fdebug-prefix-map="$PWD=/first" -ffile-prefix-map="$PWD=/mapped" "$source" -o lines.o
  [[ $(addr2line -e lines.o 1) == "/mapped/$source:4" ]]
done

# A control character of UTF-8's second range must not reach the terminal.
printf 'frob \302\23331m\n' >escape.s
quern as escape.s 2>report || true
grep -qF 'frob ??31m' report
