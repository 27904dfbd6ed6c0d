// OPTIONS: -std=c++20 -pthread
#include <algorithm>
#include <atomic>
#include <bit>
#include <cassert>
#include <chrono>
#include <latch>
#include <list>
#include <map>
#include <numbers>
#include <ranges>
#include <source_location>
#include <span>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

namespace views = std::views;

template <std::ranges::input_range Range> std::string joined(Range&& range) {
  std::ostringstream out;
  for (const auto& item : range) out << item << ' ';
  return out.str();
}

void use_ranges() {
  auto odd_squares = views::iota(1) | views::filter([](int n) { return n % 2; }) | views::transform([](int n) { return n * n; });
  assert(joined(odd_squares | views::drop(1) | views::take(3)) == "9 25 49 ");
  const std::map<std::string, int> ages{{"b", 2}, {"a", 1}};
  assert(joined(ages | views::keys | views::reverse) == "b a ");
  std::vector<std::vector<int>> rows{{3, 1}, {}, {2}};
  assert(joined(rows | views::join | views::take_while([](int n) { return n != 2; })) == "3 1 ");
  std::string words;
  for (const auto word : std::string_view("to be or") | views::split(' ')) words += std::string(word.begin(), word.end());
  assert(words == "tobeor");
  std::ranges::sort(rows, std::ranges::greater(), &std::vector<int>::size);
  assert(rows[0].size() == 2 && std::ranges::max(rows[0]) == 3 && std::erase(rows[0], 3) == 1);
  std::istringstream in("4 5");
  assert(joined(std::ranges::istream_view<int>(in)) == "4 5 ");
  static_assert(std::ranges::contiguous_range<std::string> && !std::ranges::random_access_range<std::list<int>>);
}

unsigned line_of_caller(std::source_location place = std::source_location::current()) { return place.line(); }

int main() {
  use_ranges();
  int cells[] = {1, 2, 3, 4};
  const std::span middle = std::span(cells).subspan<1, 2>();
  assert(middle.extent == 2 && joined(middle) == "2 3 " && std::as_bytes(middle).size() == 8);
  static_assert(std::bit_cast<unsigned>(1.0f) == 0x3f800000 && std::popcount(7u) == 3 && std::bit_ceil(5u) == 8);
  static_assert(std::numbers::pi > 3.14 && std::chrono::weekday(std::chrono::year(2000) / 1 / 1) == std::chrono::Saturday);

  assert(line_of_caller() == __LINE__);
  constexpr std::source_location here = std::source_location::current();
  assert(here.function_name() == std::string("int main()") && std::string(here.file_name()).ends_with("library.cpp"));

  std::atomic<int> rounds = 0;
  {
    std::latch started(1);
    std::jthread worker([&](std::stop_token token) {
      started.count_down();
      while (!token.stop_requested()) std::this_thread::yield();
      ++rounds;
    });
    started.wait();
  }
  assert(rounds == 1);

  struct A { int x; char y; };
  struct B { int p; char q; };
  static_assert(std::is_corresponding_member(&A::y, &B::q) && !std::is_corresponding_member(&A::x, &B::q));
  static_assert(std::is_pointer_interconvertible_with_class(&A::x) && !std::is_pointer_interconvertible_with_class(&A::y));
}
