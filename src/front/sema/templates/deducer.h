// Finds the arguments of one template by comparing its dependent types, P, with actual ones, A ([temp.deduct.type]).
// In partial ordering A is dependent too, but nothing in it is deduced.
#pragma once

#include "front/sema/templates/substituter.h"

namespace quern {

struct OverloadsExpr;

class Deducer {
 public:
  // How A may differ from P.
  using Leeway = u8;
  static constexpr Leeway kExact = 0, kFewerQualifiers = 1, kMoreQualifiers = 2, kDerived = 4, kPointsToDerived = 8;

  Deducer(Sema& s, const Template& templ, SourceLoc loc);

  // Reports what is wrong with them. The last may begin a pack that deduction extends.
  bool take_explicit(TemplateArgs written);
  // P with the explicit arguments in it.
  QualType with_explicit(QualType p);
  // Whether the explicit arguments leave nothing to deduce from P.
  bool is_settled(QualType p);
  u32 explicit_pack_length(QualType pattern);

  bool match(QualType p, QualType a, Leeway leeway = kExact);
  // Of template arguments, or of a function's parameters. With `forwards`, `T&&` can stand for an lvalue reference.
  bool match_lists(std::span<const TemplateArg> ps, std::span<const TemplateArg> as, bool forwards = false);
  // [temp.deduct.call]

  bool match_argument(QualType p, Expr* arg);
  bool match_arguments(QualType pattern, std::span<Expr*> args);

  // Adds the defaults and converts everything. Null after an error, which is reported.
  TemplateArgs finish(bool uses_defaults);

  std::span<const TemplateArg> deduced() const { return deduced_; }
  // Whether all that P said has been compared, so that substituting in it would give A.
  bool is_exact() const { return is_exact_; }
  // One phrase on the latest mismatch.
  std::string explain() const;

  // The indices of the parameters that P mentions: anywhere, or only where they can be deduced.
  SmallVector<u32, 8> parameters_in(QualType p, bool only_deducible);

 private:
  bool fail(QualType p, QualType a);
  bool skip();
  bool is_forwarding_reference(QualType p) const;
  bool record(u32 index, TemplateArg arg);
  bool match_parameter(QualType p, QualType a, Leeway leeway);
  bool match_array(QualType p, QualType a);
  bool match_bound(TemplateArg p, u64 count);
  bool match_function(const FunctionType& p, const FunctionType& a, Leeway leeway);
  bool match_specialization(const SpecializationType& p, QualType a);
  bool match_base(const SpecializationType& p, Record& derived);
  bool match_braces(QualType p, const BracesExpr& list);
  bool match_overloads(QualType p, OverloadsExpr& set);
  bool match_type_of_argument(QualType p, QualType a, bool is_lvalue);
  template <class MatchElement>
  bool match_expansion(QualType pattern, u32 count, MatchElement match_element);

  Sema& s_;
  const Template& templ_;
  SourceLoc loc_;
  ArgList deduced_;   // null where nothing is known
  ArgList explicit_;  // without the pack
  u32 explicit_pack_index_ = ~u32{0};
  std::span<const TemplateArg> explicit_pack_;
  bool is_exact_ = true;
  const TemplateParam* conflicting_ = nullptr;
  QualType failed_p_;
  QualType failed_a_;
};

}  // namespace quern
