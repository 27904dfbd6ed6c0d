// Templates: arguments, substitution, deduction and instantiation.
//
// What a template declares (its signature, bases and members' types) is kept as dependent types and expressions, and
// substituted. What it defines (bodies, initializers, default arguments, noexcept conditions, assertions) is kept as
// tokens and parsed again for each instance; see cxx/deferred.h. While those are parsed, a template parameter's name
// means its argument, so the only dependent things are packs that await their `...`: a BoundPack, or a Local for a
// ParamPack.
#pragma once

#include "front/sema/cxx/lookup.h"
#include "front/sema/overload/initialization.h"

namespace quern {

struct Unsatisfied;

// As in Instance::levels. Parameters deeper than these stay, with their depth lowered by the number of levels.
using Levels = std::span<const TemplateArgs>;
using ArgList = SmallVector<TemplateArg, 8>;

// dependent_expressions.cpp

// Copies the node and its operands into the arena, and sets its kind, type, traits and hash; for an operator, also
// `scope` and `horizon`.
Expr* make_dependent(Sema& s, DependentExpr node, std::span<Expr* const> operands = {});
inline bool any_dependent(std::span<Expr* const> exprs) {
  return std::any_of(exprs.begin(), exprs.end(), [](const Expr* expr) { return expr->is_dependent(); });
}
// The expression for a value parameter or its argument: an Integer, an address, or Form::Argument.
Expr* expression_for_argument(Sema& s, TemplateArg arg, SourceLoc loc);
// `pattern...`: appends the elements if the packs in it are known, and else one Expansion.
void expand_pack(Sema& s, Expr* pattern, SmallVector<Expr*, 8>& out, SourceLoc loc);
void expand_pack(Sema& s, TemplateArg pattern, ArgList& out, SourceLoc loc);
Expr* value_of_empty_fold(Sema& s, Operator op, SourceLoc loc);
// How many elements the packs in a pattern have under these arguments.
u32 expansion_length(Sema& s, TemplateArg pattern, Levels levels);
// Either operand may be null.
Expr* build_fold(Sema& s, Operator op, Expr* left, Expr* right, SourceLoc loc);
// `sizeof...(name)`; `pack` is a TemplateParam, a ParamPack, or a Variable whose type is an Expansion.
Expr* build_sizeof_pack(Sema& s, Decl& pack, SourceLoc loc);
// A type trait, __builtin_bit_cast or __integer_pack (which is a pattern to be expanded), dependent or not. A dependent
// call of an Intrinsic is Form::Builtin too, and comes here.
Expr* build_dependent_builtin(Sema& s, Builtin builtin, std::span<const TemplateArg> types, std::span<Expr*> operands,
                              SourceLoc loc);
// Reports a pack that no `...` expands. False if there is one.
bool check_packs_expanded(Sema& s, Traits traits, SourceLoc loc);

// arguments.cpp

// A non-type argument as written, before its parameter is known: an Expression, dependent or not.
TemplateArg argument_from_expression(Sema& s, Expr* expr);
// A Value of `type`, or an Expression if either is dependent: for array bounds, vector sizes and noexcept in types.
TemplateArg constant_argument(Sema& s, Expr* expr, QualType type);
// Gives a new Template its TemplateInfo, and links it with its pattern. A class pattern gets its dependent type.
Template& make_template(Sema& s, std::span<TemplateParam*> params, u32 depth, Decl& pattern,
                        const Constraint* constraints = nullptr);
// `name<written>` for a class or alias template, a template parameter or a DependentName. Nothing is instantiated.
QualType specialize_type(Sema& s, TemplateArg name, TemplateArgs written, SourceLoc loc);
// If `named` is a template template parameter, adds the default arguments of its own parameter list.
TemplateArgs add_parameter_defaults(Sema& s, const Decl& named, TemplateArgs written, SourceLoc loc);
// specialize_type() for a variable template, with arguments that are not dependent. Null after an error.
Variable* specialize_variable(Sema& s, Template& templ, TemplateArgs written, SourceLoc loc);

// substitution.cpp

// Errors are reported as usual, so callers set a trap for SFINAE. Access is checked with the current rights.
TemplateArg substitute(Sema& s, TemplateArg pattern, Levels levels, SourceLoc loc);
Expr* substitute(Sema& s, Expr* pattern, Levels levels);
// Whether two declarations say the same ([temp.over.link]): aliases are expanded, and dependent names compare by name.
bool are_equivalent(Sema& s, TemplateArg a, TemplateArg b);
bool are_equivalent(Sema& s, std::span<TemplateParam* const> a, std::span<TemplateParam* const> b);

// specializations.cpp

// `template<params> class primary<written>`, or a variable's. Returns the pattern of an equivalent earlier one;
// otherwise registers `pattern` (whose type is set here, for a class) and returns it. Null after an error.
Decl* add_partial_specialization(Sema& s, Template& primary, std::span<TemplateParam*> params, u32 depth,
                                 const Constraint* constraints, TemplateArgs written, Decl& pattern, SourceLoc loc);
// The pattern of the template, or of the partial specialization, that a dependent type names exactly: for the qualifier
// of `template<class T> void A<T*>::f()`; among several, the one that is constrained like the open template head. Null
// if there is none.
Record* find_pattern(Sema& s, QualType dependent);

// instantiation.cpp

// Instantiates the class if it is an instance, is not complete or under way, and its pattern is defined.
void instantiate_class(Sema& s, Record& record, SourceLoc point);
void instantiate_enum(Sema& s, Enum& enumeration, SourceLoc point);
// Declares the members of this name that were left for later. Called by class_bindings() when ClassInfo::lazy_members
// is set, so it must be quick when there are none.
void instantiate_members_named(Sema& s, Record& record, Name* name);
void instantiate_all_members(Sema& s, Record& record);
// Hidden friends may be left for later too. These declare those of one name, or all (for a null name).
void instantiate_friends(Sema& s, Record& record, Name* name);
// Sets Instance::signature.
void prepare_for_mangling(Sema& s, Function& function);

// backtrace.cpp

// Reports an error or warning, with notes on the instantiations that led to it. An error in a library's template is
// reported at the user's line that needed it. Returns whether it was shown.
bool report_with_backtrace(Sema& s, SourceLoc loc, const DiagInfo& diag, std::span<const DiagArg> args);

// Remembers what led here, for an instance whose definition is instantiated later.
void remember_backtrace(Sema& s, const Decl& instance);

// Notes what is being instantiated, for the depth limit and for the notes after an error.
class [[nodiscard]] Instantiating {
 public:
  Instantiating(Sema& s, const Decl& what, SourceLoc point);
  Instantiating(const Instantiating&) = delete;
  ~Instantiating();

