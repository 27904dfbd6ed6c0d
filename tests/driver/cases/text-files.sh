# Assembly, scripts and response files as other systems save them mean the same, or are refused with the cause.
source "$ROOT/tests/support/script.sh"

printf '# comment\n.include "more"\n.globl a, b\na: b: .long N\n' >data.s
printf '.data\n' >more
printf -- '--defsym N=1\ndata.s\n' >words
printf '/* comment */\nINPUT(data.o)\n' >script
printf '# comment\n{ global: a; local: *; };\n' >versions
build() {
  quern as @words -o data.o
  quern ld -shared script --version-script versions -o "$1"
}
build plain
sed -i -e '1s/^/\xef\xbb\xbf/' -e 's/$/\r/' data.s more words script versions
build windows
cmp plain windows

sed -i -z 's/\n//g' versions
build mac
cmp plain mac
sed -i -z 's/\n//g' data.s
fails 'carriage returns' quern as @words
iconv -f UTF-8 -t UTF-16 words >wide
fails UTF-16 quern as @wide
