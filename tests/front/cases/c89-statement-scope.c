/* OPTIONS: -std=c89 */
int main(void) {
  if (sizeof(enum { five = 5 })) {}
  return five != 5;
}
