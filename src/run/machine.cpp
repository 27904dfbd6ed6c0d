#include "run/machine.h"

#include <elf.h>

#define QUERN_ROUTINE(name, body)                                                            \
  asm(".pushsection .text\n.p2align 4\n.globl " #name "\n.type " #name ", %function\n" #name \
      ":\n.cfi_startproc\n" body "\n.cfi_endproc\n.size " #name ", . - " #name "\n.popsection")

namespace quern::run {

#if defined(__x86_64__)

constexpr u8 kStub[] = {
    0x4c, 0x8d, 0x1d, 0, 0, 0, 0,  // lea slot(%rip), %r11
    0x41, 0xff, 0x23,              // jmp *(%r11)
};

constinit const Machine kMachine{
    kStub, 3, 7, u64{1} << 31, {R_X86_64_64, R_X86_64_GLOB_DAT, R_X86_64_JUMP_SLOT}, R_X86_64_COPY, R_X86_64_TPOFF64};

QUERN_ROUTINE(quern_first_call, R"(
  push %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp saved, rax, rdi, rsi, rdx, rcx, r8, r9, r10
    push %\saved
  .endr
  sub $128, %rsp
  and $-16, %rsp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movaps %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r11, %rdi
  call quern_resolve_slot
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    movaps 16 * \number(%rsp), %xmm\number
  .endr
  lea -64(%rbp), %rsp
  .irp saved, r10, r9, r8, rcx, rdx, rsi, rdi, rax, rbp
    pop %\saved
  .endr
  .cfi_def_cfa %rsp, 8
  jmp *%r11)");

QUERN_ROUTINE(quern_call_outermost, R"(
  .cfi_undefined %rip
  push %rax
  .cfi_def_cfa_offset 16
  mov %rdi, %rax
  mov %esi, %edi
  mov %rdx, %rsi
  mov %rcx, %rdx
  call *%rax
  pop %rcx
  .cfi_def_cfa_offset 8
  ret)");

QUERN_ROUTINE(quern_thread_pointer, "mov %fs:0, %rax\n ret");

#elif defined(__aarch64__)

constexpr u8 kStub[] = {
    0x10, 0x00, 0x00, 0x10,  // adr x16, .
    0x91, 0x00, 0x00, 0x98,  // ldrsw x17, field
    0x10, 0x02, 0x11, 0x8b,  // add x16, x16, x17
    0x11, 0x02, 0x40, 0xf9,  // ldr x17, [x16]
    0x20, 0x02, 0x1f, 0xd6,  // br x17
    0,    0,    0,    0,     // field
};

constinit const Machine kMachine{kStub,
                                 20,
                                 0,
                                 u64{1} << 27,
                                 {R_AARCH64_ABS64, R_AARCH64_GLOB_DAT, R_AARCH64_JUMP_SLOT},
                                 R_AARCH64_COPY,
                                 R_AARCH64_TLS_TPREL};

QUERN_ROUTINE(quern_first_call, R"(
  stp x29, x30, [sp, -224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    str q\number, [sp, 16 + 16 * \number]
    str x\number, [sp, 144 + 8 * \number]
  .endr
  stp x8, x18, [sp, 208]
  mov x0, x16
  bl quern_resolve_slot
  mov x17, x0
  ldp x8, x18, [sp, 208]
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
    ldr q\number, [sp, 16 + 16 * \number]
    ldr x\number, [sp, 144 + 8 * \number]
  .endr
  ldp x29, x30, [sp], 224
  .cfi_def_cfa_offset 0
  isb
  br x17)");

QUERN_ROUTINE(quern_call_outermost, R"(
  .cfi_undefined x30
  stp x29, x30, [sp, -16]!
  .cfi_def_cfa_offset 16
  mov x16, x0
  mov w0, w1
  mov x1, x2
  mov x2, x3
  blr x16
  ldp x29, x30, [sp], 16
  .cfi_def_cfa_offset 0
  ret)");

QUERN_ROUTINE(quern_thread_pointer, "mrs x0, tpidr_el0\n ret");

#else
#error "quern run does not know this processor"
#endif

}  // namespace quern::run
