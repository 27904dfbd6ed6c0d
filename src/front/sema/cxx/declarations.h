// C++ declarations, as the parser makes them.
#pragma once

#include "front/sema/cxx/lookup.h"
#include "front/sema/declarations.h"

namespace quern {

// template_heads.cpp

// One `template<...>`.
struct TemplateHead {
  std::span<TemplateParam*> params;  // empty for an explicit specialization
  Scope* scope;
  u16 depth;
  SourceLoc loc;
  Expr* requires_clause = nullptr;
};

// What stands before a declaration.
struct TemplateHeads {
  SmallVector<TemplateHead, 2> list;
  // `template` or `extern template` with no parameters.
  std::optional<InstanceKind> instantiation;
};

// Binds it in the current scope. `value_type` is null unless it is a value.
TemplateParam& declare_template_param(Sema& s, ParameterKind kind, Name* name, QualType value_type, bool is_pack,
                                      u32 index, SourceLoc loc);
// The class or pattern that a qualifier names in a declaration, or null.
Context* resolve_declared_qualifier(Sema& s, const Qualifier& qualifier);
// The head that belongs to the declared entity itself rather than to the classes in its qualifier, or null.
const TemplateHead* own_head(const TemplateHeads* heads, const Context* qualifier);
// Whether each class template in the qualifier has a head like its own, with at most one left for the entity. All that
// is declared has passed this, so a template parameter's depth and index always find an argument. It reports a failure.
bool check_heads(Sema& s, const TemplateHeads* heads, const Context* qualifier, SourceLoc loc);
// Whether the same arguments, apart from the types of values, fit both lists.
bool have_same_kinds(std::span<TemplateParam* const> a, std::span<TemplateParam* const> b);
// Makes the current scope that of `context`, with each head just outside its class, as the rest of a qualified
// declarator needs. The caller restores Sema::scope.
void enter_declared_context(Sema& s, Context& context, const TemplateHeads* heads);
// Gives the earlier parameters the new declaration's default arguments, and the new ones the earlier's.
void merge_default_arguments(Sema& s, std::span<TemplateParam*> earlier, std::span<TemplateParam*> added);
// `template ...;` or `extern template ...;` names this instance.
void request_instantiation(Sema& s, Decl& decl, Instance& instance, const TemplateHeads& heads, SourceLoc loc);
// Makes a pattern of a new declaration, and returns the template.
Template& declare_template(Sema& s, const TemplateHead& head, Decl& pattern);
const Constraint* constraints_of(Sema& s, const TemplateHead& head);
// The concept's pattern, still without its definition. Null after an error.
Variable* declare_concept(Sema& s, const TemplateHeads& heads, Name* name, SourceLoc loc);

// declarations.cpp

// What follows a function's declarator.
enum class FunctionEnd : u8 { Nothing, Body, Pure, Default, Delete };

// One declarator, and all that is known about it.
struct Declaration {
  const DeclSpec& spec;
  Declarator& declarator;
  QualType type;
  Scope& scope;      // where it stands, apart from its template heads
  Context& context;  // what it declares a member of
  const TemplateHead* head;
  Access access;
  bool has_initializer = false;
  FunctionEnd end = FunctionEnd::Nothing;
  Expr* bit_width = nullptr;

