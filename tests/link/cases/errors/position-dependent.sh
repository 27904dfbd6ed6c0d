# Code that assumes its address cannot go into a shared object.
source "$ROOT/tests/link/cases/inputs/common.sh"

object count.c 'int count; int *where(void) { return &count; }' -fno-pic
fails 'cannot be used in a shared object' cc -shared count.o
says "count.o, in function 'where': relocation R_X86_64_32 against 'count'" 'recompile it with -fPIC'
fails 'link with -no-pie' cc count.o
object text.s '.globl f; f: .quad f'
fails DT_TEXTREL cc -shared -Wl,-z,text text.o
object far.s '.globl _start; _start: mov $far, %eax'
fails 'out of range' quern ld far.o --defsym far=0x100000000
