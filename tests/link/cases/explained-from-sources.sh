# What only the sources of the same command can tell about a failed link.
explains() {
  local words=$1
  shift
  if "$@" -o program 2>err; then exit 1; fi
  grep -F "$words" err
}

echo 'int f(void); int main(void) { return f(); }' >use.c
echo 'static int f(void) { return 1; } int g(void) { return f(); }' >hidden.c
explains "hidden.c:1 defines it as 'static'" quern-cc -O2 use.c hidden.c

echo 'inline int f(void) { return 1; } int main(void) { return f(); }' >inline.c
explains "write 'static inline'" quern-cc inline.c

echo 'struct S { virtual void f(); virtual void g() {} }; int main() { S s; }' >key.cpp
explains "'S::f()', declared at key.cpp:1" quern-c++ key.cpp

echo 'struct S { int m(); static int n; };' >s.h
printf '#include "s.h"\nint S::m() { return 1; }\nint S::n;\n' | tee one.cpp >two.cpp
echo 'int main() {}' >main.cpp
explains "one.cpp:2" quern-c++ main.cpp one.cpp two.cpp
grep -F "two.cpp:3" err
if grep -E "s\.h|'extern'|'static'" err; then exit 1; fi

echo 'int g(void); int main(void) { return g(); }' >why.c
quern-cc why.c hidden.c --why g -o program >out
grep -F "in function 'main'" out
