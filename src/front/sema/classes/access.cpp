// Member access control ([class.access]).
#include "ast/shared_bases.h"
#include "diag/classes_diags.h"
#include "diag/front_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/templates/templates.h"

namespace quern {

namespace {

struct AccessCheck {
  Record* naming_class;
  Record* found_in;
  Found member;  // with no `decl` when it is the base `found_in` itself that is wanted
  Record* object_class;
  SourceLoc loc;
};

}  // namespace

struct ClassState {
  DelayedAccess* delayed = nullptr;
  FlatVector<AccessCheck> kept;
};

namespace {

ClassState& class_state(Sema& s) {
  std::shared_ptr<ClassState>& state = s.cxx_state->classes;
  if (!state) state = std::make_shared<ClassState>();
  return *state;
}

// The template that a class or function is an instance or the pattern of.
const Template* template_behind(const Decl& decl) {
  if (const auto* record = decl.try_as<Record>()) {
    if (record->instance && record->instance->primary) return record->instance->primary;
    return record->info ? record->info->described_template : nullptr;
  }
  const auto& function = decl.as<Function>();
  if (function.instance && function.instance->primary) return function.instance->primary;
  return function.info ? function.info->described_template : nullptr;
}

// Whether a friend like `template<class T> friend void A<T>::f();` names this member of some instance.
bool names_member_of_instances(const Friend& declaration, const Decl& member) {
  const Template* owner = specialized_template(declaration.qualifier_type);
  return owner && declaration.name == member.name && member.parent->is<Record>() &&
         template_behind(*member.parent) == owner;
}

// The rights of one place in the program: those of every class and function around it.
class Rights {
 public:
  Rights(Sema& s, Decl& user) : s_(s) {
    add_user(user.is<Template>() && user.as<Template>().pattern ? user.as<Template>().pattern : &user);
  }

  bool allow(const AccessCheck& check) {
    check_ = &check;
    shared_access_.clear();
    return access_in(*check.naming_class) == Access::Public;
  }

 private:
  struct SharedAccess {
    const Record* base;
    std::optional<Access> access;
  };

  void add_user(Decl* decl);
  bool is_befriended(Record& record, const Decl& user) const;
  bool is_inside(Record& record) const;
  bool is_inside_heir(Record& heir, const Record& base, SharedBases& shared) const;
  bool allows_protected(Record& record) const;
  std::optional<Access> access_in(Record& record);
  std::optional<Access> access_in(const Base& base);

