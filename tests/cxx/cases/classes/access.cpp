class Base {
  int secret;
  using Hidden = int;
  Hidden reveal();
  friend struct Pal;
  friend int peek(Base&);
  template <class T>
  friend int spy(T&);
  struct Nested {
    int get(Base& b) { return b.secret; }
  };

 protected:
  int shared;
  static int common;
  Base() {}

 public:
  int open;
};
Base::Hidden Base::reveal() { return [this] { return secret; }(); }
struct Pal {
  struct Inner { Base::Hidden get(Base& b) { return b.secret; } };
};
int peek(Base& b) { return b.secret; }
template <class T>
int spy(T& b) { return b.secret; }
int used(Base& b) { return spy(b); }

struct Heir : Base {
  int own(Heir& other) { return shared + other.shared + Base::common; }
  int foreign(Base& other) { return other.shared; }  // error: protected
  int pry() { return secret; }                       // error: private
  friend int through_heir(Heir& heir) { return heir.shared + common; }
};
class Closed : Base {
  Base* up() { return this; }

 public:
  using Base::shared;
};
int outside(Base& b, Closed& c) {
  Base::Hidden n = 0;  // error: private
  Base* up = &c;       // error: inaccessible base
  Base made;           // error: protected
  return c.shared + c.open;  // error: inaccessible base
}

struct Left : Base {};
struct Both : Left, Heir {};
Base* ambiguous(Both* both) { return both; }  // error: ambiguous base

template <class T>
struct Reader { int read(); };
class Diary {
  int page = 1;
  template <class T>
  friend int Reader<T>::read();
};
template <class T>
int Reader<T>::read() { return Diary().page; }
int read_once() { return Reader<char>().read(); }
