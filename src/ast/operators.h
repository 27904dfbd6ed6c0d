// The operators of expressions and of operator functions.
#pragma once

#include "base/common.h"

namespace quern {

enum class Operator : u8 {
#define OPERATOR(name, spelling, mangling) name,
#include "ast/operators.def"
};

inline constexpr std::string_view kOperatorSpellings[] = {
#define OPERATOR(name, spelling, mangling) spelling,
#include "ast/operators.def"
};

constexpr std::string_view spelling(Operator op) { return kOperatorSpellings[static_cast<u8>(op)]; }
constexpr bool is_comparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }
constexpr bool is_compound_assignment(Operator op) { return op >= Operator::MulAssign && op <= Operator::BitOrAssign; }

// `+` for `+=`.
constexpr Operator without_assignment(Operator op) {
  return static_cast<Operator>(static_cast<u8>(op) - static_cast<u8>(Operator::MulAssign) +
                               static_cast<u8>(Operator::Mul));
}

}  // namespace quern
