# Macros, repetitions and conditions.
	.include "included.inc"
	.macro add_to target:req, amount=1, rest:vararg
	addq $\amount, \target
	.ifnb \rest
	add_to \rest
	.endif
	.endm
	add_to %rax
	ADD_TO %rbx, 2, %rcx, 3, %rdx
	add_to amount=4, target=%rsi
	add_to %rdi 5
	add_to "8(%rax,%rbx)", (1 + 2)
	add_to %r8, 1 + 2
	from_include 7

	.macro spin name
\name\()_\@:	jmp \name\()_\@
	.endm
	spin first
	spin second

	.macro count_down n
	.if \n == 0
	.exitm
	.endif
	.byte \n
	count_down (\n-1)
	.endm
	count_down 4
	.purgem count_down

	.macro outer name
	.macro \name
	.ascii "\name"
	.endm
	.endm
	outer inner
	inner

	i = 0
	.rept 3
	.rept 2; .byte i; i = i + 1; .endr
	.endr
	.rept 0
	unknown
	.endr
	.irp reg, rax, rbx r8
	push %\reg
	.endr
	.irpc digit, 123
	.byte \digit
	.endr

	.if 0
	.if unknown
	.else
	.error "not reached"
	.endif
	.elseif 1
	.byte 1
	.else
	.byte 2
	.endif
	.ifdef i; .byte 3; .endif
	.ifndef nothing; .byte 4; .endif
	.ifc a,a; .byte 5; .endif
	.ifnc %rax, %rbx; .byte 6; .endif
	.ifeqs "x", "y"; .byte 7; .endif
	.iflt -1; .byte 8; .endif
	.ifeq 0; .byte 9; .endif
	.ifb; .byte 10; .endif
