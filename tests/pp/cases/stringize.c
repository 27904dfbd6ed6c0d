// The # operator: spacing, escapes, and operands that are not expanded.
// MODE: preprocess
#define text(...) #__VA_ARGS__
#define expanded(...) text(__VA_ARGS__)
#define NOTHING
#define boxed(x) [x]
#define spaced(x) [ x ]
text(  a  +/**/b
  c ) text() text(NOTHING) text("q\n" '\\' '"' \n) text(a, b ,c) text(<: %:%: :>)
expanded(a NOTHING+b) expanded(boxed( a )) expanded(spaced()) expanded(boxed(NOTHING a)) expanded(boxed(a NOTHING))
expanded(-NOTHING-)
// OUTPUT: "a + b c" "" "NOTHING" "\"q\\n\" '\\\\' '\"' \n" "a, b ,c" "<: %:%: :>"
// OUTPUT: "a +b" "[a]" "[ ]" "[ a]" "[a ]"
// OUTPUT: "--"
