	.globl global
	.weak weak
global:	nop
weak:	nop
local:	nop
	.irp target, global, weak, local, undefined, datum + 16
	b \target
	bl \target
	b.ne \target
	cbz x0, \target
	tbz w0, #1, \target
	adr x0, \target
	ldr x0, \target
	adrp x0, \target
	add x0, x0, :lo12:\target
	ldrb w0, [x0, #:lo12:\target]
	ldrh w0, [x0, #:lo12:\target]
	str s0, [x0, :lo12:\target]
	ldr x0, [x0, :lo12:\target]
	ldr q0, [x0, :lo12:\target]
	movz x0, #:abs_g3:\target
	movk x0, #:abs_g2_nc:\target
	movz w0, #:abs_g1:\target
	movk x0, #:abs_g0_nc:\target
	movz x0, #:abs_g1_s:\target
	.endr
	movz x0, #:prel_g1:undefined
	movk x0, #:prel_g0_nc:undefined
	adrp x0, :got:global
	ldr x0, [x0, :got_lo12:global]
	ldr x0, :got:undefined
	ldr x0, [x0, #:gotpage_lo15:undefined]

	adrp x0, :tlsdesc:variable
	ldr x1, [x0, #:tlsdesc_lo12:variable]
	add x0, x0, :tlsdesc_lo12:variable
	.tlsdesccall variable
	blr x1
	adrp x0, :tlsgd:variable
	add x0, x0, :tlsgd_lo12:variable
	adrp x0, :gottprel:variable
	ldr x0, [x0, #:gottprel_lo12:variable]
	add x0, x0, #:tprel_hi12:variable, lsl #12
	add x0, x0, #:tprel_lo12_nc:variable
	ldr w0, [x0, #:tprel_lo12:variable]
	movz x0, #:tprel_g1:variable
	movk x0, #:tprel_g0_nc:variable

	.data
datum:	.xword local, undefined - .
	.word local - ., undefined
	.hword undefined
