# --json tells of the same program that a plain build makes.
source "$ROOT/tests/support/script.sh"
cp "$ROOT"/examples/shop/* "$CASES"/inputs/* .
check=$ROOT/tests/explain/check_data.py

cat >kinds.c <<'END'
_Thread_local int per_thread = 4;
int tentative;
int count(void) {
  static int calls;
  __asm__ volatile("nop");
  while (tentative) {
    if (calls > 9) break;
    switch (calls++) { case 1: continue; case 2: case 7: tentative--; }
  }
  return calls + per_thread;
}
END
for options in -O0 -O2 '-O1 -g -no-pie -fcommon' '-Os -static -ffunction-sections -Wl,--gc-sections'; do
  $check cc $options shop.c stock.c prices.c kinds.c
done
$check cc -O2 -fPIC -shared stock.c kinds.c
for level in -O0 -O2; do $check cc --target=aarch64-linux-gnu $level shop.c stock.c prices.c kinds.c; done
$check c++ -O0 greet.cpp
$check c++ -O2 greet.cpp

# query EXPRESSION ARGUMENT...: the Python expression holds of the report `r`, whose first unit is `u`.
query() {
  { quern explain --json "${@:2}" || true; } | python3 -c "
import json, sys
r = json.load(sys.stdin); u = r['units'][0]
text = next((source['text'] for source in r['sources'] if source['text']), None)
assert $1, r"
}
printf 'const char* s = "\xe9" ??/\n"!";\n' >latin.c
query "text['charset'] == 'latin1' and text['converted'][0][1].count('xe9') and text['splices'] == [1]" \
  -c -trigraphs -finput-charset=latin1 latin.c
query "u['preprocessing']['literals'][0]['bytes'] == '515a'" -c -trigraphs -finput-charset=latin1 -fexec-charset=IBM037 latin.c

printf 'int a;\n#line 100 "other.y"\nint f(void) { return b; }\n' >renamed.c
query "r['messages'][0]['lines'][0][1] == 3 and u['failedStage'] == 'front'" renamed.c
printf 'int a;\n#include "absent.h"\n' >lost.c
query "u['failedStage'] == 'preprocessing' and text and not r['succeeded'] and r['link'] is None" lost.c
query "u['failedStage'] and r['messages'][0]['error']" absent.c
printf 'int main(void) { __asm__("nonsense"); }\n' >asm.c
query "u['failedStage'] == 'back' and u['middle']" asm.c
printf '#define NAME answer\n.data\n.globl NAME\nNAME: .long 42\n' >data.S
query "any(s['name'] == 'answer' and s['letter'] == 'D' for s in u['object']['symbols'])" -c data.S
query "r['messages'][0]['stage'] == 'link' and u['object']" shop.c -labsent
