// Catch2, with its own main: sections, generators, matchers and typed tests.
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include <deque>
#include <numeric>

TEST_CASE("sums of the first numbers") {
  const int count = GENERATE(range(1, 6));
  std::vector<int> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);
  SECTION("follow the formula") {
    REQUIRE(std::accumulate(numbers.begin(), numbers.end(), 0) == count * (count + 1) / 2);
  }
  SECTION("include one") { CHECK_THAT(numbers, Catch::VectorContains(1)); }
}

TEMPLATE_TEST_CASE("sequences check their bounds", "", std::vector<int>, std::deque<double>, std::string) {
  const TestType empty;
  REQUIRE_THROWS_AS(empty.at(0), std::out_of_range);
  CHECK(0.1 + 0.2 == Approx(0.3));
}
