template <class T> class Box;
template <class T> T peek(const Box<T>&);
struct Inspector {
  static int look(const Box<int>&);
};

template <class T>
class Box {
  T value;
  friend T peek<>(const Box&);
  friend int Inspector::look(const Box<int>&);
  template <class U> friend class Box;
  template <class U> friend U take(Box<U>);
  friend bool operator==(const Box& a, const Box& b) { return a.value == b.value; }

 public:
  Box(T value) : value(value) {}
  template <class U> Box(const Box<U>& other) : value(other.value) {}
};
template <class T> T peek(const Box<T>& box) { return box.value; }
template <class U> U take(Box<U> box) { return box.value; }
int Inspector::look(const Box<int>& box) { return box.value; }

// A friend that is defined in a nested class has the rights of the class around that.
class View {
  class Iterator { friend View; int at = 0; };
  struct Sentinel { friend bool operator==(const Iterator& i, Sentinel) { return i.at == 0; } };
};

int main() {
  Box<int> a = 3;
  Box<long> b = a;
  return peek(a) != 3 || take(b) != 3 || Inspector::look(a) != 3 || !(a == 3);
}
