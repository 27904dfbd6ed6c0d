# Bindings, sections, groups, and the symbol that each relocation names.
	.file "symbols.c"
	.globl function, "with space", constant, alias, unused_global
	.type function, @function
	.protected function
	.type chooser, @gnu_indirect_function
	.weak weak_undefined, unused_weak
	.weakref reference, target
	constant = 42
	.set alias, function + 1
	.set same_as_undefined, undefined
	.symver function, function@VERSION_1
	.symver old, memcpy@GLIBC_2.2.5
	.comm common, 24, 8
	.comm unaligned_common, 6
	.local own_common
	.comm own_common, 8, 32
	.lcomm small, 5
function:
	call chooser; call weak_undefined; call reference; call same_as_undefined; call old
	mov $.Lstring, %eax; mov $.Lstring + 1, %eax; lea .Lstring(%rip), %rax; movq $small, (%rax); movabs $common, %rax
	mov undefined@GOTPCREL(%rip), %rax; mov undefined@GOTPCREL(%rip), %eax; call *undefined@GOTPCREL(%rip)
	push undefined@GOTPCREL(%rip); cmpq $0, undefined@GOTPCREL(%rip); add small@GOTPCREL(%rip), %rax
	mov tls@gottpoff(%rip), %rax; mov %fs:tls@tpoff+4, %eax; lea 4+tls@dtpoff(%rax), %rax; lea other_tls@tlsgd(%rip), %rdi
	lea tls@TLSDESC(%rip), %rax; call *tls@TLSCALL(%rax)
.Lbase:	lea _GLOBAL_OFFSET_TABLE_(%rip), %rax; movabs $_GLOBAL_OFFSET_TABLE_-.Lbase, %r11
	movabs $small@GOTOFF, %rax; movabs $undefined@GOT, %rax; movabs $undefined@PLTOFF, %rax; mov $undefined@SIZE, %eax
	movb $undefined, %al; movl $undefined, undefined(%rip); mov $constant, %eax; mov $forward, %eax; add $forward, %eax
	.size function, . - function
chooser:
"with space":
	ret
	forward = 5
	.section .rodata.str1.1, "aMS", @progbits, 1
	.string "pad"
.Lstring:
	.string "text"
	.section .tbss, "awT", @nobits
tls:	.zero 8
	.section .data.unique, "awG", @progbits, unique, comdat
	.weak unique
	.type unique, @gnu_unique_object
unique:	.quad unique, .text, chooser
	.pushsection .data.member, "aw?", @progbits
	.long function - ., .Lbase - .
	.popsection
	.section .text.signature, "axG", @progbits, only_a_signature, comdat
	ret
	.previous
	.quad tls@dtpoff, undefined - .; .short undefined
	.reloc ., R_X86_64_NONE, function
	.section .init_array.00100, "aw"
	.quad function
	.section linked, "awo", @progbits, function
	.quad function
	.section kept, "aR"
	.section twice, "a", @progbits, unique, 1
	.byte 1
	.section twice, "a", @progbits, unique, 2
	.byte 2
	.section .note.GNU-stack, "", @progbits
