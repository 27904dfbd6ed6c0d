# The system's headers give the same tokens as with gcc.
source "$CASES/inputs/compare.sh"
# gcc's own headers, so that only the preprocessors differ.
own=(-isystem "$(gcc -print-file-name=include)")
printf '#include <%s.h>\n' assert ctype errno fcntl math pthread signal stdio stdlib string sys/socket unistd >t.c
printf 'int f(int x) { assert(isalpha(x)); return htons(errno) + S_IRWXU; }\n' >>t.c
same_tokens "${own[@]}" -D_GNU_SOURCE t.c
same_tokens "${own[@]}" -std=c99 -O2 t.c
