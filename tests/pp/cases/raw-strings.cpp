// Raw strings keep splices and trigraphs, and a suffix belongs to its literal unless it is a macro.
// MODE: preprocess
// OPTIONS: -std=c++14 -Wno-literal-suffix
#define FORMAT "d"
#define _unit wrong
#define text(x) #x
R"x(a\
b??=)")x" ??< "%"FORMAT "s"_unit 1'000_unit text(R"(1
2)")
#if (1 and not 0) bitor true
vector<::name> a->*b
#endif
// OUTPUT: R"x(a\
// OUTPUT: b??=)")x" { "%""d" "s"_unit 1'000_unit "R\"(1\n2)\""
// OUTPUT: vector<::name> a->*b
