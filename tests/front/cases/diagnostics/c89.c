/* OPTIONS: -std=c89 -Wimplicit-function-declaration */
void loop(void) {
  for (int i = 0; i < 2; i++) {} /* error: needs C99 */
  undeclared();                  /* warning: implicit declaration */
}
