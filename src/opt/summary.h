// What is read off a function's body, for the steps that look at the whole module and for its callers.
#pragma once

#include "opt/analysis/alias.h"

namespace quern::opt {

// One mention of a global. A direct call is a Read, and any other mention of a function is not.
struct Reference {
  GlobalId global;
  PointerUse use;
  InstId user = {};
};

FlatVector<Reference> find_references(Body& body);

// Whether the body must be left as it is: its attributes say so, or it calls something that returns twice.
bool resists_optimization(const Module& module, const Function& function);

Effects infer_effects(Body& body);
// Bit n is set if operand n is never used.
u32 find_unused_operands(const Body& body);
// Its `function` is null if the body cannot be inlined.
Inlinable describe_for_inlining(Body& body);

}  // namespace quern::opt
