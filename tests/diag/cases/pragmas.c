// `#pragma GCC diagnostic` applies from its line on, and a pop restores what held at its push.
// MODE: syntax
#warning one  // warning: one
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wcpp"
#pragma GCC diagnostic error "-Wundef"
#warning two
#pragma GCC diagnostic push
#pragma GCC diagnostic warning "-Wcpp"
#warning three  // warning: three
#pragma GCC diagnostic pop
#warning four
#if UNSET  // error: not defined
#endif
#pragma GCC diagnostic pop
#if UNSET
#endif
#warning five  // warning: five
#pragma GCC diagnostic loud  // warning: expects push
int declared;
