// The value of an expression, as far as it is known.
#pragma once

#include "base/integer.h"
#include "mc/reference.h"

namespace quern::mc {

// symbol@modifier - subtracted + constant
struct Value {
  i64 constant = 0;
  SymbolId symbol = {};
  SymbolId subtracted = {};
  Modifier modifier = Modifier::None;
  bool is_weak = false;  // the symbol was reached through .weakref

  bool is_constant() const { return !symbol && !subtracted; }
};

enum class Operator : u8 {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  OrNot,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  LogicalAnd,
  LogicalOr,
};

}  // namespace quern::mc
