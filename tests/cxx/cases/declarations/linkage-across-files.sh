# An instance that involves something internal belongs to its file, and a block in `extern "C"` declares C's names.
cat > shared.h <<'END'
struct Wrapper { const int* pointer; };
template <Wrapper wrapper> int read() { return *wrapper.pointer; }
template <Wrapper wrapper> const Wrapper* object() { return &wrapper; }
static int own = OWN;
static bool sees_own() { return read<Wrapper{&own}>() == OWN && object<Wrapper{&own}>()->pointer == &own; }
END
cat > first.cpp <<'END'
#define OWN 1
#include "shared.h"
extern "C" inline int through_block() {
  extern int second();
  return second();
}
int main() { return !sees_own() || !through_block(); }
END
cat > second.cpp <<'END'
#define OWN 2
#include "shared.h"
extern "C" int second() { return sees_own(); }
END
quern c++ -std=c++20 first.cpp second.cpp -o program
./program
