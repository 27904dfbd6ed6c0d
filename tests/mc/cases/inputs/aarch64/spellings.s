# What a disassembler would write otherwise.
	.arch armv8.4-a+crypto
count	.req x9
lanes	.req v3
	.globl start
start:	ADD X0, X1, 4095		// a comment
	add x0, x1, #0x5000; sub w2, wsp, #-8
	cmp w0, #0xffffffff - 0xffffffff - 1
	add x0, sp, x1
	add x0, x1, w2, sxtw
	adds x0, sp, w2, uxtb #3
	mov w0, #-2
	mov w0, #0xffff0000
	mov x0, #0x5555555555555555
	mov fp, sp
	mov count, lr
	add lanes.4s, lanes.4s, v4.4s
	.unreq count
	and w0, w1, #~15
	bic x0, x1, #7
	ldr x0, [x1, #-8]
	ldr w0, [ip0, 3]
	ldrb w0, [x1, x2, lsl #0]
	ldr q0, [x1, w2, sxtw 4]
	ldxr x0, [x1, #0]
	ld1 {v30.16b - v31.16b}, [x0], #32
	ld4 {v0.s-v3.s}[2], [x0], x5
	mul v0.4s, v1.4s, v2.4s[3]
	movi v0.16b, 0xffffffffffffff80
	fmov d0, 1.0e+0
	fmov s0, #-2
	fmov v0.2d, #0.125
	fcmp s0, #0.0
	fcmeq v0.4s, v0.4s, 0
	dmb ISH
	prfm 9, [x0]
	mrs x0, S3_3_C13_C0_2
	msr spsel, x0
	msr spsel, #1
	beq 1f
	b.cs 1f
1:	tbnz x0, #3, 1b
	bl x0
	adrp x0, sp
	b .+8

// Numbers that are known only later
	mov x2, #length
	add x0, x0, #(end - start)
	ldr x0, [x1, field]
	.equ field, 16

	ldr x0, =0x1122334455667788
	ldr w1, =0x11223344
	ldr x2, =elsewhere + 8
	ldr x3, =0x1122334455667788
	.ltorg
	.inst 0xd503201f, 0xd503201f
	.byte (end - start) / 4, 2, 3, 4
	.word 5
	.xword start
	.hword 6, 7
	.align 4
	nop
	ldr x0, =start
end:	ret

	.data
message: .ascii "# not a comment"
length = . - message