  Sema& s_;
  SmallVector<Decl*, 4> users_;
  const AccessCheck* check_ = nullptr;
  SmallVector<SharedAccess, 4> shared_access_;  // what access_in gave for virtual bases
};

void Rights::add_user(Decl* decl) {
  for (; decl && !decl->is<Namespace>(); decl = decl->parent) {
    if (decl->is<Record>() || decl->is<Function>()) users_.push_back(decl);
    // As with g++, a friend that is defined in a class has all the rights of that class, and so of those around it.
    // libstdc++ relies on both.
    const FunctionInfo* info = decl->is<Function>() ? decl->as<Function>().info : nullptr;
    if (info && info->friend_of && decl->parent->is<Namespace>()) add_user(info->friend_of);
  }
}

bool Rights::is_befriended(Record& record, const Decl& user) const {
  if (!record.info) return false;
  if (const auto* function = user.try_as<Function>()) {
    if (function->info && function->info->friend_of == &record) return true;
    if (record.info->lazy_members) instantiate_friends(s_, record, function->name);
  }
  const Template* templ = template_behind(user);
  for (const Friend* candidate = record.info->friends; candidate; candidate = candidate->next) {
    const Decl* named = candidate->type ? candidate->type.record() : candidate->decl;
    if (named && (named == &user || named == templ)) return true;
    if (names_member_of_instances(*candidate, user)) return true;
  }
  return false;
}

// Whether this is a member or friend of the class.
bool Rights::is_inside(Record& record) const {
  return contains(users_, &record) ||
         std::any_of(users_.begin(), users_.end(), [&](const Decl* user) { return is_befriended(record, *user); });
}

// Whether that holds for some class from `heir` down to `base`.
bool Rights::is_inside_heir(Record& heir, const Record& base, SharedBases& shared) const {
  if (&heir != &base && !is_derived_from(s_, heir, base)) return false;
  return is_inside(heir) || std::any_of(heir.bases.begin(), heir.bases.end(), [&](const Base& next) {
           return next.type->is_record() && shared.is_new(next) && is_inside_heir(next.record(), base, shared);
         });
}

// With an object, the derived class that grants access must be the object's class or a base of it ([class.protected]).
bool Rights::allows_protected(Record& record) const {
  SharedBases shared;
  if (check_->object_class) return is_inside(record) || is_inside_heir(*check_->object_class, record, shared);
  return is_inside(record) || std::any_of(users_.begin(), users_.end(), [&](Decl* user) {
           Record* heir = user->is<Record>() ? &user->as<Record>() : nullptr;
           if (!heir && user->as<Function>().info) heir = user->as<Function>().info->friend_of;
           return heir && is_derived_from(s_, *heir, record);
         });
}

// What the member is as a member of `record`, along the best path; once these rights reach it, it counts as public.
std::optional<Access> Rights::access_in(Record& record) {
  std::optional<Access> best;
  if (&record == check_->found_in) best = check_->member.access;
  for (const Base& base : best ? std::span<Base>() : record.bases) {
    const std::optional<Access> inner = base.type->is_record() ? access_in(base) : std::nullopt;
    if (!inner || inner == Access::Private) continue;
    best = std::min(best.value_or(Access::Private), std::max(*inner, base.access));
    if (best == Access::Public) break;
  }
  if (!best || best == Access::Public) return best;
  return (best == Access::Private ? is_inside(record) : allows_protected(record)) ? Access::Public : best;
}

std::optional<Access> Rights::access_in(const Base& base) {
  if (!base.is_virtual) return access_in(base.record());
  for (const SharedAccess& known : shared_access_) {
    if (known.base == &base.record()) return known.access;
  }
  const std::optional<Access> access = access_in(base.record());
  shared_access_.push_back({&base.record(), access});
  return access;
}

bool is_allowed(Sema& s, Decl& user, const AccessCheck& check) {
  return (check.naming_class == check.found_in && check.member.access == Access::Public) ||
         Rights(s, user).allow(check);
}

void report_denial(Sema& s, Decl& user, AccessCheck check) {
  const Decl* member = check.member.decl;
  if (!member) {
    s.report(check.loc, Diag::BaseIsInaccessible, check.found_in->type, check.naming_class->type);
    return;
  }
  constexpr std::string_view kReasons[] = {"in an inaccessible base", "protected", "private"};
  if (!s.report(check.loc, Diag::MemberIsInaccessible, member, kReasons[static_cast<u8>(check.member.access)])) return;
  check.object_class = nullptr;
  s.report(member->loc, is_allowed(s, user, check) ? Diag::NoteProtectedObject : Diag::NoteDeclaredHere, member);
}

Decl& current_user(const Sema& s) { return s.access_context ? *s.access_context : *s.context(); }

}  // namespace

bool is_accessible(Sema& s, Decl& user, Record& naming_class, Record& found_in, Access access, Record* object_class) {
  return is_allowed(s, user, {&naming_class, &found_in, {nullptr, access}, object_class});
}

bool check_access(Sema& s, Record& naming_class, Record& found_in, const Found& member, Record* object_class,
                  SourceLoc loc) {
  const AccessCheck check{&naming_class, &found_in, member, object_class, loc};
  if (s.in_template() || is_allowed(s, current_user(s), check)) return true;
  ClassState& state = class_state(s);
  if (state.delayed && state.delayed->trap_ == s.trap && state.delayed->function_ == s.function && !s.access_context) {
    state.kept.push_back(check);
    return true;
  }
  report_denial(s, current_user(s), check);
  return false;
}

DelayedAccess::DelayedAccess(Sema& s)
    : sema_(s),
      outer_(std::exchange(class_state(s).delayed, this)),
      trap_(s.trap),
      function_(s.function),
      first_(class_state(s).kept.size()) {}

DelayedAccess::~DelayedAccess() {
  if (!is_open_) return;
  // Reporting can reach the limit on errors, which unwinds; whoever reports next will meet it again.
  try {
    if (std::uncaught_exceptions() == 0) finish(nullptr);
  } catch (const FatalError&) {
  }
  abandon();
}

void DelayedAccess::finish(Decl* declared) {
  if (!is_open_) return;
  const FlatVector<AccessCheck>& kept = class_state(sema_).kept;
  const SmallVector<AccessCheck, 2> checks(std::span<const AccessCheck>(kept).subspan(first_));
  abandon();
  Decl& user = declared ? *declared : current_user(sema_);
  for (const AccessCheck& check : checks) {
    if (!is_allowed(sema_, user, check)) report_denial(sema_, user, check);
  }
}

void DelayedAccess::abandon() {
  if (!std::exchange(is_open_, false)) return;
  ClassState& state = class_state(sema_);
  state.kept.truncate(first_);
  state.delayed = outer_;
}

}  // namespace quern
