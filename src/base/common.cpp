#include "base/common.h"

#include <cstdio>
#include <cstdlib>

namespace quern {

void internal_error(const char* what, const char* file, int line) {
  std::fprintf(stderr,
               "quern: internal error: %s (%s:%d)\n"
               "quern: this is a fault in Quern; please report it with the command and the output of -E\n",
               what, file, line);
  std::abort();
}

}  // namespace quern
