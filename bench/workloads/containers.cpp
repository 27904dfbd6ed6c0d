// The standard containers and algorithms, as application code uses them.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <string>
#include <unordered_map>
#include <vector>

namespace {

std::uint64_t sort_records(std::mt19937& random) {
  struct Record {
    unsigned key;
    unsigned value;
  };
  std::vector<Record> records(400000);
  for (Record& record : records) record = {unsigned(random() % 100000), unsigned(random())};
  std::sort(records.begin(), records.end(), [](Record a, Record b) { return a.value < b.value; });
  std::stable_sort(records.begin(), records.end(), [](Record a, Record b) { return a.key < b.key; });
  return std::accumulate(records.begin(), records.end(), std::uint64_t{0},
                         [](std::uint64_t sum, Record record) { return sum * 33 + record.value; });
}

std::uint64_t count_words(std::mt19937& random) {
  std::unordered_map<std::string, int> counts;
  for (int i = 0; i < 600000; i++) {
    std::string word;
    for (int length = 2 + random() % 4; length > 0; length--) word += char('a' + random() % 8);
    ++counts[word];
  }
  const std::map<std::string, int> ordered(counts.begin(), counts.end());
  std::uint64_t sum = 0;
  for (const auto& [word, count] : ordered) sum = sum * 31 + word.size() * count;
  return sum;
}

std::uint64_t shortest_paths(std::mt19937& random) {
  using Edge = std::pair<int, int>;  // a length and a node
  const int size = 60000;
  std::vector<std::vector<Edge>> edges(size);
  for (auto& from : edges) {
    for (int i = 0; i < 6; i++) {
      const int length = 1 + random() % 100;
      from.emplace_back(length, random() % size);
    }
  }
  std::vector<int> distances(size, -1);
  std::priority_queue<Edge, std::vector<Edge>, std::greater<>> frontier;
  for (frontier.emplace(0, 0); !frontier.empty();) {
    const auto [distance, node] = frontier.top();
    frontier.pop();
    if (distances[node] >= 0) continue;
    distances[node] = distance;
    for (const auto& [length, next] : edges[node]) frontier.emplace(distance + length, next);
  }
  return std::accumulate(distances.begin(), distances.end(), std::uint64_t{0});
}

struct Step {
  virtual ~Step() = default;
  virtual unsigned apply(unsigned value) const = 0;
};

template <class Operation>
struct StepWith final : Step {
  explicit StepWith(unsigned operand) : operand(operand) {}
  unsigned apply(unsigned value) const override { return Operation()(value, operand); }
  unsigned operand;
};

std::uint64_t run_steps(std::mt19937& random) {
  std::deque<std::unique_ptr<Step>> steps;
  unsigned value = 1;
  for (int i = 0; i < 200000; i++) {
    if (i % 3) {
      steps.push_back(std::make_unique<StepWith<std::plus<>>>(random()));
    } else {
      steps.push_back(std::make_unique<StepWith<std::bit_xor<>>>(random()));
    }
    if (steps.size() > 80) steps.pop_front();
    for (const auto& step : steps) value = step->apply(value);
  }
  return value;
}

}  // namespace

int main() {
  std::mt19937 random(1);
  for (auto part : {sort_records, count_words, shortest_paths, run_steps}) {
    std::printf("%llu\n", static_cast<unsigned long long>(part(random)));
  }
}
