# Short and long forms at the edges of their reach, with padding in between, and who may replace a target.
	.globl global, hidden
	.hidden hidden
	.weak weak
1:	.skip 126, 0x90
	jmp 1b
1:	.skip 127, 0x90
	jne 1b
	jmp 1f
	.skip 127, 0x90
1:	jz 1f
	.skip 128, 0x90
1:	jmp 2f
	.skip 122, 0x90
	jmp 3f
	.p2align 4,,10
2:	.skip 130, 0x90
3:	loop 3b; jrcxz 3b; jmp 3b+2; jmp .
global:
hidden:
weak:
local:
	.irp name, global, hidden, weak, local, undefined, elsewhere
	jmp \name; jmp \name@PLT; jc \name; call \name; call \name@PLT; lea \name(%rip), %rax
	.endr
	.set other_name, global
	jmp other_name; call other_name
	.irp count, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 23, 63, 87, 88, 129, 130, 200
	.balign 256, 0xcc
	.skip 256 - \count, 0xcc
	.p2align 8
	.endr
	.nops 7
	.nops 9, 4
	.section .text.other, "ax", @progbits
	nop
elsewhere:
	ret
