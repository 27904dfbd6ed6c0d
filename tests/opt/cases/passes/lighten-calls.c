// MODE: ir
// OPTIONS: -O2 --opt-verify
int printf(const char*, ...);
int fprintf(void*, const char*, ...);
int __printf_chk(int, const char*, ...);
double floor(double);

int f(void* stream, const char* text) {
  printf("line\n");
  __printf_chk(1, "%s\n", text);
  fprintf(stream, "several");
  fprintf(stream, "%s", text);
  printf("x");
  return printf("used\n");
}
// CONTAINS: @puts
// CONTAINS: @puts
// CONTAINS: @fwrite
// CONTAINS: @fputs
// CONTAINS: @putchar
// CONTAINS: @printf

float g(float x) { return floor(x); }
// CONTAINS: @floorf
// LACKS: fconvert
