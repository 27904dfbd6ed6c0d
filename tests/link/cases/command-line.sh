# What build systems ask, response files, and mistakes in the command.
source "$ROOT/tests/link/cases/inputs/common.sh"

quern ld -m elf_x86_64 -v | has GNU
quern ld --version | has GNU
quern ld --help >help
for text in ': supported targets:.* elf' no-whole-archive version-script --push-state; do has "$text" help; done

object 'a b.s' '.globl _start; _start: mov $60, %eax; xor %edi, %edi; syscall'
echo "'a b.o' -o \"the program\" @more" >words
echo '--build-id=0x0123 --dependency-file deps' >more
quern ld @words
'./the program'
readelf -n 'the program' | has 'Build ID: 0123$'
has '^the\\ program:' deps

fails 'no input files' quern ld
fails "unrecognized option '--frob'" quern ld --frob 'a b.o'
fails "unrecognized option '-z frob'" quern ld -z frob 'a b.o'
fails "option '-o' needs a value" quern ld 'a b.o' -o
fails "unsupported value 'elf_i386'" quern ld -m elf_i386 'a b.o'
fails 'cannot find -lnothing' quern ld 'a b.o' -lnothing
fails 'cannot open nothing.o: No such file' quern ld nothing.o
