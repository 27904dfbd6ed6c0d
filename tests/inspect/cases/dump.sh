# quern dump shows an object and a program.
source "$ROOT/tests/support/script.sh"
export LC_ALL=C

cat >main.s <<'END'
.globl main
.type main, @function
main: lea greeting(%rip), %rdi
  jmp puts
.section .rodata
greeting: .string "hello"
.section .note.GNU-stack, "", @progbits
END
gcc -c main.s
gcc main.o -o program
quern dump main.o >object
has 'Type +REL' object
has 'PROGBITS +AX +\.text$' object
has 'FUNC +GLOBAL +DEFAULT +\.text +main$' object
has '0008 +R_X86_64_PLT32 +puts-0x4$' object
quern dump -d main.o | has '7: e9 00 00 00 00 +jmp .*# R_X86_64_PLT32 puts-0x4$'
quern dump --hex=.rodata main.o | has '^00000000: 6865 6c6c 6f00 +hello\.$'

quern dump program >linked
has 'NEEDED +libc.so.6$' linked
has 'LOAD .* RX .*\.text' linked
has 'R_X86_64_JUMP_SLOT +puts@GLIBC_2.2.5$' linked
quern dump --disassemble=main program >code
has 'lea.*%rdi +# 0x[0-9a-f]+ <greeting>$' code
has 'jmp.*<puts@plt>$' code
lacks _start code
quern dump --disassemble=main --intel program | has 'lea +rdi'

printf 'any file\n\0\377 at all, of two lines' >plain
quern dump -x plain | diff - <(cat <<'END'
00000000: 616e 7920 6669 6c65 0a00 ff20 6174 2061  any file... at a
00000010: 6c6c 2c20 6f66 2074 776f 206c 696e 6573  ll, of two lines
END
)
fails 'plain: file format not recognized' quern dump plain
fails "there is no function 'absent'" quern dump --disassemble=absent main.o
head -c 100 program >cut
fails 'cut: truncated' quern dump cut
test "$(wc -l <.stderr)" = 1
