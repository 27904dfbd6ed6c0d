# What is instantiated and emitted: the same definitions as g++ makes, and no others.
cat > unit.cpp <<'END'
template <class T> struct Box {
  static int count;
  virtual void used() {}
  void unused() {}
  template <class U> void member() {}
  struct Inner { void f() {} };
};
template <class T> int Box<T>::count = 1;
extern template struct Box<char>;
template struct Box<long>;
template <class T> void never() { T::missing(); }
template <> void never<int>() {}

struct Elsewhere { virtual void key(); virtual void other() {} };
struct Here { virtual void key(); virtual void other() {} };
void Here::key() {}
inline void unreferenced() { Box<short>().unused(); }
inline int variable = 2, idle = 3;
namespace { struct Private {}; }
void takes_private(Private) {}

int use() {
  Box<int> a;
  Box<char> b;
  Elsewhere c;
  b.unused(), b.member<int>(), Box<Private>().unused();
  if constexpr (false) never<long>();
  return Box<int>::count + Box<char>::count + variable + sizeof(never<char>(), 1);
}
END
exported() { nm --defined-only --extern-only "$1" | awk '$3 !~ /^DW\.ref|C[12]Ev$/ { print $3 }' | sort; }
g++ -w -c unit.cpp -o theirs.o
quern c++ -w -c unit.cpp -o ours.o
diff <(exported theirs.o) <(exported ours.o)
