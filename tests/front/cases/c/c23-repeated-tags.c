// A tag may be defined again in the same way, and the two types then mix.
// OPTIONS: -std=c23
// MODE: compile
enum Colour { red, green };
enum Colour { green = 1, red = 0 };
struct Pair { int a, b; } outer;

#define NODE struct Node { struct { int key; }; struct Node* next; int (*visit)(struct Node*); }
NODE;
NODE;

int mix(enum Colour* colour, int which) {
  enum Colour { red, green };
  static_assert(_Generic(colour, enum Colour*: true, default: false));
  struct Pair { int a, b; } inner = outer;
  return (which ? inner : outer).b;
}

enum Size { small };       // note: previous
enum Size { small = 2 };   // error: redefinition
struct Box { int a; };     // note: previous
struct Box { long a; };    // error: redefinition
