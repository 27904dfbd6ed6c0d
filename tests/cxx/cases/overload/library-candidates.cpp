// The library's templates for other types are counted, not listed.
#include <string>
struct Point {};
Point operator+(Point, Point);                     // note: argument 1 is an lvalue of type 'std::string'
void add(std::string text) { text + Point(); }     // error: no match for 'operator+'  // note: of the library's candidates
