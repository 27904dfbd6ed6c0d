// xxHash, inlined. The header is heavy, so only the files that hash include this one.
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>
