// One act of overload resolution ([over.match]): its candidates, and the best of them.
#pragma once

#include "front/sema/overload/sequences.h"

namespace quern {

struct Unsatisfied;

// A class's conversion function or conversion template, perhaps inherited.
struct ConversionFunction {
  Found found;
  Record* found_in;
};
using ConversionFunctions = SmallVector<ConversionFunction, 4>;
// Those that nothing hides. None unless the type is a class that can be completed.
ConversionFunctions conversion_functions(Sema& s, QualType type, SourceLoc loc);

struct Candidate {
  // How the operands of the set meet the parameters.
  enum class Role : u8 {
    Function,     // they are the arguments
    Member,       // the first is the object, which may be null
    Constructor,  // they are the arguments; `found_in` is the class being made
    Conversion,   // the only one is the object
    Surrogate,    // `function` converts the first to something that is called with the rest
    Builtin,      // they become `builtin_params`
  };
  enum class Flaw : u8 { None, ArgumentCount, Object, Argument, Deduction, Constraint, Explicit, Result, Irrelevant };
  // A comparison may be done by `==` or `<=>`, with the operands in either order ([over.match.oper]p3.4).
  enum class Rewriting : u8 { None, Rewritten, Reversed };

  Role role;
  Flaw flaw = Flaw::None;
  Rewriting rewriting = Rewriting::None;
  Found found{};
  Function* function = nullptr;  // for a template, once it has been deduced
  Record* found_in = nullptr;
  u32 first_sequence = 0;  // one for each operand
  u32 bad_argument = 0;
  std::array<QualType, 2> builtin_params{};
  Sequence result;  // from what a conversion function returns to the target

  Template* as_template() const { return found.decl ? found.decl->try_as<Template>() : nullptr; }
  bool has_object() const { return role == Role::Member || role == Role::Conversion || role == Role::Surrogate; }
};

class CandidateSet {
 public:
  // The operands must outlive the set.
  CandidateSet(Sema& s, std::span<Expr*> operands, SourceLoc loc, TemplateArgs explicit_args = nullptr)
      : s_(s), operands_(operands), explicit_args_(explicit_args), loc_(loc) {}

  void add_functions(std::span<const Found> functions);
  void add_members(std::span<const Found> functions, Record* found_in);
  void add_surrogates();
  // `is_direct` admits the explicit ones.
  void add_constructors(Record& record, bool is_direct);
  // The operand is a braced list ([over.match.list]). Returns whether an initializer-list constructor takes it whole;
  // if none does, its items become the operands.
  bool add_list_constructors(Record& record);
  // For copy-initializing a `to` from the operand ([over.match.copy], [over.match.conv]).
  void add_user_conversions(QualType to, bool is_direct);
  // For binding a reference directly to the result ([over.match.ref]).
  void add_reference_conversions(QualType reference, bool wants_lvalue, bool is_direct);
  // In builtin_candidates.cpp.
  void add_builtin_operators(Operator op);
  void add_builtin(QualType left, QualType right, bool is_direct = false);
  // Applies to the functions and members that are added from now on.
  void set_rewriting(Candidate::Rewriting rewriting) { rewriting_ = rewriting; }
  // For an operator with no operand of class type ([over.match.oper]p3.2).
  void require_enum_parameter() { needs_enum_parameter_ = true; }

  // For a call: messages list the arguments without the object.
  void hide_object() { first_shown_operand_ = 1; }

  Selection::Outcome select();
  bool has_viable() const { return !viable_.empty(); }
  const Candidate& best() const { return viable_[best_]; }
  std::span<Expr*> operands() const { return operands_; }

  // After select() has failed: reports one of the two, which take the subject and the operands' types, and lists the
  // candidates. In candidate_notes.cpp.
  [[gnu::cold]] Expr* report(const DiagInfo& no_match, const DiagInfo& ambiguous, const MessageArg& subject);

 private:
  struct Rejected {
    Decl* declared;
    Function* function;
    Candidate::Role role;
    Candidate::Flaw flaw;
    u32 bad_argument;
  };

  void add(Candidate::Role role, const Found& found, Record* found_in);
  void consider(Candidate candidate);
  void record_verdict(const Candidate& candidate);
  Candidate::Flaw examine(Candidate& candidate);
  Candidate::Flaw match_object(const Candidate& candidate, const Function& function);
  Candidate::Flaw match_arguments(Candidate& candidate, const FunctionType& signature);
  bool is_excluded(const Candidate& candidate) const;
  ConversionRules rules_for_first_argument(const Candidate& candidate, QualType param) const;
  void add_conversion(const ConversionFunction& conversion, QualType target, bool is_direct);
  std::span<Expr*> arguments(Candidate::Role role) const;
  bool is_perfect(const Candidate& candidate) const;
  bool is_better(const Candidate& a, const Candidate& b) const;
  std::optional<Sequence> elided_sequence(const Candidate& candidate) const;
  bool wins_tie(const Candidate& a, const Candidate& b) const;
  Selection::Outcome choose_best();
  bool drop_mirrored_candidates();
  std::string explain(const Rejected& rejected, Unsatisfied& unsatisfied) const;
  bool report_lone_constraint(const MessageArg& subject, std::string_view types);
  void note_ambiguous();

  Sema& s_;
  std::span<Expr*> operands_;
  TemplateArgs explicit_args_;
  SourceLoc loc_;
  // Which constructors are being chosen from, and so what their first argument may undergo.
  enum class Constructing : u8 { Directly, ByCopy, ByConversion, FromItems } constructing_ = Constructing::Directly;
  Candidate::Rewriting rewriting_ = Candidate::Rewriting::None;
  bool needs_enum_parameter_ = false;
  bool has_perfect_match_ = false;
  u32 first_shown_operand_ = 0;
  u32 best_ = 0;
  SmallVector<Candidate, 4> viable_;
  SmallVector<Sequence, 12> sequences_;
  SmallVector<Rejected, 16> rejected_;
  // Templates wait, since a perfect match among the other functions makes deduction needless.
  struct Postponed {
    Found found;
    Record* found_in;
    Candidate::Role role;
    Candidate::Rewriting rewriting;
  };
  SmallVector<Postponed, 16> postponed_;
};

// The function type that a surrogate's conversion function leads to, or null.
const FunctionType* surrogate_signature(const Function& conversion);
// "an lvalue of type 'int'"
std::string describe_operand(const Expr& operand);

// The one item of a list that has no designators, or null.
inline Expr* lone_item(const BracesExpr& braces) {
  return braces.items.size() == 1 && braces.designators.empty() ? braces.items[0] : nullptr;
}

}  // namespace quern
