// C++ classes: bases, members, completion, access, special members and exception specifications. The parser and the
// instantiation of a class both build one through these calls. For a pattern they only record what they are given.
#pragma once

#include "front/sema/cxx/lookup.h"
#include "front/sema/overload/initialization.h"

namespace quern {

struct ClassInstance;  // the lazy members of an instantiated class; see templates/
struct InheritingConstructor;
struct LambdaState;

// Every C++ Record has one, apart from __va_list_tag.
struct ClassInfo {
  // What add_member() was given, in order. In a pattern it also has each Using, Friend and StaticAssert. An
  // instantiated class adds its lazy members whenever they are first looked up, even after it is complete.
  std::span<Decl*> members;
  u32 member_capacity = 0;
  Friend* friends = nullptr;
  Template* described_template = nullptr;  // the template, or partial specialization, whose pattern this is
  ClassInstance* lazy_members = nullptr;
  LambdaState* lambda = nullptr;
  bool has_dependent_base = false;
  bool is_anonymous_member = false;

  // The rest is private to classes/.
  u32 field_count = 0;
  std::span<Record*> constructor_sources;  // the bases whose constructors it inherits
  InheritingConstructor* inheriting_constructors = nullptr;
  // Set on completion. An instance has the first two from its pattern, so that its constructors can stay lazy.
  bool declares_constructor = false;
  bool has_provided_or_explicit_constructor = false;
  bool has_member_initializers = false;
  bool has_non_public_field = false;
  // No constructor, assignment or destructor is declared in it or in any subobject, and all the implicit ones are
  // trivial and usable, as in a C struct.
  bool is_plain = false;
  bool has_all_constructors = false;  // the implicit ones have been declared
  bool has_all_assignments = false;
  bool has_early_assignments = false;
  bool has_settled_destructor = false;
  std::optional<bool> is_trivially_copyable;
  std::optional<bool> is_literal;
};

// Sets `is_being_defined`, and binds the injected class name: the Record itself, under its own name.
void begin_class(Sema& s, Record& record);
// Checks and stores them all at once. In a pattern a type may be dependent, or an Expansion.
void set_bases(Sema& s, Record& record, std::span<const Base> bases);
// Records a new member whose `parent` and `access` are set, and binds it if it has a name and is not a Friend. It has
// been checked against earlier members of its name. A Field gets its index and is checked (completeness, abstractness,
// `bit_width`); an anonymous one has its members bound too. A Function is matched with the virtual functions of the
// bases.
void add_member(Sema& s, Record& record, Decl& member);
// Lays the class out and works out its properties. Implicit special members are declared only when looked up, apart
// from a destructor that is virtual or not trivial.
void complete_class(Sema& s, Record& record);
// Whether a member function of this name might override something, so that it cannot be left for later.
bool may_override(Sema& s, Record& record, Name* name);
// Called by class_bindings() for the names of constructors, destructors and operator=.
void declare_implicit_members(Sema& s, Record& record, Name* name);
// When the class's constructors are first looked up, those of the base are bound beside them, with Binding::is_using.
void inherit_constructors(Sema& s, Record& record, Record& base, SourceLoc loc);
// Overload resolution chose `inherited`, a constructor of a base, to make a `record`. This is the constructor to use
// and call, with the arguments as converted for `inherited`. It may be deleted.
Function& inheriting_constructor(Sema& s, Record& record, Function& inherited);
// `= default`, on the first declaration or a later one.
void define_as_defaulted(Sema& s, Function& function, bool is_first_declaration);
// Gives a defaulted or inheriting function its member_inits and body, and hands it to Definitions.
void synthesize_body(Sema& s, Function& function);

// comparisons.cpp
inline bool is_defaulted_comparison(const Function& function) {
  return function.is_defaulted && (is_comparison(function.op) || function.op == Operator::Spaceship);
}
// Finds whether it is deleted, what it returns, and whether it throws. That waits until it is needed.
void settle_comparison(Sema& s, Function& function);
// Before the class is completed: the operator== that a defaulted operator<=> brings with it.
void declare_implied_equality(Sema& s, Record& record);

bool is_aggregate(Sema& s, QualType type);
bool is_literal_type(Sema& s, QualType type);
bool is_trivially_copyable(Sema& s, QualType type);
bool is_trivial(Sema& s, QualType type);
bool is_standard_layout(Sema& s, QualType type);
bool is_copy_or_move_constructor(const Function& function);
bool has_user_provided_default_constructor(Sema& s, Record& record);
bool is_const_default_constructible(Sema& s, QualType type);
// A defaulted move member that is deleted, which overload resolution ignores.
bool is_ignored_move(const Function& function);
// Adds a note that says why a defaulted member is deleted. For any other function it does nothing.
void explain_deletion(Sema& s, Function& function);
Function& destructor_of(Sema& s, Record& record);
// An object of this type (perhaps an array, or no class at all) will be destroyed: checks access and uses the
// destructor.
bool use_destructor(Sema& s, QualType type, SourceLoc loc);
// Reports an abstract class, with its pure functions.
bool require_not_abstract(Sema& s, QualType type, SourceLoc loc);

// inheritance.cpp

// Proper bases only. It completes `derived` if it can.
bool is_derived_from(Sema& s, Record& derived, const Record& base);
struct BasePath {
  Record* virtual_base = nullptr;  // as in PathConvertExpr
  u64 offset = 0;
};
// Reports a base that is ambiguous or, if `checks_access`, inaccessible.
std::optional<BasePath> find_base_path(Sema& s, Record& derived, Record& base, bool checks_access, SourceLoc loc);
// A glvalue, or a prvalue pointer, as its base class; unchanged if it is that class. Qualifiers are kept.
Expr* convert_to_base(Sema& s, Expr* expr, Record& base, bool checks_access, SourceLoc loc);

// access.cpp. The rights are those of Sema::access_context, or else of the scope's context. In a template nothing is
// checked.

// `object_class` is the class of the object or of the `&C::m`, for [class.protected]; null for other members.
bool check_access(Sema& s, Record& naming_class, Record& found_in, const Found& member, Record* object_class,
                  SourceLoc loc);
// What the parser checks before it knows whose declaration it is reading. While one is alive (and Sema::trap is the one
// it began with) failed checks are kept; finish() repeats them with the rights of `declared`, and reports. Unfinished
// ones are reported by the destructor, and abandon() drops them.
class [[nodiscard]] DelayedAccess {
 public:
  explicit DelayedAccess(Sema& s);
  DelayedAccess(const DelayedAccess&) = delete;
  ~DelayedAccess();
  void finish(Decl* declared);
  void abandon();

