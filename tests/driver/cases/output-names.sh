# Where outputs go when -o does not say, and what -save-temps keeps.
source "$ROOT/tests/support/script.sh"

mkdir src out
echo 'int other(void); int main(void) { return other(); }' >src/main.c
echo 'int other(void) { return 0; }' >src/other.v2.c
quern cc -c src/*.c
quern cc -S src/*.c
quern cc main.o other.v2.s
./a.out
rm a.out ./*.[os]
fails "'-o' names one output" quern cc -c src/*.c -o both.o

quern cc -fsyntax-only src/*.c
test "$(echo *)" = "out src"
quern cc -save-temps src/*.c -o out/program
out/program
test "$(echo out/*)" = "$(echo out/{main,other.v2}.{i,o,s} out/program)"
quern cc -save-temps=cwd -c src/main.c -o out/first.o
test "$(echo main.*)" = "main.i main.s"

quern cc -c src/main.c out/first.o 2>&1 | has 'first.o: linker input file unused'
quern cc -E main.i 2>&1 | has 'main.i: unused because it is already preprocessed'
fails 'absent.c: No such file or directory' quern cc -c absent.c
fails "cannot write 'nowhere/main.o'" quern cc -c src/main.c -o nowhere/main.o
quern cc -x c-header src/main.c -o main.gch
test -s main.gch
