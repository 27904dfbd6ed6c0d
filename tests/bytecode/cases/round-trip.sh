# What is built from bytecode is what is built from the source, with the options that the source was compiled with.
source "$ROOT/tests/support/script.sh"
cp "$CASES"/inputs/sample{.cpp,-part.c} .
for options in -g '-O2 -g' '-Os -g -fPIC -fstack-protector-all -ffunction-sections -mpopcnt'; do
  quern cc $options -c sample-part.c -o direct.o
  quern cc $options --emit-bytecode sample-part.c
  quern cc -c sample-part.qbc
  cmp direct.o sample-part.o
done

# One file takes several sources and the names of their libraries, and is the same every time.
quern cc --emit-bytecode sample.cpp sample-part.c -lm -o whole.qbc
quern cc --emit-bytecode sample.cpp sample-part.c -lm
cmp whole.qbc sample.qbc
quern c++ sample.cpp -x c sample-part.c -o direct
./direct > expected
rm sample.cpp sample-part.c
quern run whole.qbc | cmp - expected
quern run -x bytecode - < whole.qbc | cmp - expected
quern cc -O2 whole.qbc -o linked
./linked | cmp - expected
readelf -S linked | lacks debug_info
quern cc -c whole.qbc
quern c++ whole.o -o joined
./joined | cmp - expected
quern cc -O2 --emit-bytecode whole.qbc -o optimized.qbc
quern run optimized.qbc | cmp - expected

# It mixes with sources, and keeps inline assembly.
echo 'asm(".data; .globl base; base: .long 40; .text"); extern int base;
      int answer(void) { int n = base; asm("addl $2, %0" : "+r"(n)); return n; }' > part.c
echo 'int answer(void); int main(void) { return answer() != 42; }' > main.c
quern cc --emit-bytecode part.c
quern run main.c part.qbc
quern cc main.c part.qbc && ./a.out
