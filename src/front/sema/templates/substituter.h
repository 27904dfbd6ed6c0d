// Replaces template parameters by their arguments. What is no longer dependent is made by the same functions that the
// parser calls, and so is checked in the same way; what still is keeps its form.
#pragma once

#include "front/sema/cxx/expressions.h"
#include "front/sema/templates/template_state.h"

namespace quern {

// Visits the dependent parts of a type or expression, outermost first.
class PartVisitor {
 public:
  void walk(QualType type);
  void walk(const Expr* expr);

 protected:
  ~PartVisitor() = default;
  // These return whether to go on to the parts inside.
  virtual bool enter(QualType type) = 0;
  virtual bool enter(const DependentExpr&) { return true; }
};

class Substituter {
 public:
  // Which aliases are replaced by what they stand for although their arguments are dependent.
  enum class Aliases : u8 {
    None,
    Members,   // of class patterns
    Faithful,  // all but those that drop an argument, in which substitution may still fail
    All,
  };
  using ExprList = SmallVector<Expr*, 8>;

  Substituter(Sema& s, Levels levels, SourceLoc loc);
  // Only the parameters of `templ`, and only those that have an argument in `args`, where some may be null.
  Substituter(Sema& s, const Template& templ, std::span<const TemplateArg> args, SourceLoc loc);

  void expand_aliases(Aliases aliases) { aliases_ = aliases; }
  // Substitutes nothing, but expands aliases; a name also loses what lookup found for it.
  static TemplateArg normalize(Sema& s, TemplateArg arg, Aliases aliases);
  // Replaces `auto` too.
  void replace_auto(QualType replacement) {
    auto_replacement_ = replacement;
    wanted_ |= kHasAuto;
  }

  TemplateArg type(TemplateArg pattern) {
    return pattern && (pattern->traits & wanted_) ? requalify(rebuild(pattern.unqualified()), pattern.qualifiers())
                                                  : pattern;
  }
  // The same for a constant, which is converted to `wanted`.
  TemplateArg constant(TemplateArg pattern, QualType wanted);
  // One element of the expansion of `pattern`.
  TemplateArg element(TemplateArg pattern, u32 index);
  // These append what one entry of a list becomes, and return false after an error.
  bool append(TemplateArg pattern, ArgList& out);
  bool append(Expr* pattern, ExprList& out);
  // The same for all, with Packs flattened.
  bool append_all(std::span<const TemplateArg> patterns, ArgList& out);
  // What became of a function's parameters.
  struct Parameters {
    ArgList types;               // before they decay and lose their qualifiers
    SmallVector<u32, 8> counts;  // for each of the pattern's
  };
  // Substitution goes in the order of the text, and stops at the first failure.
  QualType function_type(const FunctionType& pattern, bool result_is_last, Parameters& made);

  Expr* expression(Expr* pattern, NameUse use = NameUse::Value);

  // A bool Integer, or what is still dependent. Only the parts that decide it are substituted, and an error in one
  // makes that part false.
  Expr* constraint(Expr* pattern);
  // Where constraint() says what failed, with the names that `names` gives the parameters. Either may be null.
  void explain_in(Unsatisfied* why, const Template* names) {
    why_ = why;
    names_ = names;
  }

  // How the packs in a pattern stand under these arguments.
  struct Packs {
    bool is_known = true;  // so the pattern can be expanded
    bool is_error = false;
    u32 length = 0;
    std::span<const TemplateArg> shape;  // the elements of one of them, which may be Expansions in turn

    bool is_open(u32 index) const { return index < shape.size() && is_expansion(shape[index]); }
  };
  Packs packs_in(TemplateArg pattern);
  Packs packs_in(const Expr* pattern);

 private:
  class PackFinder;
  static constexpr u32 kNoElement = ~u32{0};

  bool has_failed() const { return s_.trap && s_.trap->failed; }
  TemplateArg rebuild(TemplateArg pattern);
  TemplateArg argument_for(const ParameterType& param) const;
  TemplateArg parameter(const ParameterType& param);
  TemplateArgs bound_elements(const BoundPackType& bound);
  TemplateArg pick(TemplateArgs pack);
  TemplateArgs list(TemplateArgs pattern);
  QualType array(const ArrayType& pattern);
  TemplateArg member_of_pattern(Decl& member, TemplateArg unchanged);
  QualType specialization(const SpecializationType& pattern);
  bool should_expand(Template& alias);
  TemplateArg dependent_name(const DependentNameType& pattern);
  TemplateArg of_expression(const ExpressionType& pattern);

  // substitute_expressions.cpp
  Expr* braces(const BracesExpr& pattern);
  Expr* dependent(const DependentExpr& pattern, NameUse use);
  bool substitute_operands(const DependentExpr& pattern, ExprList& out);
  Expr* keep(DependentExpr& node, std::span<Expr*> operands);
  Expr* build(const DependentExpr& node, std::span<Expr*> operands, NameUse use);
  Expr* local(const DependentExpr& node);
  Expr* name(const DependentExpr& node, std::span<Expr*> operands, NameUse use);
  QualifiedName written_name(const DependentExpr& node);
  Expr* call(std::span<Expr*> operands, SourceLoc loc);
  Expr* allocation(const DependentExpr& node, std::span<Expr*> operands);
  Expr* fold(const DependentExpr& pattern);
  std::optional<u32> integer_pack_length(const Expr* operand);

  // constraints.cpp
  Expr* connective(Expr* pattern);
  Expr* atom(Expr* pattern);
  Expr* requirements(const DependentExpr& pattern);

  Sema& s_;
  SmallVector<std::span<const TemplateArg>, 4> levels_;
  SourceLoc loc_;
  u32 element_ = kNoElement;  // of the packs in the pattern being expanded
  Traits wanted_ = kDependent;
  Aliases aliases_ = Aliases::None;
  bool forgets_lookup_ = false;
  // An expression in a type is shared by all that are written alike, so its own location may be far away.
  bool is_in_type_ = false;
  QualType auto_replacement_;
  Unsatisfied* why_ = nullptr;
  const Template* names_ = nullptr;
};

}  // namespace quern
