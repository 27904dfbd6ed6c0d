// An error inside a library is reported once, at the user's line, however late the template is instantiated.
#include "inputs/library.h"
template <class T> void mine(T t) {
  outer(t);  // error: 'first'
}
// note@*: the error is found here, in 'void inner<int>(int)'
int main() {
  mine(1);  // note: in 'void mine<int>(int)', needed here
}
