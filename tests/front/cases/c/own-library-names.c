/* In a strict dialect, the names that only POSIX or a later standard takes are the program's. */
/* OPTIONS: -std=c89 */
int ffs(int);
char* index(const char*, int);
double copysign(double, double);
static int calls;

void* alloca(unsigned long size) { return size ? &calls : 0; }

int main(void) {
  index("a", 'a');
  return ffs(1) != 7 || copysign(1, -1) != 8 || calls != 1 || alloca(1) != &calls;
}

int ffs(int bits) { return bits * 7; }
char* index(const char* text, int wanted) { return calls += *text == wanted, (char*)0; }
double copysign(double a, double b) { return 8 + a + b; }
