// Works out the visibility of symbols from attributes, enclosing scopes, template arguments and -fvisibility, by the
// rules of g++.
#pragma once

#include "ast/decl.h"
#include "ir/module.h"

namespace quern::lower {

class Visibilities {
 public:
  Visibilities(Visibility fallback, bool hides_inlines) : fallback_(fallback), hides_inlines_(hides_inlines) {}

  // -fvisibility applies only to what this file defines.
  ir::Visibility of_symbol(const Decl& decl, bool is_defined);
  ir::Visibility of_type(QualType type);
  // Whether no other translation unit can name the type.
  bool is_private(QualType type) { return type_exposure(type).is_private; }
  bool is_private(const Decl& decl) { return decl_exposure(decl).is_private; }

 private:
  struct Exposure {
    Visibility visibility = Visibility::Unspecified;  // Unspecified in the cache: not worked out yet
    bool is_explicit = false;
    bool is_private = false;

    void restrict_to(Exposure other) {
      if (other.visibility > visibility) visibility = other.visibility, is_explicit = other.is_explicit;
      is_private |= other.is_private;
    }
  };

  Exposure decl_exposure(const Decl& decl);
  Exposure type_exposure(QualType type);
  Exposure compute_exposure(const Type& type);

  const Visibility fallback_;
  const bool hides_inlines_;
  FlatVector<Exposure> types_;
};

}  // namespace quern::lower
