// The steps that a constructor takes before its body ([class.base.init]).
#include "diag/classes_diags.h"
#include "diag/warn_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"

namespace quern {
namespace {

// As the whole default initializer of an anonymous union's member, g++ and clang take this for the constructor's
// object.
bool is_bare_this(const Expr* value) {
  while (value->kind == ExprKind::Convert) value = value->as<ConvertExpr>().operand;
  return value->kind == ExprKind::This;
}

const Field* innermost_field(const Decl* member) {
  while (member->is<IndirectField>()) member = member->as<IndirectField>().inner;
  return member->try_as<Field>();
}

bool is_within(const Decl& decl, const Record& record) {
  const Context* outer = decl.parent;
  while (outer && outer != &record) outer = outer->parent;
  return outer != nullptr;
}

// Unlike use_destructor(), this lets a base's be protected.
void use_part_destructor(Sema& s, Record& whole, const Part& part, SourceLoc loc) {
  Record* record = part.type.record();
  if (!record || is_plain(*record) || part.is_variant) return;
  Function& destructor = destructor_of(s, *record);
  if (check_access(s, *record, *record, {&destructor, destructor.access}, part.base ? &whole : record, loc) &&
      (!destructor.is_trivial || destructor.is_deleted)) {
    use_function(s, destructor, loc);
  }
}

// Puts the steps in order. Where no value is given for a subobject, it gets its default.
class Steps {
 public:
  Steps(Sema& s, Function& constructor) : s_(s), constructor_(constructor), record_(*constructor.owner()) {}

  void take_written(std::span<const WrittenMemberInit> written);
  void copy_from(Expr* source) { source_ = source; }
  void give_base(const Base& base, Expr* value) { given_.push_back({&base, nullptr, nullptr, value}); }
  void finish();

 private:
  struct Given {
    const Base* base;
    const Field* field;
    const Initializer* initializer;
    Expr* value;

    const Decl* initialized() const { return field ? static_cast<const Decl*>(field) : &base->record(); }
  };

  std::pair<MemberInit::Kind, u64> position(const Given& given) const;
  const Base* find_base(QualType type) const;
  void delegate(const WrittenMemberInit& written);
  Expr* initialize(QualType type, const Initializer& initializer, InitTarget::Kind kind);
  void add_base(const Base& base, MemberInit::Kind kind);
  const Given* find_given(const Field& field);
  void add_fields(const Record& record);
  const Field* variant_to_initialize(const Record& record);
  void add_field(Field& field, bool is_variant);
  Expr* default_value(Field& field);
  void require_initialized(const Decl& member) const;

