// What the files of this folder share about special member functions ([special]).
#pragma once

#include "ast/stmt.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/state.h"

namespace quern {

enum class Special : u8 {
  None,
  DefaultConstructor,
  CopyConstructor,
  MoveConstructor,
  CopyAssignment,
  MoveAssignment,
  Destructor,
};

constexpr bool is_constructor(Special kind) {
  return kind >= Special::DefaultConstructor && kind <= Special::MoveConstructor;
}
constexpr bool is_assignment(Special kind) {
  return kind == Special::CopyAssignment || kind == Special::MoveAssignment;
}
constexpr bool is_move(Special kind) { return kind == Special::MoveConstructor || kind == Special::MoveAssignment; }

Special special_kind(const Function& function);

// The compiler's own __va_list_tag has no ClassInfo.
inline bool is_plain(const Record& record) { return !record.info || record.info->is_plain; }

// The captures of a closure are unnamed too, but are members like any other.
inline bool is_anonymous_member(const Field& field) {
  return field.is_anonymous() && !(field.record().info && field.record().info->lambda);
}

// The special members of one name that the class has so far, its lazy ones included; it declares no implicit one.
SmallVector<Function*, 4> declared_special_members(Sema& s, Record& record, Name* name);
// The same after declaring the implicit ones, and of one kind.
SmallVector<Function*, 4> special_members(Sema& s, Record& record, Special kind);
// Whether a copy constructor or copy assignment can take a const object.
bool copies_from_const(const Function& function);
// Declares the implicit assignments of a class that is being completed, since they may override something.
void declare_assignments_early(Sema& s, Record& record);
// Declares a destructor, if the class has none. It is neither deleted nor settled.
Function& ensure_destructor(Sema& s, Record& record);

// A base or member that a special member acts on. The members of anonymous unions and structs stand for themselves.
struct Part {
  QualType type;  // without array bounds
  const Base* base = nullptr;
  Field* field = nullptr;
  bool is_variant = false;
};
// A constructor or destructor acts on all the virtual bases unless the class is abstract; an assignment on direct ones.
SmallVector<Part> parts_of(Record& record, bool for_assignment);

// What a defaulted or inheriting function would do.
struct Implied {
  bool is_trivial = true;
  bool is_constexpr = true;
  // If it is deleted: why, and because of which part.
  std::string_view obstacle;
  Part culprit;
  SmallVector<Function*> callees;
  SmallVector<Field*> initialized;  // by their default member initializers
};
Implied analyze_defaulted(Sema& s, Function& function);
// Sets is_deleted, is_trivial and is_constexpr from that.
void settle_defaulted(Sema& s, Function& function);
// The part's operator= for an argument of this reference type.
struct Selection;
Selection select_assignment(Sema& s, QualType object, QualType argument, SourceLoc loc);
// The direct base through which an inheriting constructor reaches the one that it inherits.
const Base& inheriting_base(Sema& s, const Function& constructor);

// Whether its constraints hold, and no other of its kind has stricter ones that do ([special]p6).
bool is_eligible(Sema& s, Function& function);

// comparisons.cpp
// Why a comparison with this signature cannot be defaulted; empty if it can.
std::string_view comparison_defaulting_obstacle(const Sema& s, const Function& function);
Stmt* build_comparison_body(Sema& s, Function& function);

// synthesis.cpp: `for (size_t index = 0; index != count; ++index)`, still without a body.
struct CountedLoop {
  Stmt* whole;
  LoopStmt* loop;
  Expr* index;
};
CountedLoop begin_counted_loop(Sema& s, u64 count, SourceLoc loc);

// properties.cpp
bool has_trivial_default_constructor(Sema& s, QualType type);

// virtual_functions.cpp
void find_overridden(Sema& s, Record& record, Function& function);
void check_virtual_functions(Sema& s, Record& record);

// member_initializers.cpp: the steps of a defaulted copy or move constructor, and of an inheriting one.
void set_copying_initializers(Sema& s, Function& constructor, Expr* source);
void set_inheriting_initializers(Sema& s, Function& constructor, std::span<Expr*> args);

// inheritance.cpp: a glvalue as this very base of its class, even if another path leads to the same class.
Expr* refer_to_base(Sema& s, Expr* object, const Base& base);

}  // namespace quern
