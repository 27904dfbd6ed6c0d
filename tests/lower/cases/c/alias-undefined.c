// An alias needs a definition in the same file.
int other(void) __attribute__((alias("elsewhere")));  // error: 'other' is an alias of 'elsewhere'
