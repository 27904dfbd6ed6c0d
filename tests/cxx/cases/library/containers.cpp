// Containers and algorithms.
// LEVELS: -O0
#include <algorithm>
#include <array>
#include <bitset>
#include <deque>
#include <forward_list>
#include <list>
#include <map>
#include <numeric>
#include <queue>
#include <set>
#include <string>
#include <unordered_map>
#include <valarray>
#include <vector>

#include "check.h"

constexpr std::array kPrimes{2, 3, 5, 7};
static_assert(kPrimes.back() == 7 && std::max({1, 9, 4}) == 9 && std::gcd(12, 18) == 6);

int main() {
  std::vector<int> numbers(50);
  std::iota(numbers.rbegin(), numbers.rend(), 1);
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::remove_if(numbers.begin(), numbers.end(), [](int n) { return n % 5; }), numbers.end());
  CHECK(std::accumulate(numbers.begin(), numbers.end(), 0) == 275 && std::binary_search(numbers.begin(), numbers.end(), 35));

  std::vector<std::string> words{"pear", "fig", "plum", "kiwi"};
  std::stable_sort(words.begin(), words.end(), [](auto& a, auto& b) { return a.size() < b.size(); });
  CHECK(words == std::vector<std::string>{"fig", "pear", "plum", "kiwi"});

  std::map<std::string, int, std::less<>> ordered{{"b", 2}, {"a", 1}};
  const auto [place, is_new] = ordered.try_emplace("a", 9);
  auto node = ordered.extract("b");
  node.key() = "c";
  ordered.insert(std::move(node));
  CHECK(!is_new && place->second == 1 && ordered.find("c")->second == 2);
  std::unordered_map<std::string, std::multiset<int>> groups;
  for (int n : numbers) groups[n % 2 ? "odd" : "even"].insert(n % 3);
  CHECK(groups.size() == 2 && groups.at("odd").count(2) == 2);

  std::deque<char> deque(1000, 'x');
  deque.push_front('y');
  std::list list{3, 1, 2};
  list.sort(std::greater{});
  std::forward_list<int> single(list.begin(), list.end());
  single.reverse();
  std::priority_queue<int> heap(numbers.begin(), numbers.end());
  CHECK(deque[0] == 'y' && list.front() == 3 && single.front() == 1 && heap.top() == 50);

  std::vector<bool> flags(70);
  flags[69].flip();
  const std::valarray<double> values{1, 2, 3};
  CHECK(flags.back() && (std::bitset<70>("101") << 67).count() == 2 && (values * values + 1.0).sum() == 17);
}
