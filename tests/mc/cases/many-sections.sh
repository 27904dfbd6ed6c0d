# More sections than ELF's 16-bit fields can number.
source "$ROOT/tests/support/script.sh"

cat >many.s <<'END'
.macro piece
.section .text.f\@, "axG", @progbits, f\@, comdat
.globl f\@
f\@: mov $\@, %eax
ret
.endm
.rept 34000
piece
.endr
.section .text.main, "ax"
.globl main
main: call f33999
sub $33999, %eax
ret
END
quern as --noexecstack many.s -o many.o
readelf -h many.o | has 'Number of section headers: +0 \(680[0-9][0-9]\)'
gcc many.o -Wl,--gc-sections -o many
./many