  Sema& s_;
  Function& constructor_;
  Record& record_;
  SmallVector<Given> given_;
  SmallVector<bool, 64> is_given_;  // by the index of a field of the class itself
  u32 next_given_ = 0;
  Expr* source_ = nullptr;
  bool delegates_ = false;
  SmallVector<Field*, 4> path_;
  SmallVector<MemberInit> steps_;
};

const Base* Steps::find_base(QualType type) const {
  for (const Base& base : record_.bases) {
    if (!base.is_virtual && base.type == type) return &base;
  }
  for (const Base& base : record_.virtual_bases) {
    if (base.type == type) return &base;
  }
  return nullptr;
}

// In the order of execution.
std::pair<MemberInit::Kind, u64> Steps::position(const Given& given) const {
  if (given.field) return {MemberInit::Kind::Field, given.field->parent == &record_ ? given.field->index : 0};
  if (given.base->is_virtual) return {MemberInit::Kind::VirtualBase, given.base - record_.virtual_bases.data()};
  return {MemberInit::Kind::Base, given.base - record_.bases.data()};
}

Expr* Steps::initialize(QualType type, const Initializer& initializer, InitTarget::Kind kind) {
  // The arguments were checked before this began, so whether they have temporaries has been forgotten.
  s_.needs_cleanups = std::any_of(initializer.args.begin(), initializer.args.end(), [](const Expr* arg) {
    return arg->kind != ExprKind::Variable && arg->kind != ExprKind::Integer;
  });
  return initialize_cxx(s_, type, initializer, {kind});
}

void Steps::delegate(const WrittenMemberInit& written) {
  delegates_ = true;
  Expr* value = initialize(record_.type, written.initializer, InitTarget::Kind::Base);
  if (value->kind == ExprKind::Construct && value->as<ConstructExpr>().constructor == &constructor_) {
    s_.report(written.initializer.loc, Diag::DelegatesToItself);
  }
  steps_.push_back({.kind = MemberInit::Kind::Delegate, .value = finish_full_expression(s_, value)});
  use_destructor(s_, record_.type, written.initializer.loc);
}

void Steps::take_written(std::span<const WrittenMemberInit> written) {
  is_given_.resize(record_.fields.size());
  for (const WrittenMemberInit& item : written) {
    const SourceLoc loc = item.initializer.loc;
    Given given{.initializer = &item.initializer};
    if (item.member) {
      given.field = item.member->parent == &record_ ? innermost_field(item.member) : nullptr;
      if (!given.field) s_.report(loc, Diag::InitializerForNonField, item.member, record_.type);
    } else if (item.type.unqualified() == record_.type) {
      if (written.size() == 1) return delegate(item);
      s_.report(loc, Diag::DelegatesAndInitializes);
    } else {
      given.base = find_base(item.type.unqualified());
      if (!given.base && !record_.is_invalid) s_.report(loc, Diag::InitializerForNonBase, item.type, record_.type);
    }
    if (!given.base && !given.field) continue;
    const auto is_same = [&](const Given& other) { return other.base == given.base && other.field == given.field; };
    if (given.field && given.field->parent == &record_ ? std::exchange(is_given_[given.field->index], true)
                                                       : std::any_of(given_.begin(), given_.end(), is_same)) {
      s_.report(loc, Diag::InitializedTwice, given.initialized());
    }
    const bool is_anonymous = item.member && item.member->is<IndirectField>();
    if (!given_.empty() && !is_anonymous && !constructor_.instance && position(given) < position(given_.back())) {
      s_.report(loc, Diag::WarnReorder, given.initialized(), given_.back().initialized());
    }
    given_.push_back(given);
  }
}

void Steps::add_base(const Base& base, MemberInit::Kind kind) {
  const auto given = std::find_if(given_.begin(), given_.end(), [&](const Given& g) { return g.base == &base; });
  Expr* value = nullptr;
  if (source_) {
    value = initialize_by_copy(s_, base.type, refer_to_base(s_, source_, base), {InitTarget::Kind::Base});
  } else if (given == given_.end()) {
    value = initialize(base.type, {.loc = constructor_.loc}, InitTarget::Kind::Base);
  } else {
    value = given->value ? given->value : initialize(base.type, *given->initializer, InitTarget::Kind::Base);
  }
  use_part_destructor(s_, record_, {base.type, &base}, constructor_.loc);
  if (value) value = finish_full_expression(s_, value);
  if (value || !base.record().has_trivial_destructor) steps_.push_back({.kind = kind, .base = &base, .value = value});
}

// The member of a union that has an initializer, or holds one that has: a written one before a default one.
const Field* Steps::variant_to_initialize(const Record& record) {
  const Field* chosen = nullptr;
  for (const Field* field : record.fields) {
    for (const Given& given : given_) {
      const bool is_here = given.field == field || (given.field && is_anonymous_member(*field) &&
                                                    is_within(*given.field, *field->type.record()));
      if (is_here && chosen && chosen != field) s_.report(given.initializer->loc, Diag::UnionHasTwoInitializers);
      if (is_here) chosen = field;
    }
  }
  for (const Field* field : record.fields) {
    const bool has_default = is_anonymous_member(*field) ? field->type.record()->info->has_member_initializers
                                                         : has_member_initializer(*field);
    if (!chosen && has_default) chosen = field;
  }
  if (!chosen && !record.fields.empty()) require_initialized(*record.fields[0]);
  return chosen;
}

void Steps::add_fields(const Record& record) {
  const Field* variant = record.is_union() ? variant_to_initialize(record) : nullptr;
  for (Field* field : record.fields) {
    if ((record.is_union() && field != variant) || (field->is_bit_field && !field->name) || field->type->is_error())
      continue;
    path_.push_back(field);
    if (is_anonymous_member(*field) && !source_) {
      add_fields(*field->type.record());
    } else {
      add_field(*field, std::any_of(path_.begin(), path_.end(), [](Field* f) { return f->record().is_union(); }));
    }
    path_.pop_back();
  }
}

void Steps::require_initialized(const Decl& member) const {
  // An instance that breaks the rule merely cannot be evaluated.
  if (constructor_.is_constexpr && !constructor_.is_defaulted && !constructor_.instance && s_.language.year < 2020) {
    s_.report(constructor_.loc, Diag::ConstexprLeavesMember, member);
  }
}

Expr* Steps::default_value(Field& field) {
  const SourceLoc loc = constructor_.loc;
  if (has_member_initializer(field)) return member_initializer(s_, field, loc);
  const QualType type = field.type.base_element();
  if (type->is_reference() || (type.is_const() && !is_const_default_constructible(s_, type))) {
    return s_.error(loc, Diag::MemberNeedsInitializer, type->is_reference() ? "reference" : "const", field);
  }
  if (size_of(field.type) == 0) return nullptr;
  if (type->is_record()) return initialize(field.type, {.loc = loc}, InitTarget::Kind::Member);
  require_initialized(field);
  return nullptr;
}

// Initializers are mostly written in the order of the members, so each search starts where the last one ended.
const Steps::Given* Steps::find_given(const Field& field) {
  if (given_.empty() || (field.parent == &record_ && (is_given_.empty() || !is_given_[field.index]))) return nullptr;
  for (u32 tries = 0; tries < given_.size(); ++tries) {
    const Given& given = given_[next_given_++ % given_.size()];
    if (given.field == &field) return &given;
  }
  return nullptr;
}

void Steps::add_field(Field& field, bool is_variant) {
  const Given* const given = find_given(field);
  const bool is_anonymous = is_anonymous_member(field);
  Expr* value = nullptr;
  if (source_) {
    if (size_of(field.type) == 0) return;
    Expr* original = refer_to_field(s_, source_, field, constructor_.loc);
    value = field.type->is_reference() ? original
            : is_anonymous             ? s_.make_convert(Conversion::Load, original, field.type.unqualified())
                                       : initialize_by_copy(s_, field.type, original, {InitTarget::Kind::Member});
  } else {
    value = !given ? default_value(field) : initialize(field.type, *given->initializer, InitTarget::Kind::Member);
  }
  const QualType element = field.type.base_element();
  const bool is_destroyed = !is_variant && !is_anonymous && element->is_record();
  if (is_destroyed) use_part_destructor(s_, record_, {element, nullptr, &field}, constructor_.loc);
  if (value) value = finish_full_expression(s_, value);
  if (value && !given && path_.size() > 1 && has_member_initializer(field) && !is_bare_this(value))
    value = s_.make_unary(ExprKind::DefaultMemberInit, value->category, value->type, value->loc, value);
  if (value || (is_destroyed && !element.record()->has_trivial_destructor)) {
    steps_.push_back({.kind = MemberInit::Kind::Field, .path = s_.arena.copy(path_), .value = value});
  }
}

void Steps::finish() {
  if (!record_.virtual_bases.empty() && constructor_.is_constexpr && !constructor_.instance) {
    s_.report(constructor_.loc, Diag::ConstexprWithVirtualBase);
  }
  if (!delegates_) {
    // An abstract class is never the most derived, which alone constructs the virtual bases.
    for (const Base& base : record_.is_abstract ? std::span<Base>() : record_.virtual_bases) {
      add_base(base, MemberInit::Kind::VirtualBase);
    }
    for (const Base& base : record_.bases) {
      if (!base.is_virtual) add_base(base, MemberInit::Kind::Base);
    }
    add_fields(record_);
  }
  constructor_.member_inits = s_.arena.copy(steps_);
}

}  // namespace

Expr* initialize_by_copy(Sema& s, QualType type, Expr* source, const InitTarget& target) {
  if (source->is_error()) return source;
  if (!type->is_array()) {
    Expr* args[] = {source};
    return initialize_cxx(s, type, {InitStyle::Direct, args, source->loc}, target);
  }
  const QualType element_type = source->type.element();
  Variable& cursor = make_hidden_variable(s, s.types.lvalue_reference_to(element_type), nullptr, source->loc);
  Expr* original = s.make_variable(cursor, source->loc);
  if (!source->is_lvalue()) original = s.make_convert(Conversion::NoOp, original, element_type, Category::XValue);
  Expr* element = initialize_by_copy(s, type.element(), original, target);
  if (element->is_error()) return element;
  if (is_conversion(*element, Conversion::Load)) {
    return s.make_convert(Conversion::Load, source, type.unqualified());
  }
  return s.make_expr<ArrayCopyExpr>(ExprKind::ArrayCopy, Category::PRValue, type.unqualified(), source->loc, source,
                                    &cursor, element);
}

void set_member_initializers(Sema& s, Function& constructor, std::span<const WrittenMemberInit> written) {
  if (constructor.is_templated) return;
  Steps steps(s, constructor);
  steps.take_written(written);
  steps.finish();
}

void set_copying_initializers(Sema& s, Function& constructor, Expr* source) {
  Steps steps(s, constructor);
  steps.copy_from(source);
  steps.finish();
}

void set_inheriting_initializers(Sema& s, Function& constructor, std::span<Expr*> args) {
  Function& inherited = *constructor.inherited_constructor;
  Steps steps(s, constructor);
  const auto give = [&](const Base& base) {
    Record& record = base.record();
    Function& callee = inherited.owner() == &record ? inherited : inheriting_constructor(s, record, inherited);
    use_function(s, callee, constructor.loc);
    steps.give_base(base, s.make_expr<ConstructExpr>(ExprKind::Construct, Category::PRValue, base.type, constructor.loc,
                                                     &callee, args));
  };
  give(inheriting_base(s, constructor));
  for (const Base& base : constructor.owner()->virtual_bases) {
    if (&base.record() == inherited.owner()) give(base);
  }
  steps.finish();
}

void use_subobject_destructors(Sema& s, Function& destructor) {
  Record& record = *destructor.owner();
  if (destructor.is_templated) return;
  for (const Part& part : parts_of(record, false)) use_part_destructor(s, record, part, destructor.loc);
  if (destructor.is_virtual && !record.deallocator) record.deallocator = find_deallocator(s, record, destructor.loc);
}

}  // namespace quern
