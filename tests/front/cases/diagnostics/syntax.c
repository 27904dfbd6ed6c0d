// The parser reports a mistake and finds its place again.
int missing_semicolon(void) { return 1 }  // error: expected ';' before
int missing_operand = 1 + ;               // error: expected
void unclosed(void) {
  int a = (1 + 2;  // error: expected ')'
  if (a) a = ] 2;  // error: expected
  a = absent;      // error: 'absent' is undeclared
}
struct last { int member };  // warning: no semicolon at the end
_Decimal32 price;            // error: not supported
int after = also_absent;     // error: undeclared
