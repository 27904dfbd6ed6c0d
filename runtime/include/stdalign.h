/* Alignment (C17 7.15). The names are keywords in C23 and C++. */
#ifndef _STDALIGN_H
#define _STDALIGN_H

#if !defined __cplusplus && !(__STDC_VERSION__ > 201710L)
#define alignas _Alignas
#define alignof _Alignof
#define __alignas_is_defined 1
#define __alignof_is_defined 1
#endif

#endif
