// An alias may name an indirect function, and an inline function by its asm label.
// SKIP-ENGINE: interpreter it has no indirect functions
static inline int labelled(void) __asm__("label");
static inline int labelled(void) { return 1; }
int by_label(void) __attribute__((alias("label")));

static int chosen(void) { return 2; }
static void* choose(void) { return chosen; }
int indirect(void) __attribute__((ifunc("choose")));
int by_ifunc(void) __attribute__((alias("indirect")));

int main(void) { return by_label() != 1 || by_ifunc() != 2; }
