/* Expressions, and the directives
   that make data. */
	.data
/ a comment
first:	.byte 1, -1, 255, 'a, 'b', '\n, '#, 0x7f, 0b101, 017 # another
	.short 1000, -2; .word 3; .long 1 /* inside */ + 2; .quad 0xffffffffffffffff, 18446744073709551615
	.octa 0x0102030405060708090a0b0c0d0e0f10, 5
	.long 1 + 2 * 3, 1 | 2 + 4, 1 << 2 + 1, 7 / 2, -7 / 2, 7 % 3, ~5, !0, !5, -(-3), 6 ^ 3, 6 & 3, 1 ! 2
	.quad -8 >> 1, 1 == 1, 1 != 1, 1 <> 2, 1 < 2, 2 <= 1, 2 > 1, 1 >= 2, 1 && 2, 0 || 0, 1 + 1 == 2, 10UL
	.long last - first, (last - first) / 4, later, later * 2, . - first, first - last
	.ascii "a\tb\\\"\101\x41;#", "two"
	.asciz "x", "y"
	.string16 "ab"
	.float 1.5, -0.1, 0f2.5, inf; .double 3.141592653589793, -1e300, 0
	.tfloat 1.1
	.uleb128 0, 127, 128, 0xffffffffffffffff, last - first, (last - first) * 100
	.sleb128 63, 64, -64, -65, first - last
	.zero 3; .skip 2, 7; .space later; .fill 2, 4, 0x01020304; .fill 1, 8, -1; .fill later, 2, 0x0102
	.balign 8, 0xff; .byte 1, 1; .balignw 8, 0x0102; .byte 1; .p2align 6,, 3; .align 4
	.org . + 5, 0x11
	. = . + 3
	.incbin "included.inc", 2, 5
	later = 3
	counter = 1
	.long counter
	counter = counter + 1
	.long counter
	.equiv once, 9
last:
	.data 2
	.byte 0x22
sub:	.quad sub
	.data 1
	.byte 0x11
	.subsection 0
	.byte 0
	.bss
	.zero 1000000
	.balign 64
zeros:	.quad 0
	.ident "made by hand"
	.end
	not read
