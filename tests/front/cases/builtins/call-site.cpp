// In a default argument, these builtins describe the call.
constexpr int line(int n = __builtin_LINE()) { return n; }
constexpr int through(int n = line()) { return n; }
const char* caller(const char* name = __builtin_FUNCTION()) { return name; }

static_assert(line() == __LINE__);
static_assert(line() == __LINE__ && through() == __LINE__);
static_assert(through() == __LINE__);

int main() { return __builtin_strcmp(caller(), "main"); }
