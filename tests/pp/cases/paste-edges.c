// What gcc and clang both do where ## meets an empty argument in __VA_OPT__, or a comma from an argument.
// MODE: preprocess
#define before(a, ...) x ## __VA_OPT__(a q)
#define after(a, ...) __VA_OPT__(q a) ## y
#define twice(...) __VA_ARGS__ ## __VA_ARGS__
before(, 1) after(, 1) before(p, 1) after(p, 1)
twice(e,)
// OUTPUT: x q q y xp q q py
// OUTPUT: e,e,
