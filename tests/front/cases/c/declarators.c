// Declarators nest, and later declarations complete the types of earlier ones.
#include "../../../lower/cases/check.h"

static int table[2][3] = {{1, 2, 3}, {4, 5, 6}};
static int (*row(int index))[3] { return &table[index]; }
static int (*(*choose(void))(int))[3] { return row; }
static int last(int values[static const 3]) { return values[2]; }

extern int completed[];
int completed[4];
extern int completed[];
int tentative, tentative;
int tentative = 3;

int prototyped(double);
int prototyped();
typedef int Function(double);
Function prototyped;
int prototyped(double value) { return value * 2; }

inline int doubled(int value) { return value * 2; }
extern int doubled(int);

typedef int Pair[2];
int long unsigned static const long any_order = 1;

int main(void) {
  CHECK((*choose()(1))[2] == 6 && last(*row(0)) == 3 && (***choose)() == row && 1[table][0] == 4);
  CHECK(sizeof completed == 16 && tentative == 3 && prototyped(2) == 4);
  int (*volatile outlined)(int) = doubled;
  CHECK(outlined(4) == 8);
  CHECK(sizeof(int (*[3])[5]) == 24 && sizeof(*(int (*)[5])0) == 20 && sizeof any_order == 8);
  const Pair pair = {1, 2};
  CHECK(_Generic(&pair[0], const int*: 1, default: 0));
}
