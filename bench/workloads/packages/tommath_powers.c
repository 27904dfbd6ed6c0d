// Modular powers, products, roots and decimal digits of large numbers, for as many rounds as the argument says.
#include "../text.h"
#include "tommath.h"

#define CHECK(call) require((call) == MP_OKAY, #call)

int main(int count, char** arguments) {
  require(count == 2, "give the number of rounds");
  static char digits[8192];
  mp_int modulus, number, large, root;
  CHECK(mp_init_multi(&modulus, &number, &large, &root, NULL));
  mp_set(&modulus, 7);
  CHECK(mp_expt_u32(&modulus, 400, &modulus));
  mp_set(&number, 12345);
  for (int round = atoi(arguments[1]); round > 0; round--) {
    CHECK(mp_sub_d(&modulus, round, &large));
    CHECK(mp_exptmod(&number, &large, &modulus, &number));
    CHECK(mp_expt_u32(&number, 12, &large));
    CHECK(mp_add_d(&large, round, &large));
    CHECK(mp_sqrt(&large, &root));
    CHECK(mp_gcd(&root, &modulus, &large));
    CHECK(mp_add(&number, &large, &number));
    CHECK(mp_to_radix(&root, digits, sizeof digits, NULL, 10));
  }
  printf("%.60s\n", digits);
  mp_clear_multi(&modulus, &number, &large, &root, NULL);
}
