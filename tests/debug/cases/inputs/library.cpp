#include <array>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

struct Point { int x, y; };
template <class T> struct Stack {
  using size_type = unsigned short;
  using item = T;
  size_type depth = 2;
  item top{};
};

__attribute__((noinline)) void look(const void*...) { __asm__ volatile("" ::: "memory"); }

int main() {
  std::vector<std::string> words{"one", "two"};
  std::map<std::string, int> ages{{"ann", 31}, {"bo", 4}};
  std::unique_ptr<Point> owned(new Point{3, 4});
  auto shared = std::make_shared<int>(5);
  std::unordered_map<int, unsigned long> table{{1, 10}};
  std::set<long> set{7};
  std::list<const char*> list{"item"};
  std::deque<short> deque{8, 9};
  std::optional<int> maybe = 6;
  std::variant<int, double> either = 2.5;
  std::tuple<int, char> tuple{1, 'c'};
  std::string text = "text";
  std::size_t length = text.size();
  Stack<long> stack;
  auto [first, second] = *ages.begin();
  auto add = [length, &text](int more) {
    return length + text.size() + more;  // lambda
  };
  look(&words, &ages, &owned, &shared, &table, &set, &list, &deque, &maybe, &either, &tuple, &text, &stack, &second);
  return add(first.size()) != 11;
}
