// Labels, and the regions that a jump may not enter.
#include "diag/front_diags.h"
#include "front/sema/conversions.h"
#include "front/sema/expressions.h"
#include "front/sema/statements.h"
#include "front/warn/extensions.h"
#include "front/warn/warnings.h"

namespace quern {

namespace {

u32 depth_of(const Region* region) { return region ? region->depth : 0; }

// gcc's C lets a jump pass over a variable that has a cleanup.
bool may_be_entered(const Sema& s, const Region& region) {
  return !s.cxx && region.kind == Region::Kind::Variable &&
         !(region.decl->is<Typedef>() || (region.decl->as<Variable>().type->traits & kVariablyModified));
}

void restore_labels(Sema& s, std::span<const FunctionState::ShadowedLabel> labels) {
  for (auto entry = labels.rbegin(); entry != labels.rend(); ++entry) entry->label->name->label = entry->outer;
  for (const auto& entry : labels) {
    const Label& label = *entry.label;
    if (!label.is_defined && label.loc) s.report(label.loc, Diag::UndefinedLabel, label.name);
  }
}

}  // namespace

const Region* open_region(Sema& s, Region::Kind kind, const Decl* decl, SourceLoc loc) {
  const Region*& innermost = s.function->region;
  return innermost = s.nodes.make<Region>(innermost, decl, loc, depth_of(innermost) + 1, kind);
}

Label& make_label(Sema& s, Name* name, SourceLoc loc) {
  Function* function = s.function->function;
  // Static data may keep a named label's address.
  return *(name ? s.arena : s.nodes).make<Label>(name, loc, s.function->region, function, function->label_count++);
}

Label& find_label(Sema& s, Name* name, SourceLoc loc) {
  if (!name->label || name->label->function != s.function->function) {
    Label* label = &make_label(s, name, loc);
    s.function->labels.push_back({label, std::exchange(name->label, label)});
  }
  if (!name->label->loc) name->label->loc = loc;
  return *name->label;
}

void declare_block_label(Sema& s, Name* name, SourceLoc) {
  Label* label = &make_label(s, name, {});
  s.function->block_labels.push_back({label, std::exchange(name->label, label)});
}

void forget_block_labels(Sema& s, u32 first) {
  restore_labels(s, std::span(s.function->block_labels).subspan(first));
  s.function->block_labels.truncate(first);
}

Stmt* build_label(Sema& s, Name* name, SourceLoc loc) {
  Label& label = find_label(s, name, loc);
  if (label.is_defined) {
    if (s.report(loc, Diag::DuplicateLabel, name)) s.report(label.loc, Diag::NotePreviousDefinition);
  }
  label.is_defined = true;
  label.loc = loc;
  label.region = s.function->region;
  return s.make_stmt<LabelStmt>(StmtKind::Label, loc, &label);
}

Stmt* build_goto(Sema& s, Name* name, SourceLoc loc) {
  Label& label = find_label(s, name, loc);
  s.function->jumps.push_back({&label, s.function->region, loc});
  return s.make_stmt<LabelStmt>(StmtKind::Goto, loc, &label);
}

Stmt* build_computed_goto(Sema& s, Expr* target, SourceLoc loc) {
  note_extension(s, loc, "a computed goto");
  if (!target->is_dependent()) {
    target = rvalue(s, target);
    if (!target->type->is_pointer() && !is_null_pointer_constant(s, target)) {
      target = s.error(loc, Diag::ComputedGotoNotPointer, target->type);
    }
    target = convert_scalar(s, target, s.types.void_pointer());
  }
  return s.make_stmt<ExprStmt>(StmtKind::ComputedGoto, loc, finish_full_expression(s, target));
}

Expr* build_label_address(Sema& s, Name* name, SourceLoc loc) {
  if (!s.function) return s.error(loc, Diag::LabelOutsideFunction, name);
  Label& label = find_label(s, name, loc);
  label.is_address_taken = true;
  note_extension(s, loc, "the address of a label");
  const QualType type = s.types.void_pointer();
  return s.make_expr<LabelAddressExpr>(ExprKind::LabelAddress, Category::PRValue, type, loc, &label);
}

void check_jump(Sema& s, const Region* from, const Region* to, SourceLoc loc) {
  while (from != to) {
    if (depth_of(from) > depth_of(to)) {
      from = from->outer;
    } else if (may_be_entered(s, *to)) {
      to = to->outer;
    } else {
      if (!s.report(loc, Diag::JumpIntoScope)) return;
      switch (to->kind) {
      case Region::Kind::Variable: s.report(to->loc, Diag::NoteSkipsDeclaration, to->decl); break;
      case Region::Kind::Try: s.report(to->loc, Diag::NoteEnters, "try block"); break;
      case Region::Kind::Handler: s.report(to->loc, Diag::NoteEnters, "handler"); break;
      case Region::Kind::StatementExpr: s.report(to->loc, Diag::NoteEnters, "statement expression"); break;
      }
      return;
    }
  }
}

void finish_labels(Sema& s) {
  restore_labels(s, s.function->labels);
  if (!s.function->labels.empty()) warn_about_unused_labels(s, *s.function);
  for (const FunctionState::Jump& jump : s.function->jumps) {
    if (jump.label->is_defined) check_jump(s, jump.from, jump.label->region, jump.loc);
  }
}

}  // namespace quern
