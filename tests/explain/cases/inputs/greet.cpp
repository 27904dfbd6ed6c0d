#include <iostream>
#include <vector>

template <class T>
T sum(const std::vector<T>& values) {
  T result{};
  for (const T& value : values) result += value;
  return result;
}

int main() {
  std::vector<int> values{1, 2, 3};
  double mean = sum(values) / 3;
  std::cout << "mean " << mean << std::endl;
}
