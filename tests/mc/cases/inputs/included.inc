	.macro from_include value
	.byte \value
	.endm