  bool is_qualified() const { return declarator.id && declarator.id->qualifier; }
  TemplateArgs template_args() const { return declarator.id ? declarator.id->args : nullptr; }
  bool is_template() const { return head && !head->params.empty(); }
  bool is_instantiation() const { return spec.heads && spec.heads->instantiation; }
  // Declares a member inside its class.
  bool is_in_class() const { return scope.kind == ScopeKind::Class && !spec.is_friend; }
};

// The innermost scope that is not a template's parameters.
Scope& declaration_scope(Sema& s);
// Returns the Typedef, Field, Variable or Function; of a template, its pattern. Null if nothing could be declared.
Decl* declare_cxx(Sema& s, const Declaration& declaration);
// `using name = type;`, perhaps a template.
void declare_alias(Sema& s, const Declaration& declaration);
// Binds a new declaration where it belongs: in a local scope, a namespace, or a class that is being defined.
void add_to_scope(Sema& s, Scope& scope, Decl& decl);
// Reports an earlier declaration of the name in this scope that cannot stand beside a new one that is no function.
bool check_name_is_free(Sema& s, Scope& scope, Name* name, SourceLoc loc);
// The bindings that a declaration may redeclare: those of its scope, or of its qualifier and the inline namespaces
// there.
void find_earlier(Sema& s, const Declaration& declaration, SmallVector<Binding*, 8>& found);
// An earlier function or variable with C linkage and this name, in any namespace.
Decl* find_with_c_linkage(Sema& s, const Name* name);
// Binds a function or variable of a namespace, new or redeclared, also when it is declared in a block.
void bind_in_namespace(Sema& s, Scope& scope, Decl& decl, Binding* earlier, bool is_new);
bool is_in_unnamed_namespace(const Context& context);
// A declaration with no declarator: an anonymous union, a friend class, or nothing more.
void finish_empty_cxx_declaration(Sema& s, const DeclSpec& spec, Access access);
// For something declared `constinit` or `consteval`.
void check_constant_specifiers(Sema& s, const DeclSpec& spec, const Decl& decl);
// The hidden variable of a structured binding; the names are bound.
Variable& declare_structured_binding(Sema& s, const Declaration& declaration, std::span<NamedExpr*> names);
void bind_enumerator(Sema& s, Enum& enumeration, Enumerator& enumerator);

// function_declarations.cpp

Function* declare_cxx_function(Sema& s, const Declaration& declaration);
// A Function with what the declaration says, matched with nothing and bound nowhere.
Function& make_declared_function(Sema& s, const Declaration& declaration);
// A constructor, destructor or conversion that is not a member. make_declared_function() reports it.
bool lacks_its_class(const Function& function, const Declaration& declaration);
// What is checked and set only on a function's first declaration.
void finish_new_function(Sema& s, Function& function, const Declaration& declaration);
// Of two Functions or Templates: whether they could not overload each other, but for their constraints.
bool have_same_parameters(Sema& s, Decl& a, Decl& b);
bool is_same_function(Sema& s, Decl& a, Decl& b);
// The specialization, or member of an instantiated class, that has this type. It reports a failure.
Function* match_specialization(Sema& s, std::span<Decl* const> candidates, TemplateArgs args, const Function& declared);
// Adds the parameters that a declaration gives: one, or all those of a pack that is known.
void declare_cxx_parameter(Sema& s, const DeclSpec& spec, const Declarator& declarator,
                           SmallVector<Variable*, 8>& params);

// signatures.cpp

// Also tells a unary operator from a binary one.
void check_signature(Sema& s, Function& function, const TemplateHead* head);

// friends.cpp

Function* declare_friend_function(Sema& s, const Declaration& declaration);
void declare_friend_type(Sema& s, QualType type, Template* templ, SourceLoc loc);

// tag_declarations.cpp

struct TagSyntax {
  DeclKind kind;
  RecordKey key = RecordKey::Struct;
  TagUse use = TagUse::Reference;
  bool is_friend = false;
  bool is_scoped = false;
  QualifiedName name;
  QualType named_type;  // what the name gave, if it has template arguments or a dependent qualifier
  const TemplateHeads* heads = nullptr;
  Access access = Access::Public;
};
// The class or enumeration, or null for a dependent or invalid type; `type` is set either way.
Tag* declare_cxx_tag(Sema& s, const TagSyntax& syntax, QualType& type);

// namespaces.cpp

Namespace& declare_namespace(Sema& s, Name* name, bool is_inline, const Attributes& attributes, SourceLoc loc);
// Whether `qualifier::name` repeats the class's own name, also when the class is dependent.
bool names_constructors(Sema& s, QualType qualifier, const Name* name);
// Null after an error.
Namespace* find_namespace(Sema& s, const QualifiedName& name);
void declare_namespace_alias(Sema& s, Name* name, Namespace& target, SourceLoc loc);
void declare_using_directive(Sema& s, Namespace& target);
void declare_using_enum(Sema& s, QualType type, Access access, SourceLoc loc);
void declare_using(Sema& s, const QualifiedName& name, bool is_typename, bool is_expansion, Access access);

}  // namespace quern
