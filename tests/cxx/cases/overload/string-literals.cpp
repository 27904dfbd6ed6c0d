// As with g++, a string literal would rather lose its `const` than be converted.
struct Text {
  constexpr Text(const char*) {}
};
constexpr int raw(char*) { return 1; }
constexpr int raw(const void*) { return 2; }
constexpr int text(char*) { return 1; }
constexpr int text(Text) { return 2; }
constexpr int flag(char*) { return 1; }
constexpr int flag(bool) { return 2; }
constexpr int exact(char*) { return 1; }
constexpr int exact(const char*) { return 2; }

int main() { return raw("a") != 1 || text("a") != 1 || flag("a") != 1 || exact("a") != 2; }
