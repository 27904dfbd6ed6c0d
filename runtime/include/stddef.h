/* Common definitions (C23 7.21). The C library asks for single names by defining __need_size_t and the like. */
#if !defined __need_size_t && !defined __need_ptrdiff_t && !defined __need_wchar_t && !defined __need_wint_t && \
    !defined __need_NULL && !defined _STDDEF_H
#define _STDDEF_H
#define __need_size_t
#define __need_ptrdiff_t
#define __need_wchar_t
#define __need_NULL
#define __QUERN_NEED_ALL_STDDEF
#endif

#if defined __need_ptrdiff_t && !defined _PTRDIFF_T
#define _PTRDIFF_T
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif
#undef __need_ptrdiff_t

#if defined __need_size_t && !defined _SIZE_T
#define _SIZE_T
#define __size_t /* Keeps <glob.h> from declaring a type of this name. */
typedef __SIZE_TYPE__ size_t;
#endif
#undef __need_size_t

#if defined __need_wchar_t && !defined _WCHAR_T && !defined __cplusplus
#define _WCHAR_T
typedef __WCHAR_TYPE__ wchar_t;
#endif
#undef __need_wchar_t

#if defined __need_wint_t && !defined _WINT_T
#define _WINT_T
typedef __WINT_TYPE__ wint_t;
#endif
#undef __need_wint_t

#ifdef __need_NULL
#undef __need_NULL
#undef NULL
#ifdef __cplusplus
#define NULL __null
#else
#define NULL ((void *)0)
#endif
#endif

#ifdef __QUERN_NEED_ALL_STDDEF
#undef __QUERN_NEED_ALL_STDDEF
#define offsetof(type, member) __builtin_offsetof(type, member)

#if __STDC_VERSION__ >= 201112L || __cplusplus >= 201103L
typedef struct {
  long long __integer;
  long double __floating;
} max_align_t;
#endif

#if __cplusplus >= 201103L
typedef decltype(nullptr) nullptr_t;
#elif __STDC_VERSION__ > 201710L
typedef __typeof__(nullptr) nullptr_t;
#define unreachable() __builtin_unreachable()
#endif
#endif
