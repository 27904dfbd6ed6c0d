# The forms of Intel syntax that gcc, clang and people write.
	.intel_syntax noprefix
	size = 24
start:	mov eax, DWORD PTR -4[rbp]; mov eax, dword ptr [rbp - 4]; mov eax, [rbp+rcx*4-4]; mov eax, [4*rcx + rbp]
	mov eax, 8[rbp][rcx*2]; mov eax, [rax+rsp]; mov eax, [rcx*8]; mov eax, [rax + size * 2 + (1 + 2)]; mov eax, [eax]
	mov rax, QWORD PTR fs:40; mov rax, fs:[rbx]; mov eax, DWORD PTR ds:16; mov eax, [16]
	mov eax, size; mov eax, -1; mov eax, 2 * 3 + 1; mov eax, 1 shl 4; mov al, 'a'; mov BYTE PTR [rax], 1
	mov eax, DWORD PTR thing[rip]; lea rax, [rip + thing + 8]; mov eax, thing; mov eax, DWORD PTR thing[0+rax*4]
	mov eax, OFFSET FLAT:thing; mov eax, offset thing + 4; movabs rax, OFFSET FLAT:thing; mov eax, end - start
	mov rax, QWORD PTR thing@GOTPCREL[rip]; mov rax, [rip + thing@GOTPCREL]; mov eax, DWORD PTR fs:local@tpoff
	mov DWORD PTR thing[rip+4], 1000
	call thing; call thing@PLT; call rax; call [QWORD PTR 8[rax]]; call QWORD PTR [rip + thing]; jmp [rax]
	jmp QWORD PTR thing[0+rax*8]; jmp short start; jz 1f
1:	movzx eax, BYTE PTR [rax]; movsx rax, WORD PTR [rax]; movsx rax, ecx; movsxd rax, DWORD PTR [rax]; cdqe
	rep stosq; rep movsd; movsb; rep stos QWORD PTR es:[rdi], rax; movsd xmm0, QWORD PTR [rax]
	fld TBYTE PTR [rax]; fsubp st(1), st; fsubrp st(1), st; fdiv st, st(2); fdiv st(2), st; fxch st(1); fild QWORD PTR [rax]
	sal eax; shl rax, cl; imul eax, ecx, 10; push 1; push QWORD PTR [rax]; enter 16, 0
	vaddps zmm0{k1}{z}, zmm1, DWORD PTR [rax]{1to16}; vaddpd zmm0, zmm1, QWORD BCST [rax]; vaddps zmm0, zmm1, zmm2, {rz-sae}
	vmovdqu64 ZMMWORD PTR [rax]{k2}, zmm1; vpgatherdd ymm0, [rax+ymm1*4], ymm2
end:	.att_syntax
	ret
