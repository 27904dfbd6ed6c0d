// Boost.Multiprecision: big integers, rationals and floating numbers.
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <boost/multiprecision/cpp_dec_float.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <iomanip>
#include <iostream>

namespace mp = boost::multiprecision;

int main() {
  mp::cpp_int factorial = 1;
  mp::cpp_rational harmonic = 0;
  for (int n = 1; n <= 40; ++n) {
    factorial *= n;
    harmonic += mp::cpp_rational(1, n);
  }
  std::cout << factorial << '\n' << harmonic << '\n' << mp::powm(factorial, 65537, (mp::cpp_int(1) << 127) - 1) << '\n';
  std::cout << std::setprecision(45) << mp::sqrt(mp::cpp_dec_float_50(2)) << '\n'
            << 4 * mp::atan(mp::cpp_bin_float_50(1)) << '\n';
}
