// Forms that gcc takes: empty statements after the value of a statement expression, and constant indices of a register
// array.
#define STATEMENT(x) x;

int main(void) {
  register int array[2] = {1, 2};
  register struct {
    int member[2];
  } record = {{3, 4}};
  array[0] = 5;
  return ({ STATEMENT(array[0] + record.member[1]); }) != 9;
}
