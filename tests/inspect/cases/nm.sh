# quern nm prints what GNU nm prints.
source "$ROOT/tests/support/script.sh"
export LC_ALL=C

cat >kinds.c <<'END'
int data = 1, zero, tentative[4] __attribute__((common)); const int constant = 2; static int own; __thread int local;
extern int missing, maybe __attribute__((weak)); __attribute__((weak)) int soft = 1;
static void *choose(void) { return &own; } void chosen(void) __attribute__((ifunc("choose")));
__attribute__((weak)) int f(void) { return missing + maybe; } int _ZN4shop3getEi(void) { return 0; }
__asm__(".globl fixed; fixed = 7");
END
gcc -c -g kinds.c
cp kinds.o a-member-with-a-long-name.o
ar rc lib.a kinds.o a-member-with-a-long-name.o
for options in '' -B -a -C -g -n -p -r -S -u --defined-only -A -P -j -s '-t d' '--size-sort' '-nSC' '-PA'; do
  for files in kinds.o lib.a 'kinds.o lib.a'; do diff <(nm $options $files) <(quern nm $options $files); done
done
for name in libc.so.6 libstdc++.so.6; do
  library=$(gcc -print-file-name=$name)
  diff <(nm -D "$library") <(quern nm -D "$library")
done

fails 'kinds.c: file format not recognized' quern nm kinds.c
head -c 200 kinds.o >cut.o
fails 'cut.o: truncated' quern nm cut.o
fails 'cannot open nothing.o' quern nm nothing.o
fails "unrecognized option '--frob'" quern nm --frob