 private:
  friend bool check_access(Sema&, Record&, Record&, const Found&, Record*, SourceLoc);

  Sema& sema_;
  DelayedAccess* outer_;
  const ErrorTrap* trap_;
  const FunctionState* function_;
  u32 first_;  // of the checks that are kept
  bool is_open_ = true;
};
// The same test as check_access(), quietly and with the rights of `user`.
bool is_accessible(Sema& s, Decl& user, Record& naming_class, Record& found_in, Access access, Record* object_class);

// member_initializers.cpp

struct WrittenMemberInit {
  Decl* member = nullptr;  // a Field or IndirectField, or else
  QualType type;           // a base, or the class itself
  Initializer initializer;
};
// Inside the constructor: checks the list, adds the implicit steps, and sets Function::member_inits.
void set_member_initializers(Sema& s, Function& constructor, std::span<const WrittenMemberInit> written);
// Direct-initializes an object from a glvalue of its own type; an array, element by element. For copy constructors,
// captures and structured bindings.
Expr* initialize_by_copy(Sema& s, QualType type, Expr* source, const InitTarget& target);
// Inside a destructor: uses those of the members and bases, and sets Record::deallocator if it is virtual.
void use_subobject_destructors(Sema& s, Function& destructor);

// exception_specs.cpp

// Resolves Function::throws.
bool is_noexcept(Sema& s, Function& function);
// The function's type as an expression has it: with noexcept in it, from C++17.
QualType type_with_noexcept(Sema& s, Function& function);
bool can_throw(Sema& s, const Expr& expr);

// builtin_traits.cpp. The types are not dependent.
Expr* evaluate_trait(Sema& s, Builtin trait, std::span<const QualType> types, SourceLoc loc);

}  // namespace quern
