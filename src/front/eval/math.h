// The functions of <math.h> on constants, correctly rounded, so that results do not depend on the host's library.
#pragma once

#include "ast/builtins.h"
#include "base/real.h"

namespace quern::eval {

// `function` is the double one of its family, and the arguments have one format. Gives nothing for a function that is
// not known here, and where the result is out of range or an argument out of the domain.
std::optional<Real> fold_math(Builtin function, std::span<const Real> args);

}  // namespace quern::eval
