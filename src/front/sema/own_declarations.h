// Lists what the program itself declares, as opposed to the system's headers.
#pragma once

#include "base/small_vector.h"

namespace quern {

struct Decl;
struct Sema;

// Those at file scope and in namespaces, in no order that means anything.
FlatVector<Decl*> own_namespace_members(Sema& s);
// The enumerations and scalar variables, there and in classes, that the program has used only for their values.
std::span<const Decl* const> own_folded_constants(Sema& s);

}  // namespace quern
