/* In C89 the newer keywords are ordinary names, types default to int, and a call declares its function. */
/* OPTIONS: -std=c89 */
static counter = 2;

twice(value) { return value * 2; }

main() {
  auto inline = 1, restrict = 2, typeof = 3, asm = 4;
  int quotient = 8 //* a division, not a line comment */ 2
      ;
  counter++;
  return !(inline + restrict + typeof + asm == 10 && quotient == 4 && twice(later()) == 6 && '??!' == '|');
}

later() { return counter; }
