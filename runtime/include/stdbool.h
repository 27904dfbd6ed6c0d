/* Boolean type and values (C17 7.18). They are keywords in C23 and C++. */
#ifndef _STDBOOL_H
#define _STDBOOL_H

#ifdef __cplusplus
#define _Bool bool
#elif !(__STDC_VERSION__ > 201710L)
#define bool _Bool
#define true 1
#define false 0
#endif
#define __bool_true_false_are_defined 1

#endif
