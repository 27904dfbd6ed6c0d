// A string literal loses its `const` only when nothing else takes it.
struct Text {
  constexpr Text(const char*) {}
};
constexpr int raw(char*) { return 1; }
constexpr int raw(const void*) { return 2; }
constexpr int text(char*) { return 1; }
constexpr int text(Text) { return 2; }
constexpr int only(char*) { return 1; }
constexpr int only(int) { return 2; }

static_assert(raw("a") == 2 && text("a") == 2);
int main() { return only("a") - 1; }
