/* Aligned allocation under the names that go with the x86 intrinsics. */
#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED

#include <stdlib.h>

/* <stdlib.h> declares posix_memalign only in some modes. */
extern int __quern_memalign(void **, size_t, size_t) __asm__("posix_memalign");

static __inline__ void *_mm_malloc(size_t __size, size_t __alignment) {
  void *__block;
  if (__alignment != 0 && __alignment < sizeof(void *)) __alignment *= sizeof(void *);
  return __quern_memalign(&__block, __alignment, __size) == 0 ? __block : NULL;
}

static __inline__ void _mm_free(void *__block) { free(__block); }

#endif
