# Standard input, -x, response files, assembly and the environment.
source "$ROOT/tests/support/script.sh"

echo 'int main(void) { return VALUE; }' >program.txt
fails "'-E' or '-x' is required" quern cc - <program.txt
quern cc -DVALUE=0 -x c - -o piped <program.txt
./piped

printf '#define NAME value\n.data\n.globl NAME\nNAME: .long START\n' >value.S
echo 'extern int value; int main(void) { return value - 7; }' >main.txt
echo "-x c main.txt -x none value.S '-DSTART=(3 + 4)' @more" >arguments
echo '-o "with space"' >more
quern cc @arguments
'./with space'

mkdir first second
echo '#define PLACE first' >first/place.h
echo '#define PLACE second' >second/place.h
printf '#include <place.h>\nPLACE\n' >place.txt
CPATH=nowhere:first C_INCLUDE_PATH=second quern cpp -P place.txt | has '^first$'
C_INCLUDE_PATH=second quern-cpp -P place.txt place.out
has '^second$' place.out

echo __cplusplus >which.c
quern c++ -E -P -std=c++14 which.c | has '^201402L$'
quern cc -E -P -std=c++14 which.c 2>&1 | has "'-std=c\+\+14' is not valid for C$"
