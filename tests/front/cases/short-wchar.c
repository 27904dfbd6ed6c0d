// OPTIONS: -fshort-wchar
#include <stddef.h>
_Static_assert(sizeof L"a" == 4 && sizeof(wchar_t) == 2, "");
int main(void) { return L"ab"[1] != 'b' || (wchar_t)-1 < 0; }
