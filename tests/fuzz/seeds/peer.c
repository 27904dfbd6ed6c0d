// A little of everything that the linker treats in a way of its own.
int variable = 1, tentative;
const char* pointer = "merged";
_Thread_local int per_thread = 2;
extern _Thread_local int elsewhere __attribute__((weak));
int absent(void) __attribute__((weak));

static int chosen(void) { return per_thread + elsewhere; }
static int (*choose(void))(void) { return chosen; }
int indirect(void) __attribute__((ifunc("choose")));

__attribute__((constructor(200))) static void begin(void) { tentative = 3; }
__attribute__((section("listed"), used)) static const double entry = 1.5;
extern const double __start_listed[];

int function(void) { return indirect() + (absent ? absent() : *__start_listed); }
int main(void) { return function() + variable; }
