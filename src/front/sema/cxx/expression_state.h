// What the files that check C++ expressions and statements share among themselves.
#pragma once

#include <tsl/robin_map.h>

#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/state.h"

namespace quern {

struct LambdaState {
  struct Capture {
    Variable* variable;  // null for `this`
    Field* field;        // null in a template
    Expr* source;        // what is captured, as the enclosing function names it
    bool by_reference;
    bool is_initializer;  // `source` already initializes the field
  };

  // A constant of the enclosing code, named in the body. The node has room to become a MemberExpr.
  struct ConstantUse {
    Expr* node;
    Variable* variable;
    bool was_address_taken;
  };

  Record* closure;
  Function* enclosing;  // null outside functions
  QualType this_type;   // as the enclosing code has it
  CaptureDefault by_default;
  bool is_finished = false;
  SmallVector<Capture, 4> captures;
  SmallVector<ConstantUse, 4> constants;
  Deferred* text = nullptr;          // of the whole expression, in a template's declaration
  SmallVector<ParamPack*, 1> packs;  // of init-captures
};

struct ExpressionState {
  // What entering a function's body puts aside.
  struct Outside {
    QualType this_type;
    Decl* initialized_decl;
    bool is_unevaluated;
    bool is_discarded;
    bool needs_cleanups;
  };

  struct PairHash {
    std::size_t operator()(std::pair<const Decl*, const Name*> key) const {
      return (reinterpret_cast<std::uintptr_t>(key.first) * 31 + reinterpret_cast<std::uintptr_t>(key.second)) >> 3;
    }
  };

  std::vector<std::unique_ptr<LambdaState>> lambdas;
  FlatVector<Outside> outside;
  // How many static locals of one name, or closures (with a null name), a context has had.
  tsl::robin_map<std::pair<const Decl*, const Name*>, u32, PairHash> discriminators;
  // For the structured bindings that lambdas capture: the variable that stands for each, and the way back.
  tsl::robin_map<const Decl*, Decl*> stand_ins;
  // The latest structured binding or captured variable that was named, whose expression does not show its declared
  // type.
  const Expr* latest_name = nullptr;
  QualType latest_declared_type;
  QualType alignment_type;  // std::align_val_t
};

// lambdas.cpp: what a lambda captures in order to name the binding.
Variable* variable_to_capture(Sema& s, NamedExpr& binding);
// id_expressions.cpp: the binding's member or element of `object`.
Expr* refer_to_bound_part(Sema& s, const NamedExpr& binding, Expr* object, SourceLoc loc);

inline ExpressionState& expression_state(Sema& s) {
  std::shared_ptr<ExpressionState>& state = s.cxx_state->expressions;
  if (!state) state = std::make_shared<ExpressionState>();
  return *state;
}

}  // namespace quern
