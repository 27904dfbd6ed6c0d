// Pragmas for the compiler pass through on lines of their own; the preprocessor's own do not.
// MODE: preprocess
#define N 4
#define PRAGMA(x) _Pragma(#x)
#define same(x) x
#pragma pack(N)
#pragma message(N)
before PRAGMA(note "a\\b") after
same(_Pragma("in argument") x)
#pragma push_macro("N")
#undef N
N
#pragma pop_macro("N")
N
#pragma GCC diagnostic push
#ident "version"
// OUTPUT: #pragma pack(N)
// OUTPUT: #pragma message (4)
// OUTPUT: before
// OUTPUT: #pragma note "a\\b"
// OUTPUT:  after
// OUTPUT: #pragma in argument
// OUTPUT:  x
// OUTPUT: N
// OUTPUT: 4
// OUTPUT: #pragma GCC diagnostic push
// OUTPUT: #ident "version"
