// A class with 2^34 paths to its first base: nothing that is asked about it may walk them all.
// MODE: syntax
// OPTIONS: -std=c++20
namespace first {
struct Root {
  Root();
  virtual int kind();
  operator int() const;
  int value;

 protected:
  int guarded();
};
int found_by_argument(Root&);
}  // namespace first

template <int N, class Root> struct Joined;
template <int N, class Root> struct Left : virtual Joined<N - 1, Root> { int kind() override; };
template <int N, class Root> struct Right : virtual Joined<N - 1, Root> { int kind() override; };
template <int N, class Root> struct Joined : Left<N, Root>, Right<N, Root> { int kind() override; };
template <class Root> struct Joined<0, Root> : Root {};

struct Last : Joined<34, first::Root> {
  virtual int other();
  int reach() { return guarded(); }
};

int ask(Last& last) {
  const Last constant;
  const int converted = last;
  auto& [value] = last;
  last.guarded();  // error: protected
  return found_by_argument(last) + converted + value + last.reach();
}
