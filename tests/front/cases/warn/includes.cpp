// A standard name that is not declared leads to its header.
#include <cstddef>
std::vector<int> items;        // error: vector  // note: add '#include <vector>'
int size = strlen("");         // error: strlen  // note: add '#include <cstring>'
