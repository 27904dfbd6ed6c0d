# Calls reach beyond 128 MiB, and the loads that a Cortex-A53 would get wrong are moved.
source "$ROOT/tests/link/cases/inputs/aarch64.sh"

cat >far.s <<'END'
	.globl main
main:	stp x29, x30, [sp, #-16]!
	bl last
	ldp x29, x30, [sp], #16
	ret
first:	add w0, w0, #2
	b abs
	.section .text.gap, "ax", @nobits
	.skip 70 << 20
	.section .text.second_gap, "ax", @nobits
	.skip 70 << 20
	.section .text.last, "ax"
last:	mov w0, #-44
	b first
END
gcc -Wa,-W -B "$BUILD/libexec/quern" -c far.s
cc far.o -o far
status=0
run ./far || status=$?
test $status = 42
rm far

echo 'int far(void) __attribute__((section("distant"))); int far(void) { return 0; } int main(void) { return far(); }' >placed.c
cc -no-pie placed.c -Wl,--section-start=distant=0x40000000 -o placed
run ./placed

cat >erratum.s <<'END'
	.globl main
main:	mov w0, #0
	.irp skipped, 4088, 4092
	b 1f
	.balign 4096
	.skip \skipped
1:	adrp x1, value
	str xzr, [sp, #-16]!
	add sp, sp, #16
	ldr w2, [x1, :lo12:value]
	add w0, w0, w2
	.endr
	sub w0, w0, #10
	ret
	.data
	.skip 24
value:	.word 5
END
cc erratum.s -o erratum
run ./erratum
test "$(quern dump -d erratum | grep -A1 'add  *sp, sp, #16' | grep -c ' b  ')" -ge 2
cc -mno-fix-cortex-a53-843419 erratum.s -o erratum
test "$(quern dump -d erratum | grep -A1 'add  *sp, sp, #16' | grep -c ' ldr  *w2')" = 2
