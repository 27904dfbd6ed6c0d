// The ## operator, placemarkers, and the comma that GNU C removes.
// MODE: preprocess
#define join(a, b) a##b
#define join3(a, b, c) a ## b ## c
#define XY found
#define X wrong
#define two_hashes # ## #
#define call(f, ...) f(0, ##__VA_ARGS__)
#define only(...) g(0, ##__VA_ARGS__)
#define named(f, rest...) f(0, ##rest)
join(X, Y) join(,) join(X,) join(a b, c d) join3(1, e, +) join3(, , z) join3(<, <, =) join(L, "s") join(., 5)
two_hashes join(in, t)
call(f) call(f,) call(f, 1, X) only() only(2) named(f) named(f, 3)
// OUTPUT: found wrong a bc d 1e+ z <<= L"s" .5
// OUTPUT: ## int
// OUTPUT: f(0) f(0,) f(0, 1, wrong) g(0) g(0,2) f(0) f(0, 3)
