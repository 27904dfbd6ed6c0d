// __VA_OPT__ looks at the expanded arguments, and takes part in # and ##.
// MODE: preprocess
// OPTIONS: -std=c2x
#define NOTHING
#define list(first, ...) [first __VA_OPT__(, __VA_ARGS__)]
#define text(a, ...) #__VA_OPT__(a##_id (a) __VA_ARGS__)
#define glue(a, ...) a##__VA_OPT__(_b c)##d
#define hollow(a, ...) __VA_OPT__(x a##a)##y
list(1) list(1,) list(1, NOTHING) list(1, 2, 3)
text(row) text(row, NOTHING 4)
glue(k) glue(k, 1) hollow(, 1)
// OUTPUT: [1 ] [1 ] [1 ] [1 , 2, 3]
// OUTPUT: "" "row_id (row) 4"
// OUTPUT: kd k_b cd x y
