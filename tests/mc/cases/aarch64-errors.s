// COMMAND: quern as --target=aarch64-linux-gnu $CASE -o $SCRATCH/a.o
add x0, w1, x2            // error: 'add' does not take these operands
add x0, x1, #4097         // error: out of range for 'add'
and w0, w1, #5            // error: out of range for 'and'
mov x0, #0x12345          // error: out of range for 'mov'
ldr x0, [x1, #32768]      // error: out of range for 'ldr'
ldp x0, x1, [sp, #4]      // error: out of range for 'ldp'
ldr x0, [w1]              // error: the base must be a 64-bit register
ldr x0, [x1, x2, lsl #2]  // error: out of range for 'ldr'
ldr w0, [x0, :got_lo12:a] // error: ':got_lo12:' cannot be used here
add x0, x0, :dtprel_lo12:a  // error: ':dtprel_lo12:' is not supported
fmov d0, #0.1             // error: out of range for 'fmov'
add v0, v1, v2            // error: needs its arrangement
ld1 {v0.4s, v2.4s}, [x0]  // error: consecutive registers
mov v0.s[4], w0           // error: out of range for 'mov'
cset x0, al               // error: out of range for 'cset'
ptrue p0.b                // error: unknown instruction 'ptrue'
movq %rax, %rbx           // error: unknown instruction 'movq'
.intel_syntax noprefix    // error: unknown directive
.quad a@PLT               // error: unknown suffix
ret x0, x1, x2, x3, x4, x5  // error: too many operands
