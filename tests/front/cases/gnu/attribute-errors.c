void gone(void) __attribute__((unavailable("use another")));
void also_gone(void) __attribute__((unavailable));
void also_gone(void) { gone(); }
void user(void) { gone(); }  // error: 'gone' is unavailable: use another

__attribute__((symver("name"))) void unversioned(void);        // error: not a valid argument
__attribute__((symver("a@V; .byte 1"))) void two_parts(void);  // error: not a valid argument
