// Tokens that meet only through macros are printed apart.
// MODE: preprocess
#define same(x) x
#define NOTHING
#define HASH #
same(+)+ same(-)> same(a)b same(1).5 same(1e)+2 same(L)"s" same(/)* same(/)/ same(<)<= same(.)5 .NOTHING.NOTHING.
same(%): same(()) same(a)[same(1)]
HASH define not_a_directive
// OUTPUT: + + - > a b 1 .5 1e +2 L "s" / * / / < <= . 5 . . .
// OUTPUT: % : () a[1]
// OUTPUT:  # define not_a_directive
