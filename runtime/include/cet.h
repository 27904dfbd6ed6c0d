/* For assembly sources: marks the object as fit for -fcf-protection, and defines the instruction that starts a function. */
#ifndef _CET_H_INCLUDED
#define _CET_H_INCLUDED

#ifdef __ASSEMBLER__

#if defined __CET__ && (__CET__ & 1)
#define _CET_ENDBR endbr64
#else
#define _CET_ENDBR
#endif

#ifdef __CET__
.pushsection .note.gnu.property, "a"
.balign 8
.long 4, 16, 5 /* the sizes of the name and of the contents; NT_GNU_PROPERTY_TYPE_0 */
.asciz "GNU"
.long 0xc0000002, 4, __CET__ & 3, 0 /* GNU_PROPERTY_X86_FEATURE_1_AND, its size, its bits, padding */
.popsection
#endif

#endif
#endif
