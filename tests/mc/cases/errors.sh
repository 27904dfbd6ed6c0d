# Bad text gets one clear error, and no object.
source "$ROOT/tests/support/script.sh"

refuses() {
  printf '%s\n' "$2" >bad.s
  fails "$1" timeout 20 quern as bad.s -o bad.o
  test ! -e bad.o
}

refuses "bad.s:1:3: error: unknown instruction 'frob'" '  frob %eax'
refuses "unknown directive '.code32'" '.code32'
refuses "unknown register '%foo'" 'mov %foo, %eax'
refuses "'movl' cannot take these operands" 'movl %rax, %ebx'
refuses "'addq' cannot take these operands" 'addq $0x80000000, %rax'
refuses "'movb' cannot take these operands" 'movb $256, %al'
refuses "unknown instruction 'addsdq'" 'addsdq %xmm0, %xmm1'
refuses 'cannot be used where a REX prefix is needed' 'mov %ah, %sil'
refuses 'cannot be the index' 'mov (%rax,%rsp), %eax'
refuses 'the scale must be' 'mov (%rax,%rbx,3), %eax'
refuses 'does not fit in 32 bits' 'mov 0x100000000(%rax), %eax'
refuses 'lock needs an instruction' 'lock add %eax, %ebx'
refuses 'needs a mask register' 'vpgatherdd (%rax,%zmm1,4), %zmm0'
refuses 'rounding control needs register operands' 'vaddps {rn-sae}, (%rax), %zmm0, %zmm1'
refuses 'only the destination can have a mask' 'vaddps %zmm2{%k1}, %zmm0, %zmm1'
refuses 'is ambiguous; state it' '.intel_syntax noprefix; inc [rax]'
refuses 'is ambiguous; state it' '.intel_syntax noprefix; movzx eax, [rax]'
refuses "unknown suffix '@WHAT'" 'call f@WHAT'
refuses 'does not fit in 8 bits' 'loop 1f; .skip 200; 1:'
refuses "symbol 'a' is already defined" 'a: a:'
refuses "local label '1f' is not defined" 'jmp 1f'
refuses "local label '2b' is not defined" 'jmp 2b'
refuses 'is defined in terms of itself' 'a = b; b = a; .long a'
refuses 'division by zero' '.long 1 / 0'
refuses 'too complex for a relocation' '.long a * 2'
refuses "cannot subtract 'b'" '.long a - b'
refuses 'the quotation is not closed' '.ascii "open'
refuses '.org cannot move backwards' '.long 0; .org 2'
refuses 'the size is negative' '.skip -1'
refuses 'can hold only zeros' '.bss; .byte 1'
refuses 'not a power of two' '.balign 3'
refuses 'first declared with other flags' '.section s, "a"; .section s, "aw"'
refuses '.popsection has no .pushsection' '.popsection'
refuses '.if has no .endif' '.if 1'
refuses '.macro has no .endm' '.macro m'
refuses "needs a value for 'x'" '.macro m x:req; .endm; m'
refuses '.cfi_startproc has no .cfi_endproc' '.cfi_startproc'
refuses 'no open .cfi_startproc' '.cfi_def_cfa_offset 8'
refuses 'no .file has the number 3' '.loc 3 1'
refuses "cannot read 'absent'" '.incbin "absent"'
refuses 'as asked' '.error "as asked"'
refuses 'original.S:41:1: error' $'# 40 "original.S"\nnop\nfrob'

# Limits
refuses 'nested more than 256 deep' '.macro m; m; m; .endm; m'
refuses 'nested more than 256 deep' '.include "bad.s"'
refuses 'more than 256 MiB of text' '.rept 1 << 40; nop; .endr'
refuses 'larger than 2 GiB' '.zero 1 << 40'
refuses 'larger than 2 GiB' '.skip later; later = 1 << 40'
refuses 'larger than 2 GiB' '.rept 1 << 14; .fill later, 8; .endr; later = 1 << 47'

# Parsing goes on after an error, and an older object does not survive.
printf 'frob\nnop\nmov %%eax\n' >two.s
touch two.o
fails 'two.s:3:1: error' quern as two.s -o two.o
has 'two.s:1:1: error' .stderr
test ! -e two.o
refuses "expected '>'" $'.altmacro\n.macro m a\n.endm\nm <open'
# ThreadSanitizer has no room to record so deep a stack.
is_sanitized || refuses 'nested too deeply' $'.eqv a, b\n.eqv b, a + 1\n.long a'
refuses 'more than 16 MiB' "$(echo '.eqv a0, 1' && for i in {1..40}; do echo ".eqv a$i, a$((i - 1)) + a$((i - 1))"; done)"
