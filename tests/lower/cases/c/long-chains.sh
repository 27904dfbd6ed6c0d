# Chains of operators and of `else if` are lowered without deep recursion.
python3 - > chains.c <<'END'
n = 30000
print("int sum(int x) { return " + " + ".join(["x"] * n) + "; }")
print("int all(int x) { return " + " && ".join(["x"] * n) + "; }")
print("int last(int x) { return " + ", ".join(["++x"] * n) + "; }")
print("int pick(int x) { " + " else ".join(f"if (x == {i}) return {i + 1};" for i in range(10000)) + " return 0; }")
print(f"int main(void) {{ return sum(1) != {n} || !all(1) || last(0) != {n} || pick(9999) != 10000; }}")
END
quern cc chains.c -o chains
./chains
