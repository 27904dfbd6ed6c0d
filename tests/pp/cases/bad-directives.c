// Each malformed directive gets one diagnostic, and the next line is read as usual.
// MODE: preprocess
#define           // error: no macro name
#define 1         // error: must be identifiers
#define defined   // error: cannot be used
#define A(x, x)   // error: duplicate macro parameter
#define B(x       // error: expected ')'
#define C(1)      // error: expected a parameter name
#define D(x) #y   // error: not followed by a macro parameter
#define E ## x    // error: either end
#define F(x) x##  // error: either end
#define G(...) __VA_OPT__(__VA_OPT__())  // error: may not appear
#define H(...) __VA_OPT__(x              // error: in parentheses
#define I __VA_ARGS__                    // warning: can only appear
#define J+1                              // warning: missing white space
#define K 1  +  2
#define K 1 /* the same */ + 2
#define K 1+2     // warning: redefined
#undef K L        // warning: extra tokens
#undef __FILE__   // warning: undefining
#include          // error: expects "FILENAME"
#include ""       // error: empty filename
#line x           // error: not a line number
#line 5 x         // error: not a valid file name
#frobnicate       // error: invalid preprocessing directive
#else             // error: without #if
#endif            // error: without #if
#if               // error: expected a value
#elif 1 2         // error: missing binary operator
#elif (1          // error: missing ')'
#elif 1 ? 2       // error: without following ':'
#elif 1 / 0       // error: division by zero
#elif 1.0         // error: not an integer
#elif "s"         // error: not valid
#elif 08          // error: invalid digit
#elif 1x          // error: invalid suffix
#elif ''          // error: empty character
#elif defined     // error: requires an identifier
#else
#else             // error: after #else
#endif label      // warning: extra tokens
#warning it's so  // warning: #warning it's so
#error stop here  // error: #error stop here
#pragma GCC poison gets
gets              // error: poisoned
#pragma GCC warning "mind"  // warning: mind
_Pragma(1)                  // error: parenthesized string
#define PAIR(a, b) a##b
PAIR(1)        // error: requires 2 arguments
PAIR(1, 2, 3)  // error: passed 3 arguments
PAIR(+, -)     // error: does not give a valid
#ifdef PAIR    // error: unterminated #ifdef
PAIR(1,        // error: unterminated argument list
