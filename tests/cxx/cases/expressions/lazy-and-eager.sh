# Leaving the library's unused bodies unparsed changes nothing in the object.
cat > program.cpp <<'END'
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

int main() {
  std::map<std::string, std::vector<int>> table{{"a", {3, 1, 2}}};
  auto shared = std::make_shared<std::string>("b");
  std::sort(table["a"].begin(), table["a"].end());
  std::cout << *shared + std::to_string(table["a"][0]) << std::endl;
}
END
for level in -O0 -O2; do
  quern c++ $level -c program.cpp -o lazy.o
  quern c++ $level -fparse-everything -c program.cpp -o eager.o
  cmp lazy.o eager.o
done
