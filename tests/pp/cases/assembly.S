// In assembly, unknown directives are comments, and $ and ' are ordinary characters.
// MODE: preprocess
#define SIZE 8
#define LOAD(r) mov $SIZE, %r; # x
# it's a comment
  LOAD(eax)
local$1:
  movb $'a, SIZE(%rsp)
// OUTPUT:  # it's a comment
// OUTPUT:   mov $8, %eax; # x
// OUTPUT: local$1:
// OUTPUT:   movb $'a, 8(%rsp)
