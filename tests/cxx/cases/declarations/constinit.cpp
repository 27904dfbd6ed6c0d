int later();
__constinit int fine = 1 + 2;
__constinit int late = later();  // error: not a constant expression
void f() { __constinit int local = 0; }  // error: only a static
