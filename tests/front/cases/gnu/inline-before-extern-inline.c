// With GNU C89's rules, an earlier declaration that is inline but not extern asks for the function's code.
// OPTIONS: -fgnu89-inline
inline int one(void);
extern inline int one(void) { return 1; }

extern inline int two(void);
extern inline int two(void) { return 0; }
int two(void) { return 2; }

int (*volatile functions[])(void) = {one, two};

int main(void) { return functions[0]() != 1 || functions[1]() != 2; }
