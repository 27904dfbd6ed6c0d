# Objects that no compiler writes get an error or a link, never a crash.
source "$ROOT/tests/support/script.sh"

# object TEXT: assembles odd.o, which has an entry point.
object() { printf '.globl _start\n_start: ret\n%s\n' "$1" | quern as -o odd.o; }
damage() { python3 "$CASES/../inputs/damage.py" odd.o "$@"; }

object '.section .debug_info; .zero 4000'
quern ld -r --compress-debug-sections=zlib odd.o -o packed.o
mv packed.o odd.o
damage .debug_info 8 0x400000000
fails 'section .debug_info claims an impossible size' quern ld odd.o

object '.section .debug_info, "", @nobits; .zero 4000'
quern ld --compress-debug-sections=zlib odd.o

object '.section .eh_frame, "aM", @progbits, 1; .long 4, 0'
quern ld odd.o

object '.quad _start; .data; .quad _start'
damage .rela.data info 1
fails 'two tables of relocations' quern ld odd.o

# A section that is not loaded never joins one that is.
object '.section odd, "awT", @progbits, unique, 1; .quad 1; .section odd, "T", @progbits, unique, 2; .quad 2'
quern ld odd.o
[[ $(quern dump -S a.out | grep -c ' odd$') == 2 ]]

# A default version that is only referred to.
object '.globl f; f: .quad "f@@V", "f@V"'
fails 'undefined symbol: f@V' quern ld odd.o
object '.quad "f@@V", "f@V"'
fails 'undefined symbol: f@V' quern ld odd.o --defsym=f=1
