// The names under which a debugger knows functions, classes and the instances of templates. It looks instances up by
// name, so every argument is written, as g++ writes it.
#pragma once

#include <string>

#include "ast/template_decl.h"
#include "base/name.h"

namespace quern::lower {

inline std::string_view spelling_of(const Decl& decl) { return decl.name ? decl.name->text() : std::string_view(); }

// As the last component of a qualified name, and without template arguments.
std::string function_name(const Function& function);

// Calls visit(argument, name of its parameter), with packs expanded.
template <class Visit>
void for_each_argument(const Instance& instance, Visit visit) {
  for (u32 index = 0; index < instance.args->elements.size(); ++index) {
    const TemplateArg argument = instance.args->elements[index];
    const auto* pack = argument->try_as<PackType>();
    if (!pack) visit(argument, spelling_of(*instance.primary->params[index]));
    for (const TemplateArg element : pack ? pack->elements : std::span<const TemplateArg>()) visit(element, "");
  }
}

class DebugNames {
 public:
  DebugNames(Arena& arena, bool is_cxx) : arena_(arena), is_cxx_(is_cxx) {}

  // Without its scope. The text lives as long as the arena.
  std::string_view name_of(const Tag& tag);
  // Appends nothing unless `instance` is that of a template.
  void append_arguments(std::string& out, const Instance* instance);

 private:
  void append_name(std::string& out, const Decl& decl);
  void append_type(std::string& out, QualType type);

  Arena& arena_;
  const bool is_cxx_;
  FlatVector<u32> name_indices_;  // by type, plus one
  FlatVector<std::string_view> instance_names_;
};

}  // namespace quern::lower
