/* Every command. */
OUTPUT_FORMAT(elf64-x86-64, "elf64-x86-64") OUTPUT_ARCH(i386:x86-64)
SEARCH_DIR(".") ENTRY(_start) EXTERN(function, variable)
GROUP ( libpeer.a AS_NEEDED ( -lpeer ) )
INPUT(-l:libpeer.so)
PROVIDE(provided = table + 0x10 - 010);
other = provided;
VERSION { V1 { global: table; local: *; }; }
