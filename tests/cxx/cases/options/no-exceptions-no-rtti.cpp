// The library works without exceptions and type information, as do the casts that need neither.
// OPTIONS: -fno-exceptions -fno-rtti
#include <any>
#include <memory>

#if defined __cpp_exceptions || defined __EXCEPTIONS || defined __cpp_rtti || defined __GXX_RTTI
#error a macro promises what is switched off
#endif

struct First {
  virtual ~First() {}
};
struct Second {
  virtual ~Second() {}
};
struct Both : First, Second {};

int main() {
  const auto both = std::make_shared<Both>();
  Second* second = dynamic_cast<Second*>(both.get());
  if (dynamic_cast<void*>(second) != both.get()) return 1;
  const std::any boxed = 3;
  return std::any_cast<int>(boxed) != 3 || std::any_cast<long>(&boxed);
}
