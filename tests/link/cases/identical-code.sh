# --icf folds functions that are the same in all that they use, and with `safe` only those that are just called.
source "$ROOT/tests/link/cases/inputs/common.sh"

object main.cpp 'volatile int sink;
extern "C" {
#define BOTH(name, body) int name##1(int x) { enum { n = 1 }; body } int name##2(int x) { enum { n = 2 }; body }
BOTH(leaf, return x * 3;)
int caller1(int x) { return leaf1(x) + 1; }
int caller2(int x) { return leaf2(x) + 1; }
BOTH(other, return x * n;)
int user1(int x) { return other1(x) + 2; }
int user2(int x) { return other2(x) + 2; }
BOTH(text, return (n == 1 ? "one" : "two")[x];)
BOTH(pointed, return x - 7;)
int thrower(int x) { if (x) throw x; throw 1.0; }
int catcher1(int x) { try { return thrower(x); } catch (int) { return 1; } }
int catcher2(int x) { try { return thrower(x); } catch (double) { return 1; } }
}
int (*volatile pointers[])(int) = {pointed1, pointed2};
int main() {
  if (caller1(2) + caller2(2) != 14 || user1(1) == user2(1) || text1(0) == text2(0)) return 1;
  if (catcher1(1) + catcher2(0) != 2) return 2;
  return pointers[0] == pointers[1] ? 10 : 0;
}' -O1 -g -fno-inline -fno-ipa-icf -ffunction-sections
folded() { test "$(nm program | sed -n "s/ T $1[12]\$//p" | uniq | wc -l)" = 1; }
cxx main.o -Wl,--icf=safe -o program
./program
folded leaf
folded caller
cxx main.o -Wl,--icf=all,--gc-sections -o program
./program || test $? = 10
folded pointed
cxx main.o -Wl,--icf=none -o program
if folded leaf; then exit 1; fi
