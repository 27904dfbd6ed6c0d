# .altmacro, .eqv and the directives for blocks.
	.data
	.altmacro
	.macro entry n
entry_\n:	.long n
	.endm
	.macro table from, to
	entry %from
	.if to - from
	table %(from + 1), to
	.endif
	.endm
	table 1, 4
	.set i, 10
	.rept 2
	entry %i * 2
	.set i, i + 1
	.endr

	.macro text body, tail=<7, 8>
	.ascii "body"
	.byte tail
	.endm
	text <a,b!>c<d>>
	text x, 9
	.macro quoted string
	.ascii string
	.endm
	quoted "with quotes"
	.macro joined head, middle
head&middle&_end: .byte 1
pre_&middle: .byte 2
	.endm
	joined left, right
	.irp value, %3 + 4, <1, 2>
	.byte value
	.endr

	.text
	.macro spin count
	LOCAL again, done
	mov $ count, %ecx
again:	dec %ecx
	jz done
	jmp again
done:
	.endm
	spin 3
	spin 5
	.noaltmacro
	.macro plain eax
	mov \eax, %eax
	.endm
	plain %ebx

	.data
	.set step, 1
	.eqv .Ltwice, step * 2
	.Lmore == .Ltwice + 1
	.byte .Ltwice, .Lmore
	.set step, 20
	.byte .Ltwice * 2, .Lmore
	.eqv fixed, 5
	.byte fixed

	.ds 2
	.ds.b 3, 7
	.ds.w 2, 0x1234
	.ds.l 1, -2
	.ds.s 1
	.ds.d 2
	.dcb 2, 0x102
	.dcb.b 2, 5
	.dcb.l 2, 0x1020304
	.dc 9
