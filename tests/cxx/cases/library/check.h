// Makes main() return the line of the first check that fails.
#pragma once

#define CHECK(...) \
  if (!(__VA_ARGS__)) return __LINE__

#define CHECK_THROWS(Exception, ...) \
  try {                              \
    (void)(__VA_ARGS__);             \
    return __LINE__;                 \
  } catch (const Exception&) {       \
  }
