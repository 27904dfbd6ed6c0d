// Checking statements, labels and jumps.
#pragma once

#include "front/sema/sema.h"

namespace quern {

struct SwitchState {
  Expr* condition = nullptr;
  const Region* region = nullptr;
  Label* default_label = nullptr;
  SmallVector<SwitchStmt::Case, 8> cases;
};

// Takes the statements from `first` on out of Sema::statements.
BlockStmt* finish_block(Sema& s, u32 first, SourceLoc loc, SourceLoc end);
// Adds the declarations of the array bounds pending since `first` to the open block.
void declare_pending_bounds(Sema& s, u32 first);

Stmt* build_expression_statement(Sema& s, Expr* expr);
// A full expression that is tested.
Expr* finish_condition(Sema& s, Expr* expr);
Stmt* build_return(Sema& s, Expr* value, SourceLoc loc);
Stmt* build_break(Sema& s, StmtKind kind, SourceLoc loc);
// From the statements since `first`, and the expression that ends them, if any.
Expr* build_statement_expression(Sema& s, u32 first, Expr* last, SourceLoc loc, SourceLoc end);
// C restricts what the first clause of `for` declares.
void check_for_declaration(Sema& s, const Scope& scope, SourceLoc loc);

void begin_switch(Sema& s, SwitchState& state, Expr* condition);
// `low` is null for `default`, and `high` unless it is a range.
Stmt* build_case(Sema& s, Expr* low, Expr* high, SourceLoc loc);
Stmt* finish_switch(Sema& s, SwitchState& state, Stmt* body, SourceLoc loc);

// Checks the operands, which have been filled in as they were written.
void check_asm(Sema& s, AsmStmt& statement);

// jumps.cpp

const Region* open_region(Sema& s, Region::Kind kind, const Decl* decl, SourceLoc loc);
Label& make_label(Sema& s, Name* name, SourceLoc loc);
// The label of this name, made at its first mention.
Label& find_label(Sema& s, Name* name, SourceLoc loc);
void declare_block_label(Sema& s, Name* name, SourceLoc loc);
// Ends the scope of those declared since `first`.
void forget_block_labels(Sema& s, u32 first);
Stmt* build_label(Sema& s, Name* name, SourceLoc loc);
Stmt* build_goto(Sema& s, Name* name, SourceLoc loc);
Stmt* build_computed_goto(Sema& s, Expr* target, SourceLoc loc);
Expr* build_label_address(Sema& s, Name* name, SourceLoc loc);
void check_jump(Sema& s, const Region* from, const Region* to, SourceLoc loc);
// At the end of a function: every label is defined, and no jump enters a region.
void finish_labels(Sema& s);

}  // namespace quern
