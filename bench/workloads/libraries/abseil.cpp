// Abseil: containers, strings, status and time.
#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <absl/status/statusor.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <absl/time/time.h>

#include <iostream>

absl::StatusOr<int> parse(absl::string_view text) {
  int number = 0;
  if (absl::SimpleAtoi(text, &number)) return number;
  return absl::InvalidArgumentError(absl::StrCat("not a number: ", text));
}

int main() {
  absl::flat_hash_map<std::string, int> counts;
  for (const absl::string_view word : absl::StrSplit("rye 12 oat rye 7 oat rye", ' ')) ++counts[word];
  const absl::btree_map<std::string, int> sorted(counts.begin(), counts.end());
  std::cout << absl::StrJoin(sorted, ", ", absl::PairFormatter("=")) << '\n';

  absl::InlinedVector<int, 2> numbers;
  for (const auto& [word, count] : sorted) {
    const absl::StatusOr<int> number = parse(word);
    number.ok() ? numbers.push_back(*number * count) : void(std::cout << number.status() << '\n');
  }
  std::cout << absl::StrFormat("%s %08.3f %s\n", absl::StrJoin(numbers, "+"), 2.5,
                               absl::FormatDuration(absl::Minutes(90)));
}
