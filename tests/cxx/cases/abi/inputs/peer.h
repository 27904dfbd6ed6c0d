// What the two halves of mixed-objects.sh share.
#include <stdexcept>
#include <string>

struct Empty {};
struct Mixed {
  double real;
  int whole;
};
struct Pinned {
  Pinned(int value) : value(value) {}
  Pinned(const Pinned&) = delete;
  int value;
};

struct Root {
  virtual Root* self();
  virtual ~Root();
  int root = 1;
};
struct Middle : virtual Root {
  Middle* self() override;
  int middle = 2;
};
struct Failure : std::runtime_error, Middle {
  Failure() : runtime_error("failure") {}
};

// Each of these objects must exist once in the program.
inline int counter = 0;
inline thread_local int thread_counter = 0;
inline auto count_in_lambda = [] {
  static int calls;
  return ++calls;
};
inline int count_all() { return ++counter + ++thread_counter + count_in_lambda(); }

extern thread_local std::string peer_name;
int peer_count();
Pinned add(Empty, Mixed mixed, Pinned pinned, int Root::*field, Root* (Root::*method)());
// Calls `callback`, and then throws a Failure. Sets `unwound` on the way out.
void call_and_fail(void (*callback)(), bool& unwound);
