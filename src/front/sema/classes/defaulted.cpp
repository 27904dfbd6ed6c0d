// What a defaulted special member does to each subobject, and so whether it is deleted, trivial or constexpr.
#include "diag/classes_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/overload/overloads.h"

namespace quern {
namespace {

void add_fields(const Record& record, bool is_variant, SmallVector<Part>& parts) {
  is_variant |= record.is_union();
  for (Field* field : record.fields) {
    if (is_anonymous_member(*field)) {
      add_fields(*field->type.record(), is_variant, parts);
    } else if (field->name || !field->is_bit_field) {
      parts.push_back({field->type.base_element(), nullptr, field, is_variant});
    }
  }
}

// Whether some member of the union around a variant member has a default member initializer.
bool is_in_initialized_union(const Field& field) {
  const Record* record = &field.record();
  while (!record->is_union()) record = &record->parent->as<Record>();
  return record->info->has_member_initializers;
}

class Analysis {
 public:
  Analysis(Sema& s, Function& function)
      : s_(s),
        function_(function),
        record_(*function.owner()),
        kind_(function.inherited_constructor ? Special::DefaultConstructor : special_kind(function)) {}

  Implied run();

 private:
  void check_declarations();
  void check_default(const Part& part);
  void check_copy(const Part& part);
  void check_destructor(const Part& part);
  void use(const Part& part, const Selection& selection, std::string_view unusable);
  bool can_use(const Part& part, Function& callee, Access access);
  void block(const Part& part, std::string_view obstacle);

