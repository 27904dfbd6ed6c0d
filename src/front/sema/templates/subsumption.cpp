// Comparing constraints: whether two are the same, and whether one implies the other ([temp.constr.order]).
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/substituter.h"

namespace quern {

namespace {

// A constraint with its concepts expanded. Atoms that are identical are one node.
struct Normal {
  enum class Kind : u8 { Atom, Conjunction, Disjunction };
  Kind kind = Kind::Atom;
  const Normal* left = nullptr;
  const Normal* right = nullptr;
  SourceLoc loc;
};

// The arguments of the parameters that an expression mentions, as far as `levels` has them.
class MentionedArguments final : public PartVisitor {
 public:
  MentionedArguments(const Expr* expr, Levels levels) : levels_(levels) { walk(expr); }

  ArgList found;

 private:
  bool enter(QualType type) override {
    const auto* param = type->try_as<ParameterType>();
    if (param && param->depth < levels_.size()) found.push_back(levels_[param->depth]->elements[param->index]);
    return true;
  }

  Levels levels_;
};

class Normalizer {
 public:
  explicit Normalizer(Sema& s) : s_(s), known_(template_state(s).normal_forms) {}

  const Normal* of(const Constraint& constraint) {
    if (const Normal* known = known_.find<Normal>(&constraint, nullptr)) return known;
    Normal* whole = of(constraint.expr, constraint.outer);
    if (constraint.next)
      whole = s_.arena.make<Normal>(Normal::Kind::Conjunction, whole, of(*constraint.next), constraint.expr->loc);
    known_.set(&constraint, nullptr, whole);
    return whole;
  }

 private:
  Normal* of(Expr* expr, Levels levels);
  TemplateArgs arguments_of(Template& templ, const DependentExpr& id, Levels levels);

  Sema& s_;
  PairTable& known_;
};

// Null if they cannot be matched with the concept's parameters.
TemplateArgs Normalizer::arguments_of(Template& templ, const DependentExpr& id, Levels levels) {
  const Attempt attempt(s_, nullptr);
  ArgList written;
  bool is_open = false;
  if (!Substituter(s_, levels, id.loc).append_all(id.template_args->elements, written)) return nullptr;
  const TemplateArgs args = convert_arguments(s_, templ, written, is_open, id.loc);
  if (!args || attempt.failed()) return nullptr;
  return &Substituter::normalize(s_, args, Substituter::Aliases::All)->as<PackType>();
}

Normal* Normalizer::of(Expr* expr, Levels levels) {
  s_.take_template_step(expr->loc);
  const auto* node = expr->kind == ExprKind::Dependent ? &expr->as<DependentExpr>() : nullptr;
  if (node && node->form == Form::Binary && (node->op == Operator::LogicalAnd || node->op == Operator::LogicalOr)) {
    const auto kind = node->op == Operator::LogicalAnd ? Normal::Kind::Conjunction : Normal::Kind::Disjunction;
    const Normal* left = of(node->operands[0], levels);
    return s_.arena.make<Normal>(kind, left, of(node->operands[1], levels), expr->loc);
  }
  Template* templ = concept_named_by(*expr);
  const TemplateArgs args = templ ? arguments_of(*templ, *node, levels) : nullptr;
  const void* subject = args ? static_cast<const void*>(templ) : expr;
  const TemplateArgs mapping = args ? args : s_.types.pack(MentionedArguments(expr, levels).found);
  Normal* normal = known_.find<Normal>(subject, mapping);
  if (normal) return normal;
  normal = args ? of(definition_of_concept(s_, *templ), {&args, 1}) : s_.arena.make<Normal>(Normal{.loc = expr->loc});
  known_.set(subject, mapping, normal);
  return normal;
}

using Normals = SmallVector<const Normal*, 16>;

// With these atoms false, and all others true.
bool holds_without(Sema& s, const Normal& formula, const Normals& atoms) {
  s.take_template_step(formula.loc);
  switch (formula.kind) {
  case Normal::Kind::Atom: return !contains(atoms, &formula);
  case Normal::Kind::Conjunction:
    return holds_without(s, *formula.left, atoms) && holds_without(s, *formula.right, atoms);
  default: return holds_without(s, *formula.left, atoms) || holds_without(s, *formula.right, atoms);
  }
}

bool has_conjunct(Sema& s, const Normal& formula, const Normal* part) {
  s.take_template_step(formula.loc);
  return &formula == part || (formula.kind == Normal::Kind::Conjunction &&
                              (has_conjunct(s, *formula.left, part) || has_conjunct(s, *formula.right, part)));
}

// Whether the premise implies that one of `atoms` or `open` holds. There is no negation, so it does for a list of atoms
// exactly when it fails without them.
bool implies_any(Sema& s, const Normal& premise, Normals atoms, Normals open) {
  Normals conjunctions;
  while (!open.empty()) {
    const Normal* next = open.pop_back();
    if (has_conjunct(s, premise, next)) return true;
    if (next->kind == Normal::Kind::Disjunction) {
      open.push_back(next->left);
      open.push_back(next->right);
    } else {
      (next->kind == Normal::Kind::Atom ? atoms : conjunctions).push_back(next);
    }
  }
  if (!atoms.empty() && !holds_without(s, premise, atoms)) return true;
  if (conjunctions.empty()) return false;
  const Normal* both = conjunctions.back();
  conjunctions.back() = both->left;
  if (!implies_any(s, premise, atoms, conjunctions)) return false;
  conjunctions.back() = both->right;
  return implies_any(s, premise, atoms, conjunctions);
}

bool subsumes(Sema& s, const Constraint* a, const Constraint* b) {
  if (!a || !b) return !b;
  Normalizer normal(s);
  return implies_any(s, *normal.of(*a), {}, {normal.of(*b)});
}

// As a template argument with the outer parameters gone. Null if it mentions one, since it is then like no other.
TemplateArg comparable_form(Sema& s, const Constraint& constraint) {
  const TemplateArg written = s.types.of_expression(TypeKind::Expression, constraint.expr);
  if (constraint.outer.empty()) return written;
  if (!MentionedArguments(constraint.expr, constraint.outer).found.empty()) return {};
  const Attempt attempt(s, nullptr);
  Expr* lowered = substitute(s, constraint.expr, constraint.outer);
  return lowered->is_error() ? TemplateArg() : s.types.of_expression(TypeKind::Expression, lowered);
}

bool is_same(Sema& s, const Constraint& a, const Constraint& b) {
  const auto as_argument = [&](Expr* expr) { return s.types.of_expression(TypeKind::Expression, expr); };
  if (std::equal(a.outer.begin(), a.outer.end(), b.outer.begin(), b.outer.end()))
    return are_equivalent(s, as_argument(a.expr), as_argument(b.expr));
  const TemplateArg first = comparable_form(s, a);
  return first && are_equivalent(s, first, comparable_form(s, b));
}

}  // namespace

bool have_same_constraints(Sema& s, const Constraint* a, const Constraint* b) {
  for (; a && b; a = a->next, b = b->next) {
    if (!is_same(s, *a, *b)) return false;
  }
  return a == b;
}

bool is_more_constrained(Sema& s, const Constraint* a, const Constraint* b) {
  return a && subsumes(s, a, b) && !subsumes(s, b, a);
}

}  // namespace quern
