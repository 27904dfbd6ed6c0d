# Call frames and line numbers.
	.cfi_sections .eh_frame, .debug_frame
	.file 0 "/folder" "main.c"
	.file 1 "main.c"
	.file 2 "/usr/include/other.h"
first:	.cfi_startproc
	.cfi_personality 0x9b, personality
	.cfi_lsda 0x1b, .Ltable
	.loc 1 10 3 view -0
	.loc 1 11 5 view .Lview
	push %rbp
	.cfi_adjust_cfa_offset 8
	.cfi_rel_offset %rbp, 0
	.loc 2 500 1 is_stmt 0 discriminator 3
	mov %rsp, %rbp
	.cfi_def_cfa_register rbp
	.cfi_remember_state
	jmp 1f
	.skip 300
	.cfi_offset 3, 16
	.cfi_register %r12, %r13
	.cfi_val_offset 14, -32
	.cfi_offset %xmm6, -48
	.skip 70000
	.loc 1 2 0 is_stmt 1 prologue_end
1:	.cfi_restore_state
	nop
	.cfi_restore %rbp
	.cfi_same_value 3
	.cfi_undefined %rip
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.section .text.second, "ax", @progbits
	.cfi_startproc simple
	.cfi_signal_frame
	.cfi_def_cfa 7, 160
	.loc 1 30 1
	nop
	.cfi_escape 0x0e, 0x20
	nop
	.cfi_def_cfa_offset -8
	ret
	.cfi_endproc
	.section .gcc_except_table, "a", @progbits
.Ltable:
	.uleb128 .Lview, 1b - first
