// A program's own floorf may be written with floor, and its own static puts is not the library's.
// OPTIONS: -lm
int printf(const char*, ...);
double floor(double);

__attribute__((noinline)) static float round_down(float x) { return floor(x); }
float floorf(float x) { return round_down(x); }
__attribute__((noinline)) static int puts(const char* text) { return *text; }

volatile float input = 2.5f;
int main(void) {
  printf("printed\n");
  return floorf(input) != 2 || puts("") != 0;
}
// OUTPUT: printed
