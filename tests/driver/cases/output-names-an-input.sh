# No output replaces a file that the command reads, or another output, by whatever name.
source "$ROOT/tests/support/script.sh"

printf 'int table[] = {\n#include "table.inc"\n,\n#embed "blob"\n};\nint main(void) { return 0; }\n' >main.c
echo 1 | tee table.inc >blob
echo '-DUNUSED' >flags
echo '.include "macros.inc"; .incbin "blob"' >data.s
echo '.long 1' >macros.inc
echo 'int f(void) { return 1; }' >f.c
echo 'int broken = ;' >bad.c
echo '{ global: f; };' >versions
echo 'INPUT(f.o)' >script
quern cc -c -fPIC f.c main.c
quern ar rc libf.a f.o
quern ar rcT thin.a f.o
ln table.inc hard
ln -s table.inc soft
cksum ./* >.before

refused() { fails 'is also an input' quern "$@"; }
for name in table.inc ./hard "$PWD/soft" blob flags; do
  for mode in -c -S -E -M --emit-bytecode -w; do refused cc @flags $mode main.c -o "$name"; done
  refused cc @flags -c main.c -o .other.o -MD -MF "$name"
  refused cc @flags main.c -o .other -Wl,-Map="$name"
  refused explain @flags main.c -o "$name"
done
refused cc -E -xc - -o table.inc <table.inc
refused cc -E main.c -o /dev/stdout >>main.c
for name in macros.inc blob; do
  refused as data.s -o $name
  refused cc -c data.s -o $name
done
fails 'would replace a source file' quern as -o data.s data.o
fails 'would replace a source file' quern cc -c -MD -MF bad.c f.c -o .other.o
refused ld -shared -u f -L. -lf -o libf.a
refused ld -shared f.o --version-script versions -o versions
refused ld -shared -T script -o script
refused ld -shared script -o f.o
refused ld -shared --threads=2 -u f thin.a -o f.o
refused ld -shared f.o -o .other --dependency-file f.o
refused ar r libf.a ./libf.a

# Nor does a failure remove one, though it comes before the file is read.
fails 'cannot open' quern ld -shared missing.o --version-script versions -o versions
fails bad.c:1 quern cc bad.c -Wl,--version-script=versions -o versions
fails bad.c:1 quern cc bad.c -T script -o script
fails 'both an input' quern as missing.s macros.inc -o macros.inc

fails 'same file' quern cc -c f.c -MD -MF twice -o ./twice
fails 'same file' quern cc -E f.c -MD -MF twice -o ./twice
fails 'same file' quern ld -shared f.o -Map twice -o ./twice
cksum ./* | diff .before -

mkdir one two
cp f.c one/x.c
cp main.c table.inc blob two
mv two/main.c two/x.c
fails "'one/x.c' and 'two/x.c' would both be written to 'x.o'" quern cc -c one/x.c two/x.c
fails 'would both be written' quern cc -save-temps one/x.c two/x.c
fails 'would both be written' quern cc -c f.c main.c -MD -MF both.d
quern cc -c f.c f.c main.c -MD -MF /dev/null

# Sources that go into one program share its rule.
quern cc -MMD one/x.c two/x.c -o program
has '^program: one/x.c' program.d
has '^program: two/x.c two/table.inc' program.d

# An archive keeps its permissions, and a link to a file that is not there yet gets a whole file or none.
chmod 640 libf.a
quern ar r libf.a main.o
test "$(stat -c %a libf.a)" = 640
ln -s one/target dangling
echo '#error stop' >>bad.c
fails stop quern cc -E bad.c -o dangling
test ! -e one/target
quern cc -c f.c -o dangling
test -L dangling -a -s one/target

# A stream keeps what it holds, by whatever name.
quern cc -M f.c >rule
{ echo first; quern cc -M f.c -o /dev/stdout; } >log
quern cc -M f.c -o /dev/stdout >>log
quern cc -M f.c -o /dev/fd/5 5>>log
echo first | cat - rule rule rule | diff - log

# With -E, the output may be the dependency file itself.
quern cc -E -MD f.c -o f.d
diff rule f.d

mkdir logs
cp f.c logs/x.c
fails 'same file' quern cc -c -fdiagnostics-format=sarif-file logs/x.c -o x.c.sarif

# Text that is lost on its way to standard output is a failure.
for command in 'cc -E main.c' 'cc -M main.c' 'cc -c f.c -o -' 'cc --help' 'cc --version' 'as --help' 'ld --help' \
  'ld -shared f.o -M -o mapped' 'nm f.o' 'dump f.o' 'ar t libf.a' 'explain --json f.c -c' 'run --help' --help; do
  fails 'No space left on device' quern $command >/dev/full
done
test ! -e mapped
