# Visibility comes from attributes, classes, namespaces, template arguments and options, as with g++.
cat > exports.cpp <<'END'
#define SHOWN __attribute__((visibility("default")))
#define HIDDEN __attribute__((visibility("hidden")))
struct SHOWN Open { virtual void f(); int g() { static int count; return ++count; } HIDDEN void h(); static int n; };
struct HIDDEN Closed { virtual void f(); struct Inner { void f(); }; SHOWN void g(); };
struct Plain { virtual void f(); };
namespace library SHOWN { template <class T> struct Box { void f(); }; template <class T> void Box<T>::f() {} void free() {} }
void Open::f() { g(); } void Open::h() {} int Open::n;
void Closed::f() {} void Closed::Inner::f() {} void Closed::g() {} void Plain::f() {}
void undefined(); HIDDEN void undefined_hidden();
void use() {
  library::Box<Open>().f(), library::Box<Closed*>().f(), library::Box<Plain>().f(), library::Box<int>().f();
  undefined(), undefined_hidden();
}
END
symbols() { readelf -sW "$1" | awk '$5 != "LOCAL" && $8 ~ /^_Z/ { print $8, $6 }' | sort; }
for options in "" -fvisibility=hidden -fvisibility-inlines-hidden; do
  g++ $options -fPIC -c exports.cpp -o theirs.o
  quern c++ $options -fPIC -c exports.cpp -o ours.o
  diff <(symbols theirs.o) <(symbols ours.o)
done