 private:
  Sema& sema_;
};

// deduction.cpp

// [temp.deduct.call]: the specialization for this call, or null. `explicit_args` may be null. With `reason`, one phrase
// that says why not is stored there; if that is a constraint, in `unsatisfied` too.
Function* deduce_for_call(Sema& s, Template& templ, TemplateArgs explicit_args, std::span<Expr*> args, SourceLoc loc,
                          std::string* reason = nullptr, Unsatisfied* unsatisfied = nullptr);
// For an address, explicit specialization or friend: `function_type` may be null, to use only the explicit arguments.
Function* deduce_for_type(Sema& s, Template& templ, TemplateArgs explicit_args, QualType function_type, SourceLoc loc);
Function* deduce_for_conversion(Sema& s, Template& templ, QualType target, SourceLoc loc);

// ordering.cpp

// [temp.func.order]: the more specialized one, or null. `arg_count` leaves out the object of a member function;
// kWholeType compares whole function types, and kResultType those of conversion functions.
inline constexpr u32 kWholeType = ~u32{0}, kResultType = kWholeType - 1;
// With `is_reversed`, one of the two is a comparison that takes its operands the other way round.
Template* more_specialized(Sema& s, Template& a, Template& b, u32 arg_count, bool is_reversed = false);

// placeholders.cpp

// The type that `declared`, which has kHasAuto, takes from its initializer: auto, decltype(auto) or a class template.
QualType deduce_placeholder(Sema& s, QualType declared, const Initializer& init, SourceLoc loc);
// `guide` is a Function or Template of kind DeductionGuide.
void add_deduction_guide(Sema& s, Template& class_template, Decl& guide);

}  // namespace quern
