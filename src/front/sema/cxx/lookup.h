// C++ name lookup ([basic.lookup], [class.member.lookup]).
#pragma once

#include "front/sema/cxx/decls.h"
#include "front/sema/sema.h"

namespace quern {

// What stands before the last `::` of a name.
struct Qualifier {
  Context* context = nullptr;  // null when it is dependent, unless it is a pattern that is being defined or entered
  QualType type;               // null for a namespace; the Error type after an error

  explicit operator bool() const { return context || type; }
  bool is_dependent() const { return type && type->is_dependent(); }
  bool is_error() const { return type && type->is_error(); }
};

// A name as it was written.
struct QualifiedName {
  Qualifier qualifier;
  Name* name = nullptr;  // an identifier, one of CxxState's names, or `operator""suffix`
  FunctionKind kind = FunctionKind::Ordinary;
  Operator op = Operator::None;
  bool has_template_keyword = false;
  SourceLoc loc;
  QualType type;                // of a conversion function or destructor
  TemplateArgs args = nullptr;  // as written, apart from packs that could be expanded; null without `<...>`
};

struct Found {
  Decl* decl;
  Access access;  // as a member of Lookup::found_in
};

struct Lookup {
  SmallVector<Found, 4> found;     // several only for functions and function templates, or if ambiguous
  Record* naming_class = nullptr;  // where a class member's lookup began,
  Record* found_in = nullptr;      // and the class that declares it, perhaps with a using-declaration
  bool is_ambiguous = false;
  bool is_local = false;            // found in a local scope
  bool blocks_adl = false;          // a class member, a block-scope function declaration, or not a function
  bool has_dependent_base = false;  // of the naming class, which was not searched

  bool empty() const { return found.empty(); }
  // Null unless there is exactly one.
  Decl* single() const { return found.size() == 1 ? found[0].decl : nullptr; }
  bool has_functions() const { return !found.empty() && function_of(found[0].decl); }
};

enum class LookupKind : u8 {
  Ordinary,
  Tag,        // after `struct` or `enum`, and for a base: only types and their templates
  Qualifier,  // before `::`: those, and namespaces
  Namespace,
  Operator,  // no class members
};

// From Sema::scope outwards, up to Sema::horizon.
void lookup_unqualified(Sema& s, Name* name, Lookup& result, LookupKind kind = LookupKind::Ordinary);
// In a namespace, class or enumeration. A class has been completed by the caller.
void lookup_qualified(Sema& s, Context& context, Name* name, Lookup& result, LookupKind kind = LookupKind::Ordinary);
// Adds the functions and function templates that argument-dependent lookup finds, hidden friends included. It ignores
// the horizon unless the call at `place` depends on nothing, and adds nothing twice.
void lookup_by_arguments(Sema& s, Name* name, std::span<Expr* const> args, SourceLoc place,
                         SmallVector<Found, 4>& found);
// A call in a template with no dependent argument sees only what was declared before it ([temp.nondep]). Asking in the
// template marks the place, for its instances.
u32 horizon_of_call(Sema& s, const Name* name, SourceLoc loc);
// Reports an ambiguous result. False if it was.
bool check_unambiguous(Sema& s, const Lookup& lookup, Name* name, SourceLoc loc);
// Reports a name that was not found.
void report_not_found(Sema& s, const QualifiedName& name);

// A class's own bindings of a name, after declaring what was left for later: members of an instantiated class, and
// implicit special members.
Binding* class_bindings(Sema& s, Record& record, Name* name);

// The qualifier for a type: completes a class, and finds the current instantiation.
Qualifier qualifier_for(Sema& s, QualType type, SourceLoc loc);
// The pattern around the current position that this dependent type names, or null.
Record* current_instantiation(Sema& s, QualType type);
// The type that a declaration names, or null: a Tag, Typedef or type TemplateParam.
QualType type_of_decl(Sema& s, const Decl& decl);
// `typename qualifier::name`, with access checked; a DependentName while it cannot be looked up.
QualType member_type(Sema& s, QualType qualifier, Name* name, SourceLoc loc);
// `qualifier::template name`, in the same way.
TemplateArg member_template(Sema& s, QualType qualifier, Name* name, SourceLoc loc);
// What a declaration stands for as the name of a class, alias or variable template, or null. An injected class name
// gives its template.
TemplateArg template_of_decl(Sema& s, Decl& decl);

// A member of namespace std that the language itself uses; null if it has not been declared.
Decl* find_in_std(Sema& s, std::string_view name);
// Inline namespaces are looked through.
bool is_in_std(const Decl& decl);
Namespace& enclosing_namespace(Context& context);

}  // namespace quern
