// What the checker keeps for a C++ unit beyond what C needs.
#pragma once

#include "front/sema/sema.h"

namespace quern {

class Reparser;
struct ClassState;
struct ExpressionState;
struct OverloadState;
struct TemplateHeads;
struct TemplateState;

// The use that a default argument or member initializer is being checked for, which __builtin_LINE and its kin
// describe.
struct CallSite {
  const Decl* owner;  // the function or the field
  const Function* caller;
  SourceLoc loc;
  bool is_consulted = false;  // so the tree serves only this use
};

// Places in the text, each perhaps with a name. They are added in nearly ascending order.
class PlaceSet {
 public:
  void add(SourceLoc loc, const Name* name = nullptr) {
    keys_.insert(std::upper_bound(keys_.begin(), keys_.end(), key(loc, name)) - keys_.begin(), key(loc, name));
  }
  bool has(SourceLoc loc, const Name* name = nullptr) const {
    return std::binary_search(keys_.begin(), keys_.end(), key(loc, name));
  }

 private:
  static u64 key(SourceLoc loc, const Name* name) { return u64{loc.raw} << 32 | (name ? name->id : 0); }

  FlatVector<u64> keys_;
};

struct CxxState {
  explicit CxxState(Sema& s);

  // Names that no identifier can spell. All conversion functions share one.
  Name* constructor_name;
  Name* destructor_name;
  Name* conversion_name;
  Name* deduction_guide_name;
  std::array<Name*, std::size(kOperatorSpellings)> operator_names;  // "operator+" for both Add and Plus

  Reparser* reparser = nullptr;
  CallSite* call_site = nullptr;
  const TemplateHeads* open_heads = nullptr;  // of the innermost template declaration that is being read
  bool has_declared_allocators = false;
  // What parsing a template's body learned that its instances, where nothing is dependent any more, cannot see.
  PlaceSet dependent_bases;
  PlaceSet independent_calls;  // by the callee, or by an operator's first operand
  // By Type::id: whether it was a class's own name, when last written as a template argument. It may then mean the
  // template.
  FlatVector<bool> injected_names;
  FlatVector<u32> tag_counts;  // for Tag::discriminator
  // Each part of the checker defines its own, and makes it on first use.
  std::shared_ptr<ClassState> classes;
  std::shared_ptr<ExpressionState> expressions;
  std::shared_ptr<OverloadState> overloads;
  std::shared_ptr<TemplateState> templates;
};

// The use whose default argument or member initializer the checker stands in, now noted as consulted; or null.
CallSite* consult_call_site(Sema& s);

inline Name* operator_name(const Sema& s, Operator op) { return s.cxx_state->operator_names[static_cast<u8>(op)]; }

// Puts the checker's position aside for the rest of a C++ scope, and starts afresh at file scope: with no trap, no
// horizon and no template open. Local names stay out of sight, since lookup follows Sema::scope.
class [[nodiscard]] FreshPosition {
 public:
  explicit FreshPosition(Sema& s) : sema_(s), saved_(std::exchange<Position>(s, Position{.scope = s.file_scope})) {}
  FreshPosition(const FreshPosition&) = delete;
  FreshPosition& operator=(const FreshPosition&) = delete;
  ~FreshPosition() { static_cast<Position&>(sema_) = saved_; }

 private:
  Sema& sema_;
  Position saved_;
};

// A new scope for a namespace, class or enumeration, inside those of the ones around it. For a local class the chain
// leaves out the function.
Scope* scope_of(Sema& s, Context& context);

}  // namespace quern
