#include <string>
#include <vector>

namespace shapes {
struct Base { virtual ~Base() {} int id = 7; };
template <class T> struct Box : virtual Base {
  static inline int count = 3;
  T width;
  explicit Box(T given) : width(given) {}
  T area(const T& height, std::string label) const {
    return width * height + label.size();  // area
  }
};
int total = 11;
}  // namespace shapes

int main() {
  std::vector<std::string> words{"one", "two"};
  shapes::Box<int> box(6);
  shapes::Base* base = &box;
  try {
    throw box.area(2, "abc") + box.count;
  } catch (int caught) {
    return caught + base->id + shapes::total != 36;  // handler
  }
}
