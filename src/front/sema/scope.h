// Scopes, and the bindings of names in them.
//
// A name points straight at its bindings in the open local scopes (`Name::local`, innermost first) and in the global
// namespace (`Name::global`). Other namespaces, classes and enumerations have a MemberTable.
#pragma once

#include "ast/decl.h"
#include "base/name.h"

namespace quern {

struct Scope;
struct Sema;

struct Binding {
  Decl* decl;
  Binding* next;               // for the same name, older
  Scope* scope;                // null unless local
  Binding* previous_in_scope;  // local only
  u32 sequence;                // order of declaration; a deferred body sees only those before it
  Access access;
  bool is_hidden;  // declared by a friend or a block-scope `extern`, and not yet visible to ordinary lookup
  bool is_using;   // brought in by a using-declaration

  bool is_tag() const { return decl->is<Tag>(); }
};

enum class ScopeKind : u8 { Namespace, Class, Enum, TemplateParams, Prototype, Function, Block };

struct Scope {
  Scope* parent;
  Context* context;  // the entity whose scope this is; for a local scope, the innermost one around it
  Binding* newest = nullptr;
  UsingDirective* directives = nullptr;  // local only
  const Region* outer_region = nullptr;  // what was innermost when a block opened
  // Of a block: the nearest scope around it that is no block or has directives, and how many blocks lie between.
  const Scope* outside_blocks = nullptr;
  u32 blocks_between = 0;
  ScopeKind kind;
  // The outermost block of a C++ statement may not redeclare the names of its condition, nor a function's those of its
  // parameters.
  bool shares_names_with_parent = false;

  bool is_local() const { return kind >= ScopeKind::TemplateParams; }
};

Scope& open_scope(Sema& s, ScopeKind kind, Context* context = nullptr);
void close_scope(Sema& s);
// For a scope that has blocks around it: the nearest of them that binds the name, or else the scope outside them.
const Scope* next_scope_for(const Scope& scope, const Name* name);
// Makes a closed local scope the innermost one again.
void reopen_scope(Sema& s, Scope& scope);

class [[nodiscard]] OpenScope {
 public:
  OpenScope(Sema& s, ScopeKind kind, Context* context = nullptr) : sema_(s), scope_(open_scope(s, kind, context)) {}
  OpenScope(const OpenScope&) = delete;
  OpenScope& operator=(const OpenScope&) = delete;
  ~OpenScope() { close_scope(sema_); }

  Scope* operator->() const { return &scope_; }
  Scope* get() const { return &scope_; }

 private:
  Sema& sema_;
  Scope& scope_;
};

// Both bind `decl.name` unless another name is given.
Binding& bind(Sema& s, Scope& scope, Decl& decl, Name* name = nullptr);
Binding& bind_member(Sema& s, Context& context, Decl& decl, Name* name = nullptr);

Binding* find_in_table(const MemberTable& table, const Name* name);
// Every binding of the name in a namespace, class or enumeration, newest first.
Binding* member_bindings(const Context& context, const Name* name);

// The bindings of one name in one scope, as a range.
class ScopeBindings {
 public:
  ScopeBindings(const Scope& scope, const Name* name);
  ScopeBindings(const Context& context, const Name* name) : at_(member_bindings(context, name)) {}

  ScopeBindings begin() const { return *this; }
  std::nullptr_t end() const { return nullptr; }
  bool operator!=(std::nullptr_t) const { return at_ != nullptr; }
  Binding& operator*() const { return *at_; }
  void operator++() { at_ = at_->next && at_->next->scope == at_->scope ? at_->next : nullptr; }

 private:
  Binding* at_;
};

// C's lookup: the innermost visible binding among tags, or among everything else.
inline Binding* find_visible(const Name* name, bool is_tag) {
  for (Binding* binding = name->local; binding; binding = binding->next) {
    if (binding->is_tag() == is_tag) return binding;
  }
  for (Binding* binding = name->global; binding; binding = binding->next) {
    if (binding->is_tag() == is_tag && !binding->is_hidden) return binding;
  }
  return nullptr;
}

// The newest binding in this very scope, hidden or not.
Binding* find_in_scope(const Scope& scope, const Name* name, bool is_tag);

}  // namespace quern
