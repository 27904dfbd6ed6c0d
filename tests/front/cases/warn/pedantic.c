// OPTIONS: -std=gnu99 -pedantic
#define REST(rest...) rest         // warning: a name for a macro's variable arguments
struct empty {};                   // warning: no named member
struct open { int size, items[]; };
struct nested { struct open open; };  // warning: has a flexible array member
struct anonymous { union { int a; }; };  // warning: before C11
enum later;                        // warning: ahead of its enumerators
enum wide { big = 1ll << 40 };     // warning: beyond the range
int none[2] = {};                  // warning: an empty initializer
int range[4] = {[0 ... 2] = 1};    // warning: a range of elements
__int128 huge;                     // warning: '__int128'
_Alignas(8) int aligned;           // warning: '_Alignas' is an extension before C11
union either { int a; float b; };

void statements(int n, void* data) {
  switch (n) { case 1 ... 3: break; }  // warning: a range of cases
  n = n ?: 1;                          // warning: no middle operand
  n = ((union either)n).a;             // warning: a cast to a struct or union
  (void)(void (*)(void))data;          // warning: pointers to code and to data
  data = &&end;                        // warning: the address of a label
  goto* data;                          // warning: a computed goto
end:
}  // warning: a label at the end

__extension__ __int128 excused;
int standard[4] = {[1] = 1};
void quiet(_Bool flag, long long n) {
  n = __extension__(n ?: flag);
  void (*none)(void) = (void (*)(void))0;
  if (none != (void*)0) (void)(int){1};
}
