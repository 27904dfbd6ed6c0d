// The table of attributes, and what they do to declarations and types.
#pragma once

#include "front/sema/sema.h"
#include "front/sema/syntax.h"

namespace quern {

enum class AttributeAction : u8 {
  Unknown,
  Flag,
  Hint,
  Refused,
#define FLAG(name, attr)
#define VALUED(id, name) id,
#define HINT(name)
#define REFUSED(name)
#include "front/sema/attributes.def"
};

struct AttributeInfo {
  std::string_view name;
  AttributeAction action;
  Attr flag{};
};

const AttributeInfo& find_attribute(std::string_view name, Arch arch);
const AttributeInfo& find_attribute(Name* name, Arch arch);
// The value of __has_c_attribute or __has_cpp_attribute for a name without a scope.
u32 standard_attribute_version(std::string_view name, bool is_cxx);

AttrValues& values_of(Sema& s, Attributes& attributes);
// A copy of the declaration's values that may be changed.
AttrValues& edit_values(Sema& s, Decl& decl);
void request_alignment(Sema& s, Attributes& attributes, Expr* alignment);
// The flags for those options of `optimize` that change what a program means. The others are hints.
u32 parse_optimize_options(std::string_view text);
std::optional<Visibility> parse_visibility(std::string_view text);

void apply_attributes_with_values(Sema& s, Decl& decl, const Attributes& attributes);
inline void apply_attributes(Sema& s, Decl& decl, const Attributes& attributes) {
  decl.attrs |= attributes.flags;
  if (attributes.values || attributes.visibility != Visibility::Unspecified)
    apply_attributes_with_values(s, decl, attributes);
}
// Everything that a declaration says about one of its declarators.
void apply_attributes(Sema& s, Decl& decl, const DeclSpec& spec, const Declarator& declarator);

// `mode` and `vector_size`.
QualType apply_type_attributes(Sema& s, QualType type, const Attributes& attributes);
void allow_aliasing(QualType type);

}  // namespace quern
