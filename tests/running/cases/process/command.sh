# Arguments, scripts, standard input, statuses and messages.
source "$ROOT/tests/support/script.sh"

cat >show.c <<'END'
#include <stdio.h>
#include <stdlib.h>
int main(int count, char** words) {
  for (int i = 0; i < count; ++i) printf("[%s]", words[i]);
  printf("%s\n", getenv("SHOWN") ?: "");
  return count == 2 ? atoi(words[1]) : 0;
}
END
[[ $(SHOWN=yes quern run show.c -- 'a b' -lm --) == '[show.c][a b][-lm][--]yes' ]]
quern run show.c -- 42 || [[ $? == 42 ]]
[[ $(quern run - -- x y <show.c) == '[-][x][y]' && $(quern run <show.c) == '[-]' ]]
[[ $(quern run --jit-log show.c <&- 2>&-) == '[show.c]' ]]
[[ $(ls) == show.c ]]

{ echo '#!/usr/bin/env -S quern run -DUNUSED'; cat show.c; } >script
cat >script++ <<'END'
#!/usr/bin/env -S quern run -x c++
#include <iostream>
int main() { for (std::string word; std::cin >> word;) std::cout << __LINE__ << word; }
END
chmod +x script script++
[[ $(./script -O2 --help x.c) == '[./script][-O2][--help][x.c]' ]]
[[ $(echo a b | ./script++) == 3a3b ]]

echo 'int main(void) { *(volatile int*)0 = 0; }' | (ulimit -c 0; quern run) || [[ $? == 139 ]]
echo 'int main() { throw 1; }' | (ulimit -c 0; quern run -x c++ - 2>errors) || [[ $? == 134 ]]
has "terminate called after throwing an instance of 'int'" errors

# Nothing runs before the linker is content, and its explanation names the real caller.
cat >missing.c <<'END'
#include <math.h>
#include <stdio.h>
__attribute__((constructor)) static void early(void) { puts("ran"); }
double unused(double x) { return cos(x); }
int main(void) {}
END
fails '-lm' quern run missing.c >output
has 'unused' .stderr
[[ ! -s output && $(quern run missing.c -lm) == ran ]]
echo 'int f(void);' | fails "'main'" quern run
echo 'int main(void) { return x; }' | fails "'x' is undeclared" quern run
echo 'void f(void) { asm("nonsense"); } int main(void) {}' | fails nonsense quern run
fails 'does not take -o' quern run show.c -o show
fails 'does not take -static' quern run show.c -static
fails "'--jit-threshold=x'" quern run show.c --jit-threshold=x
fails 'No such file' quern run absent.c

# As in a build at -O2, what the optimizer removes need not exist.
echo 'void absent(void); static int no(void) { return 0; } int main(void) { if (no()) absent(); }' | quern run
