// Before C++11, a destructor with no exception specification may throw.
// OPTIONS: -std=c++98
struct Throws {
  ~Throws() { throw 0; }
};
struct Holds {
  Throws member;
};

int main() {
  try {
    Holds holds;
  } catch (int status) {
    return status;
  }
  return 1;
}
