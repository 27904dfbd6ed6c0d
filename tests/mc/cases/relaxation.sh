# Thousands of branches among alignments have many stable layouts. Ours is the one that GNU as finds.
python3 - >branches.s <<'END'
import random
random.seed(1)
count = 12000
for i in range(count):
    target = min(max(i + random.randint(-14, 14), 0), count - 1)
    print(random.choice(["", "", "", ".p2align 4,,10; .p2align 3", ".p2align 4"]))
    print(f".L{i}: .skip {random.randint(1, 18)}, 0x90; {random.choice(['jmp', 'jne'])} .L{target}")
    print("movl %eax, 8(%rsp)" if i % 7 == 0 else "")
END
as branches.s -o gnu.o
quern as branches.s -o quern.o
"$ROOT/tests/mc/same-object" gnu.o quern.o
