// Types and declarations as text for messages, spelled as gcc spells them where that is clear.
#pragma once

#include "ast/decl.h"
#include "ast/template_types.h"

namespace quern {

// A type or any other template argument: `const char *` and `struct S` in C, `const char*` and `S` in C++.
// Template parameters have the names that `names` gives them, and are otherwise numbered.
std::string type_to_string(QualType type, bool is_cxx, const Template* names = nullptr);
// `<int, 3>`
std::string template_args_to_string(TemplateArgs args);
// `std::vector<int>::push_back`. Default template arguments and inline namespaces are left out.
std::string qualified_name(const Decl& decl);
// `void std::vector<int>::push_back(const int&)` for a function, `int S::n` for a variable or field, and the qualified
// name of anything else. A Template is printed as its pattern, with the names of its parameters.
std::string declaration_to_string(const Decl& decl, bool is_cxx);
// The same, followed by `[with T = int]` for an instance: C++'s __PRETTY_FUNCTION__.
std::string pretty_function_name(const Function& function);

}  // namespace quern
