// Directives are found in skipped text only at the start of a logical line.
// MODE: preprocess
#if 0
don't stop at "/*" or '"'
#else
one
#endif
#if 0
/*
#else
*/ x #else
x \
#else
// \
#else
#bogus 'open
#if 1 / 0
#else
#endif
/* a */ /* b
*/ %: /* c */ elif 1
two
#elif 1 / 0
#endif
#ifdef UNSET
R"(
#else
)"
#elifndef UNSET
three
#endif
// OUTPUT: one
// OUTPUT: two
// OUTPUT: three
