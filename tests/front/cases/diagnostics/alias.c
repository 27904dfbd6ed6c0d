void other(void) __attribute__((alias("absent")));  // error: which this file does not define