  Sema& s_;
  Function& function_;
  Record& record_;
  const Special kind_;
  Implied result_;
};

void Analysis::block(const Part& part, std::string_view obstacle) {
  if (!result_.obstacle.empty()) return;
  result_.obstacle = obstacle;
  result_.culprit = part;
}

bool Analysis::can_use(const Part& part, Function& callee, Access access) {
  Record& owner = *part.type.record();
  return !callee.is_deleted && is_accessible(s_, function_, owner, owner, access, part.base ? &record_ : &owner);
}

void Analysis::use(const Part& part, const Selection& selection, std::string_view unusable) {
  if (selection.outcome != Selection::Outcome::Chosen) return block(part, unusable);
  Function* callee = selection.function;
  if (is_constructor(kind_) && callee->owner() != part.type.record()) {
    callee = &inheriting_constructor(s_, *part.type.record(), *callee);
  }
  if (!can_use(part, *callee, selection.access)) block(part, unusable);
  // Only one member of a union is alive, and the compiler does not know which.
  if (part.is_variant && !callee->is_trivial) block(part, "is in a union, and needs work that is not trivial");
  result_.is_trivial &= callee->is_trivial || (callee->is_deleted && !callee->is_defaulted);
  result_.is_constexpr &= callee->is_constexpr;
  result_.callees.push_back(callee);
}

void Analysis::check_default(const Part& part) {
  const bool must_initialize = !s_.language.cxx_at_least(2020);
  if (part.field && has_member_initializer(*part.field)) {
    result_.is_trivial = false;
    result_.initialized.push_back(part.field);
    return;
  }
  if (part.is_variant && is_in_initialized_union(*part.field)) return;
  if (part.type->is_reference()) return block(part, "is a reference with no initializer");
  if (part.type.is_const() && !part.is_variant && !is_const_default_constructible(s_, part.type)) {
    return block(part, "is const and has no initializer");
  }
  if (must_initialize && (part.is_variant || !part.type->is_record())) result_.is_constexpr = false;
  if (part.type->is_record()) {
    use(part, select_constructor(s_, *part.type.record(), {}, function_.loc), "has no usable default constructor");
  }
}

void Analysis::check_copy(const Part& part) {
  if (kind_ == Special::CopyConstructor && part.type->kind == TypeKind::RValueRef) {
    return block(part, "is an rvalue reference");
  }
  if (!part.type->is_record()) {
    if (is_assignment(kind_) && part.type->is_reference()) block(part, "is a reference");
    if (is_assignment(kind_) && part.type.is_const()) block(part, "is const");
    return;
  }
  if (is_plain(*part.type.record()) && !part.type.qualifiers()) return;
  const Qualifiers added =
      part.field && part.field->is_mutable ? 0 : function_.signature().params[0].pointee().qualifiers();
  const QualType source = part.type.with(added);
  const QualType argument =
      is_move(kind_) ? s_.types.rvalue_reference_to(source) : s_.types.lvalue_reference_to(source);
  if (is_assignment(kind_)) {
    return use(part, select_assignment(s_, part.type, argument, function_.loc), "cannot be assigned");
  }
  Expr* args[] = {make_declval(s_, argument, function_.loc)};
  use(part, select_constructor(s_, *part.type.record(), args, function_.loc),
      is_move(kind_) ? "cannot be moved" : "cannot be copied");
}

// A constructor must be able to undo its work.
void Analysis::check_destructor(const Part& part) {
  if (!part.type->is_record() || is_plain(*part.type.record())) return;
  Function& destructor = destructor_of(s_, *part.type.record());
  if (kind_ == Special::Destructor) {
    use(part, {Selection::Outcome::Chosen, &destructor, destructor.access}, "has no usable destructor");
  } else if (!part.is_variant && !can_use(part, destructor, destructor.access)) {
    block(part, "has no usable destructor");
  }
}

void Analysis::check_declarations() {
  if (!function_.is_implicit || (kind_ != Special::CopyConstructor && kind_ != Special::CopyAssignment)) return;
  if (kind_ == Special::CopyAssignment && record_.info->lambda &&
      (s_.language.year < 2020 || !record_.fields.empty())) {
    block({}, "is a closure type");
  }
  for (Name* name : {s_.cxx_state->constructor_name, operator_name(s_, Operator::Assign)}) {
    for (const Function* other : declared_special_members(s_, record_, name)) {
      if (!other->is_implicit && is_move(special_kind(*other)))
        block({}, "declares a move constructor or move assignment");
    }
  }
}

Implied Analysis::run() {
  result_.is_trivial = kind_ == Special::Destructor ? record_.has_trivial_destructor : !record_.is_dynamic;
  result_.is_constexpr = record_.virtual_bases.empty() &&
                         (kind_ != Special::Destructor || s_.language.cxx_at_least(2020)) &&
                         (!is_assignment(kind_) || (s_.language.cxx_at_least(2014) && record_.has_trivial_destructor) ||
                          s_.language.cxx_at_least(2020));
  if (is_plain(record_) && kind_ != Special::DefaultConstructor) return result_;
  check_declarations();

  const Base* inherited = function_.inherited_constructor ? &inheriting_base(s_, function_) : nullptr;
  if (inherited) {
    Function* callee = function_.inherited_constructor;
    if (callee->owner() != &inherited->record()) callee = &inheriting_constructor(s_, inherited->record(), *callee);
    if (callee->is_deleted) block({inherited->type, inherited}, "has the inherited constructor deleted");
    result_.is_trivial = false;
    result_.is_constexpr &= callee->is_constexpr;
    result_.callees.push_back(callee);
  }
  for (const Part& part : parts_of(record_, is_assignment(kind_))) {
    if (part.type->is_error()) continue;
    if (!is_assignment(kind_)) check_destructor(part);
    if (kind_ == Special::DefaultConstructor) {
      // A virtual base that the inherited constructor comes from is made by that constructor too.
      const bool is_origin = inherited && part.base && part.base->is_virtual &&
                             (&part.base->record() == function_.inherited_constructor->owner());
      if (!inherited || (part.base != inherited && !is_origin)) check_default(part);
    } else if (kind_ != Special::Destructor) {
      check_copy(part);
    }
  }
  return result_;
}

}  // namespace

SmallVector<Part> parts_of(Record& record, bool for_assignment) {
  SmallVector<Part> parts;
  if (!for_assignment && !record.is_abstract) {
    for (const Base& base : record.virtual_bases) parts.push_back({base.type, &base});
  }
  for (const Base& base : record.bases) {
    if (for_assignment || !base.is_virtual) parts.push_back({base.type, &base});
  }
  add_fields(record, false, parts);
  return parts;
}

Selection select_assignment(Sema& s, QualType object, QualType argument, SourceLoc loc) {
  Name* name = operator_name(s, Operator::Assign);
  Lookup lookup;
  lookup_qualified(s, *object.record(), name, lookup);
  OverloadsExpr* set = make_overloads(s, lookup, name, loc);
  set->object = make_declval(s, s.types.lvalue_reference_to(object), loc);
  Expr* args[] = {make_declval(s, argument, loc)};
  return select_function(s, *set, args);
}

Implied analyze_defaulted(Sema& s, Function& function) {
  s.check_stack(function.loc);
  const FreshPosition fresh(s);
  s.is_unevaluated = true;
  s.access_context = &function;
  return Analysis(s, function).run();
}

void settle_defaulted(Sema& s, Function& function) {
  const Implied implied = analyze_defaulted(s, function);
  function.is_deleted = !implied.obstacle.empty();
  function.is_trivial = implied.is_trivial;
  function.is_constexpr = implied.is_constexpr;
  if (function.throws == Throws::Unresolved && !function.info->has_noexcept && implied.callees.empty() &&
      implied.initialized.empty()) {
    function.throws = Throws::Never;
  }
}

void explain_deletion(Sema& s, Function& function) {
  if (!function.is_defaulted || s.trap) return;
  if (is_defaulted_comparison(function)) return void(s.report(function.loc, Diag::NoteComparisonDeleted));
  const Implied implied = analyze_defaulted(s, function);
  const Part& part = implied.culprit;
  if (implied.obstacle.empty()) return;
  if (part.field) {
    s.report(part.field->loc, Diag::NoteDeletedBySubobject, "member", part.field, implied.obstacle);
  } else if (part.base) {
    s.report(part.base->loc, Diag::NoteDeletedBySubobject, "base", part.base->type, implied.obstacle);
  } else {
    s.report(function.owner()->loc, Diag::NoteDeletedByDeclaration, function.owner()->type, implied.obstacle);
  }
}

}  // namespace quern
