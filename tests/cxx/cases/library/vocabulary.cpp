// Smart pointers, function, variant, optional, any and tuple.
// LEVELS: -O0
#include <any>
#include <complex>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <variant>

#include "check.h"

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

struct Node : std::enable_shared_from_this<Node> {
  static inline int alive = 0;
  Node() { ++alive; }
  virtual ~Node() { --alive; }
  int add(int a, int b) const { return a + b; }
};
struct Leaf : Node {};

constexpr std::variant<char, long> kLong = 5L;
static_assert(std::get<1>(kLong) == 5 && !std::get_if<char>(&kLong) && std::optional(3).value_or(0) == 3);
static_assert(std::apply(std::plus{}, std::tuple_cat(std::tuple(1), std::tuple(2))) == 3);
static_assert(sizeof(std::unique_ptr<Node>) == 8 && std::is_trivially_copyable_v<std::optional<int>>);

int main() {
  std::weak_ptr<Node> weak;
  {
    std::shared_ptr<Node> node = std::make_shared<Leaf>();
    const auto array = std::make_unique<Node[]>(2);
    weak = node->shared_from_this();
    CHECK(Node::alive == 3 && std::dynamic_pointer_cast<Leaf>(weak.lock()));
    std::function<int(int)> add = std::bind(&Node::add, node, 1, std::placeholders::_1);
    CHECK(add(2) == 3 && node.use_count() == 2);
    add = nullptr;
    CHECK_THROWS(std::bad_function_call, add(0));
  }
  CHECK(Node::alive == 0 && weak.expired());

  std::variant<int, std::string> value = "text";
  const auto size = Overloaded{[](int) { return 0ul; }, [](const std::string& text) { return text.size(); }};
  CHECK(std::visit(size, value) == 4);
  value = 1;
  CHECK_THROWS(std::bad_variant_access, std::get<std::string>(value));

  std::optional<std::string> maybe;
  CHECK_THROWS(std::bad_optional_access, maybe.value());
  const std::any any = maybe.emplace(3, 'z');
  CHECK(std::any_cast<std::string>(any) == "zzz" && !std::any_cast<int>(&any));

  auto [count, name] = std::make_tuple(1, std::string("one"));
  std::tie(count, std::ignore) = std::pair(2, 0);
  CHECK(std::tie(count, name) < std::tuple(2, "two") && std::abs(std::complex(3.0, 4.0)) == 5);
}
