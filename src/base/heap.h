// Puts malloc's heap on huge pages. A small compilation touches a few hundred pages once each, and clearing one huge
// page costs less than faulting in and releasing those.
#pragma once

namespace quern {

// Call it once, first thing in main().
void use_huge_pages_for_heap();
// Extends that to what the heap has grown by since. It makes no system call unless it has.
void follow_heap_growth();

}  // namespace quern
