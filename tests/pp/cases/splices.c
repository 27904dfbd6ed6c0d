// A backslash at the end of a line joins it to the next, anywhere.
// MODE: preprocess
#def\
ine LO\
NG(a\
) a +\
+ 1\
2
LONG(x) "a\
b" '\\
n' <\
<\
= /\
* comment *\
/ L\
"wide" __LINE__
// OUTPUT: x ++ 12 "ab" '\n' <<= L"wide" 16
