/* What the linker is given beside a fuzzed input: it uses the symbols of peer.c, and assembles for either processor. */
	.text
	.globl _start, start_too, _ZN5space4NameC1Ev
	.type _start, %function
_start:
start_too:
_ZN5space4NameC1Ev:
	ret
	.data
	.globl table
table:	.quad main, function, variable, pointer
	.section .note.GNU-stack, "", %progbits
