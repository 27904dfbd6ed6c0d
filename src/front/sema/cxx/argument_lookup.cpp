// Argument-dependent lookup ([basic.lookup.argdep]).
#include "ast/shared_bases.h"
#include "base/pointer_set.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/lookup.h"
#include "front/sema/cxx/state.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

template <class Vector, class T>
bool add_once(Vector& items, T item) {
  if (contains(items, item)) return false;
  items.push_back(item);
  return true;
}

class Associations {
 public:
  Associations(Sema& s, SourceLoc loc) : s_(s), loc_(loc) {}

  void add_argument(const Expr& arg) {
    if (arg.kind != ExprKind::Overloads) return add_type(arg.type);
    const OverloadsExpr& set = arg.as<OverloadsExpr>();
    for (const Found& found : set.functions) {
      if (found.decl->is<Function>()) add_type(found.decl->as<Function>().type);
    }
    if (set.explicit_args) add_type(set.explicit_args);
  }

  SmallVector<Namespace*, 8> namespaces;
  SmallVector<Record*, 16> classes;

 private:
  void add_namespace(Namespace& space) {
    if (!add_once(namespaces, &space)) return;
    if (space.is_inline) add_namespace(space.parent->as<Namespace>());
    for (const UsingDirective* directive = space.directives; directive; directive = directive->next) {
      if (directive->target->is_inline && directive->target->parent == &space) add_namespace(*directive->target);
    }
  }

  void add_home(const Decl& decl) {
    if (Record* owner = decl.parent->try_as<Record>()) add_once(classes, owner);
    add_namespace(enclosing_namespace(*decl.parent));
  }

  void add_bases(const Record& record) {
    for (const Base& base : record.bases) {
      if (!base.type->is_record() || !shared_.is_new(base)) continue;
      add_once(classes, &base.record());
      add_namespace(enclosing_namespace(base.record()));
      add_bases(base.record());
    }
  }

  void add_class(Record& record) {
    if (!expanded_.add(&record)) return;
    add_once(classes, &record);
    add_home(record);
    if (!record.is_complete && record.instance) is_complete(s_, record.type, loc_);
    add_bases(record);
    if (record.instance && record.instance->args) add_type(record.instance->args);
  }

  void add_type(QualType type) {
    switch (type->kind) {
    case TypeKind::Record: return add_class(*type.record());
    case TypeKind::Enum: return add_home(*type.enumeration());
    case TypeKind::MemberPointer: add_type(type->as<MemberPointerType>().owner); [[fallthrough]];
    case TypeKind::Pointer:
    case TypeKind::Array:
    case TypeKind::LValueRef:
    case TypeKind::RValueRef: return add_type(type.pointee());
    case TypeKind::Function:
      if (!expanded_.add(type.type())) return;
      for (const QualType param : type->as<FunctionType>().params) add_type(param);
      return add_type(type->as<FunctionType>().result);
    case TypeKind::Pack:
      for (const TemplateArg element : type->as<PackType>().elements) add_type(element);
      return;
    case TypeKind::TemplateName: return add_home(*type->as<TemplateNameType>().decl);
    default: return;
    }
  }

  Sema& s_;
  SourceLoc loc_;
  PointerSet expanded_;  // classes and function types
  SharedBases shared_;
};

bool is_in_instance(const Context* context) {
  for (; context; context = context->parent) {
    if (context->is<Function>() && context->as<Function>().instance) return true;
    if (context->is<Tag>() && context->as<Tag>().instance) return true;
  }
  return false;
}

}  // namespace

u32 horizon_of_call(Sema& s, const Name* name, SourceLoc loc) {
  PlaceSet& independent = s.cxx_state->independent_calls;
  // Only text that is parsed again has lost the knowledge: bodies, initializers, default arguments and conditions.
  const bool is_in_signature = !s.trap && s.access_context && s.access_context->is<Function>();
  if (!s.function && !s.initialized_decl && !is_in_signature) return ~u32{0};
  if (s.in_template() && !is_in_instance(s.context())) independent.add(loc, name);
  return independent.has(loc, name) ? s.horizon : ~u32{0};
}

void lookup_by_arguments(Sema& s, Name* name, std::span<Expr* const> args, SourceLoc place,
                         SmallVector<Found, 4>& found) {
  if (args.empty()) return;
  Associations associated(s, args[0]->loc);
  for (const Expr* arg : args) associated.add_argument(*arg);
  if (associated.namespaces.empty()) return;

  SmallVector<Decl*, 64> known;
  for (const Found& earlier : found) known.push_back(earlier.decl);
  std::sort(known.begin(), known.end());
  const u32 first_added = found.size();
  const auto add = [&](Decl* decl, bool may_repeat) {
    if (!function_of(decl) || std::binary_search(known.begin(), known.end(), decl)) return;
    const auto is_same = [&](const Found& other) { return other.decl == decl; };
    if (!may_repeat || std::none_of(found.begin() + first_added, found.end(), is_same))
      found.push_back({decl, Access::Public});
  };
  const u32 horizon = horizon_of_call(s, name, place);
  bool has_seen_using = false;
  for (const Namespace* space : associated.namespaces) {
    for (const Binding& binding : ScopeBindings(*space, name)) {
      has_seen_using |= binding.is_using;
      if (!binding.is_hidden && binding.sequence < horizon) add(binding.decl, has_seen_using);
    }
  }
  for (Record* record : associated.classes) {
    if (!record->info || record->is_templated) continue;
    if (record->info->lazy_members) instantiate_friends(s, *record, name);
    for (const Friend* befriended = record->info->friends; befriended; befriended = befriended->next) {
      Decl* decl = befriended->decl;
      if (!decl || decl->name != name || !decl->parent->is<Namespace>() || befriended->qualifier_context) continue;
      // A friend that is a specialization is found through its template.
      if (!(decl->is<Function>() && decl->as<Function>().instance && decl->as<Function>().instance->primary))
        add(decl, true);
    }
  }
}

}  // namespace quern
