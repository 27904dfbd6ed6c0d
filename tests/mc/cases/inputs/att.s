# Spellings, addresses and immediates in AT&T syntax that the samples of the table do not reach.
	mov %al, %ah; movb %ch, (%rbx); mov %sil, %dl; movzbl %ah, %eax; movzx %al, %eax; movsx %cx, %rdx
	movzb %al, %ecx; movzwq (%rax), %rcx; movsbw (%rax), %cx; movslq %eax, %rax; movsxd %eax, %rax
	MOVL %EAX, %EBX
	movq %rax, %xmm0; movq %xmm1, %rcx; movq (%rax), %xmm2; movq %xmm2, (%rax); movq %xmm1, %xmm9; movd %rax, %xmm0
	movq $-1, %rax; movq $0x7fffffff, %rax; movq $0x80000000, %rax; movl $-1, %eax; movabs $1, %r9
	mov 0x1122334455667788, %eax; mov 16, %eax; movq %fs:40, %rax; movl %eax, %gs:(%rbx)
	mov %ds:(%rax), %eax; mov %ds:(%rbp), %eax; mov %ss:(%rsp), %eax; mov %es:4(%rdi), %eax
	addl $0xffffffff, %eax; andw $0xffff, %cx; addl $128, %eax; addl $-128, %eax; addb $255, %al; addq $0x1000, %rax
	andb $~0x80, %al; andl $~0x80000000, %ecx; testb $1, %al; testl $1, %ecx; test (%rax), %ebx; cmpb $';', (%rax)
	lea 0(%rax), %rbx; lea (%rbp), %rbx; lea (%r12), %rbx; lea (,%rax,8), %rbx; lea (%rax,%rbx), %ecx
	lea (%eax,%ebx,2), %ecx; lea 0xd76aa478(%rax,%rcx), %eax; lea (1+2)*4(%rax), %rbx; lea -8( %rsp , %rax , 4 ), %rbx
	lea 8(%rip), %rax; lea 127(%rax), %rax; lea 128(%rax), %rax
	sal %eax; sall $1, %eax; shl $2, %eax; sarq %cl, (%rax); shld %eax, %ebx
	imul $10, %eax; imul $1000, %ebx, %ecx; imulq 8(%rsp)
	xchg %eax, %eax; xchg %rax, %rax; xchg %ax, %ax; xchg %ebx, %ecx; xchg %rax, %r8; xchg (%rax), %ebx; xchg %al, %bl
	push $1; pushq $1000; push (%rax); pushw $1; pushfq; popfq; push %fs; enter $16, $0; leaveq
	setz %al; setnae (%rax); setneb %cl; cmovzl %eax, %ebx; cmovl %eax, %ebx; cmovll %eax, %ebx; cmovpe %ax, %bx
	cbtw; cwtl; cltq; cwtd; cltd; cqto; cdq; cqo
	rep movsb; rep; stosq; repne scasb; repz cmpsb; rep stosw; rep ret; rep nop; rep bsf %eax, %ebx; movsl; movsd; cmpsl
	rep;movsq (%rsi), %es:(%rdi)
	rep;stosb %al, %es:(%rdi)
	lock; incl (%rax); lock cmpxchgw %cx, (%rax); lock xaddq %rax, %fs:(%rbx); xacquire lock incl (%rax)
	notrack jmp *%rax; call *%rax; callq *8(%rax); jmpq *(%rax,%rbx,8); bnd ret; retq $8
	int $3; int $0x80; in (%dx), %al; outb %al, $0x80; ud2a
	nopw 0x0(%rax,%rax,1); nopl 1(%rax); cs nopw (%rax); data16 lea (%rax), %rdi; rex64; rex.w call *%rax; addr32 call *%rax
	crc32b %al, %eax; crc32w (%rax), %eax; crc32q %rax, %rbx; crc32 %al, %rbx
	cvtsi2sd %eax, %xmm0; cvtsi2sdq (%rax), %xmm0; cvtsi2sd (%rax), %xmm0; cvttsd2siq %xmm0, %rax; pmovmskb %xmm0, %rax
	cmpeqsd %xmm1, %xmm0; cmpunordps (%rax), %xmm0; vcmpge_oqpd %ymm1, %ymm2, %ymm3; vcmpltps %zmm1, %zmm2, %k1
	vpcmpnleub %zmm1, %zmm2, %k1{%k2}; vpcmpeqd %zmm1, %zmm2, %k1; pclmulhqlqdq %xmm1, %xmm2; vpclmullqhqdq %xmm1, %xmm2, %xmm3
	vmovaps %xmm8, %xmm0; vmovdqu %ymm9, %ymm1; vmovq %xmm8, %xmm1; vmovss %xmm8, %xmm1, %xmm2; vaddps %xmm8, %xmm1, %xmm2
	vcvtpd2psy (%rax), %xmm0; vcvtpd2ps (%rax){1to2}, %xmm0; vfpclasspsz $1, (%rax), %k1
	vaddps 8128(%rax), %zmm1, %zmm2; vaddps 8192(%rax), %zmm1, %zmm2; vaddps 4(%rax), %zmm1, %zmm2 {%k1} {z}
	{vex3} vaddps %xmm1, %xmm2, %xmm3; {evex} vaddps %xmm1, %xmm2, %xmm3; {disp32} mov 1(%rax), %eax; {disp8} mov (%rax), %eax
	fadd %st(1), %st; fsub %st, %st(2); fsubr %st, %st(2); fsubp; fdivrp %st, %st(1); fdivp %st(3); fxch; fstp %st(0)
	fildll (%rax); fistpq (%rax); filds (%rax); fldt (%rax); fucompi %st(1), %st; fnstsw %ax; fnstcww (%rax); wait
	counter = %rcx
	.set vector, %xmm3
	mov 8(counter,counter,2), counter; movaps vector, (counter)
