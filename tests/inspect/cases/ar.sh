# quern ar and ranlib write the bytes that GNU's write.
source "$ROOT/tests/support/script.sh"
export LC_ALL=C

mkdir gnu quern sub
for name in a b a-name-of-more-than-fifteen-letters sub/a; do
  echo "int f_${name//[-\/]/_}(void) { return 0; }" | gcc -c -xc - -o $name.o
done
printf odd >text
# same LETTERS ARCHIVE [FILE...]
same() {
  ar $1 gnu/$2 "${@:3}" >gnu/said
  quern ar $1 quern/$2 "${@:3}" >quern/said
  diff -r gnu quern
}
same rc lib.a a.o text a-name*.o
same rv lib.a b.o sub/a.o
same q lib.a a.o
same tv lib.a
same p lib.a text
same d lib.a a.o
same 'mb text' lib.a b.o
same cru both.a a.o sub/a.o
same rcT thin.a a.o sub/a.o
same rT thin.a b.o a.o
same rc empty.a
same rcS late.a a.o b.o
ranlib gnu/late.a
quern-ranlib quern/late.a
cmp gnu/late.a quern/late.a

mkdir out
(cd out && quern ar x ../quern/late.a)
cmp out/b.o b.o
fails 'has no member c.o' quern ar t quern/late.a c.o
fails 'cannot open c.o' quern ar r quern/late.a c.o
cmp gnu/late.a quern/late.a
fails 'a.o: not an archive' quern ar t a.o
head -c 100 quern/late.a >cut.a
fails 'cut.a: truncated' quern ar t cut.a
