// The name after ~ may mean another type in the object's class, as in libstdc++ 15's nodes.
int destroyed;
struct Node {
  using value_type = int;
  ~Node() { ++destroyed; }
};
template <class T> struct Holder {
  using value_type = T;
  static void destroy(T* object) { object->~value_type(); }
};

int main() {
  union Room { Node node; ~Room() {} } room{};
  Holder<Node>::destroy(&room.node);
  return destroyed != 1;
}
