# The limits that options set, and the refusal past each, which names it.
source "$ROOT/tests/support/script.sh"

echo 'constexpr int f(int n) { return n ? 1 + f(n - 1) : 0; } static_assert(f(600) == 600);' >deep.cpp
fails '512 deep (see -fconstexpr-depth)' quern c++ -fsyntax-only deep.cpp
quern c++ -fsyntax-only -fconstexpr-depth=601 deep.cpp
fails '100 operations (see -fconstexpr-ops-limit)' quern c++ -fsyntax-only -fconstexpr-ops-limit=100 deep.cpp

is_sanitized || ulimit -v 4000000
printf '#include "self.c"\n#include "self.c"\n' >self.c
fails 'nested more than 200 deep' quern cc -c self.c
{
  echo '#define A0'
  for n in {1..40}; do echo "#define A$n A$((n - 1)) A$((n - 1))"; done
  echo A40
} >doubling.c
fails 'the limit is 67108864' quern cc -c doubling.c
