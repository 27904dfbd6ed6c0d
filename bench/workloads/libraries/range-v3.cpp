// range-v3: views, actions and algorithms.
#include <iostream>
#include <map>
#include <range/v3/all.hpp>
#include <string>

namespace views = ranges::views;

int main() {
  auto triples = views::for_each(views::iota(1), [](int z) {
    return views::for_each(views::iota(1, z + 1), [=](int x) {
      return views::for_each(views::iota(x, z + 1),
                             [=](int y) { return ranges::yield_if(x * x + y * y == z * z, x + y + z); });
    });
  });
  std::cout << (triples | views::take(5)) << '\n';

  const std::string text = "the mill grinds the grain";
  auto words = text | views::split(' ') | ranges::to<std::vector<std::string>>();
  words |= ranges::actions::sort | ranges::actions::unique;
  for (const auto& [index, word] : words | views::enumerate) std::cout << index << word << ' ';
  const auto lengths =
      views::zip(words, words | views::transform(ranges::size)) | ranges::to<std::map<std::string, std::size_t>>();
  std::cout << ranges::accumulate(lengths | views::values, 0UL) << '\n';
  std::cout << (views::iota(0, 10) | views::chunk(4))
            << (views::concat(views::single(9), views::iota(0, 3)) | views::sliding(2)) << '\n';
}
