// What code that manages its own memory tells AddressSanitizer. In other builds all of this is nothing.
#pragma once

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define QUERN_SANITIZED
#endif
#endif

namespace quern {

#ifdef ASAN_POISON_MEMORY_REGION
inline constexpr bool kChecksAddresses = true;
inline void poison(const char* begin, const char* end) { __asan_poison_memory_region(begin, end - begin); }
inline void unpoison(const char* begin, const char* end) { __asan_unpoison_memory_region(begin, end - begin); }
#else
inline constexpr bool kChecksAddresses = false;
inline void poison(const char* /*begin*/, const char* /*end*/) {}
inline void unpoison(const char* /*begin*/, const char* /*end*/) {}
#endif

#ifdef QUERN_SANITIZED
inline constexpr bool kIsSanitized = true;
#else
inline constexpr bool kIsSanitized = false;
#endif

}  // namespace quern
