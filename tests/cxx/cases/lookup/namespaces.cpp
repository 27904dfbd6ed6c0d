// Using-directives, inline and unnamed namespaces, aliases and argument-dependent lookup.
namespace outer {
int value = 1;
inline namespace v2 {
struct Tag {};
int version() { return 2; }
}  // namespace v2
int describe(Tag) { return 7; }
namespace inner::deep {
int value = 3;
}
}  // namespace outer

namespace {
int hidden = 4;
}

namespace other {
int pick(int) { return 1; }
}
namespace another {
int pick(double) { return 2; }
}
using namespace other;
using another::pick;
namespace shortcut = outer::inner::deep;

struct stat {
  int size;
};
int stat(int n) { return n + 1; }

int main() {
  if (outer::version() != 2 || shortcut::value != 3 || hidden != 4) return 1;
  if (describe(outer::Tag()) != 7) return 2;
  if (pick(1) != 1 || pick(1.0) != 2) return 3;
  struct stat record = {stat(1)};
  using namespace outer;
  return record.size != 2 || value != 1;
}
