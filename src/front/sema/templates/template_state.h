// What the files of this folder share: the caches of instances, and the steps that several of them take.
#pragma once

#include "base/hash.h"
#include "front/sema/cxx/state.h"
#include "front/sema/templates/templates.h"

namespace quern {

// Maps a pair of addresses to an address or a type.
class PairTable {
 public:
  PairTable() { slots_.assign(kFirstCapacity, {}); }

  template <class T>
  T* find(const void* first, const void* second) {
    return static_cast<T*>(slot_for(first, second).value);
  }
  QualType find_type(const void* first, const void* second) {
    return std::bit_cast<QualType>(find<void>(first, second));
  }
  void set(const void* first, const void* second, void* value);
  void set(const void* first, const void* second, QualType value) { set(first, second, std::bit_cast<void*>(value)); }

 private:
  static constexpr u32 kFirstCapacity = 512;
  struct Slot {
    const void* first = nullptr;
    const void* second = nullptr;
    void* value = nullptr;
  };

  Slot& slot_for(const void* first, const void* second) {
    const u32 mask = slots_.size() - 1;
    for (u32 index = hash_words(first, second) & mask;; index = (index + 1) & mask) {
      Slot& slot = slots_[index];
      if (!slot.first || (slot.first == first && slot.second == second)) return slot;
    }
  }

  FlatVector<Slot> slots_;
  u32 count_ = 0;
};

// In the order in which they break ties ([over.match.best]).
enum class GuideKind : u8 { ConstructorTemplate, Constructor, Copy, Written };

struct TemplateInfo {
  struct Guide {
    Decl* decl;
    Guide* next;
  };

  // Of a class or variable template. Each is a Template whose pattern is the partial specialization's.
  Template* first_partial = nullptr;
  Template* last_partial = nullptr;
  Template* last_inherited = nullptr;  // of a member template's instance: the latest partial taken from its pattern
  Guide* guides = nullptr;
  bool has_implicit_guides = false;

  // Of a partial specialization.
  Template* next_partial = nullptr;
  TemplateArgs specialized_args = nullptr;

  // Of a deduction guide.
  GuideKind guide_kind = GuideKind::Written;
  u16 class_param_count = 0;

  const Constraint* constraints = nullptr;  // of a function template, the trailing one too
  std::optional<bool> drops_arguments;      // of an alias, like void_t
};

struct TemplateState {
  struct Frame {
    const Decl* what;
    SourceLoc point;
  };
  // The frames that the user's code asked for, innermost first.
  struct Backtrace {
    Frame frame;
    Backtrace* outer;
  };
  struct Request {
    Backtrace* backtrace;
    u32 depth;  // how many instances, each defined later than the one that needed it, led here
    u64* work;  // shared by all that one use in the user's code led to
  };

  PairTable specializations;  // by template and arguments
  PairTable members;          // by class and the member of its pattern; by class and name, once those are declared
  PairTable derived;          // by one thing: an alias specialization's expansion, or a context's scope
  PairTable requests;         // by an instance that is defined later
  PairTable normal_forms;     // of constraints, by a concept or atom and its arguments
  PairTable false_concepts;   // by the expression that one was evaluated to
  FlatVector<Frame> frames;
  FlatVector<SourceLoc> blamed;           // the user's lines at which errors in a library have been reported
  Template* invented_template = nullptr;  // for deducing `auto`
};

[[gnu::cold]] TemplateState& make_template_state(Sema& s);
inline TemplateState& template_state(Sema& s) {
  return s.cxx_state->templates ? *s.cxx_state->templates : make_template_state(s);
}

// A fresh position in which errors are substitution failures.
class [[nodiscard]] Attempt {
 public:
  Attempt(Sema& s, Decl* rights, std::string* reason = nullptr) : fresh_(s), reason_(reason) {
    trap_.wants_reason = reason != nullptr;
    s.trap = &trap_;
    s.access_context = rights;
  }
  Attempt(const Attempt&) = delete;
  ~Attempt() {
    if (reason_ && trap_.failed) *reason_ = std::move(trap_.reason);
  }

  bool failed() const { return trap_.failed; }

 private:
  ErrorTrap trap_;
  FreshPosition fresh_;
  std::string* reason_;
};

inline bool has_error(QualType type) { return type->traits & kHasError; }
inline bool is_expansion(TemplateArg arg) { return arg->kind == TypeKind::Expansion; }
inline TemplateArg without_expansion(TemplateArg arg) { return is_expansion(arg) ? arg.pointee() : arg; }
// Qualifiers that come through a parameter or alias do not apply to a reference or function.
inline QualType requalify(QualType type, Qualifiers qualifiers) {
  return !qualifiers || type->is_reference() || type->is_function() || type->is_error() ? type : type.with(qualifiers);
}
// Null unless the type is a dependent specialization of an alias template.
inline Template* alias_of(QualType type) {
  Template* templ = specialized_template(type);
  return templ && templ->pattern->is<Typedef>() ? templ : nullptr;
}

// template_state.cpp

Scope* shared_scope_of(Sema& s, Context& context);
Levels extend_levels(Sema& s, Levels outer, TemplateArgs args);
// Appends the arguments, with the elements of a Pack in its place.
void flatten(std::span<const TemplateArg> args, ArgList& out);

// arguments.cpp

// make_template() without its checks.
Template& make_unchecked_template(Sema& s, std::span<TemplateParam*> params, u32 depth, Decl& pattern,
                                  const Constraint* constraints = nullptr);
// The arguments that name each parameter: `<T, N, Rest...>`.
TemplateArgs own_arguments(Sema& s, std::span<TemplateParam* const> params);
// Converts one argument, or element `element` of a pack. `known` has those of the earlier parameters.
TemplateArg convert_argument(Sema& s, const Template& templ, u32 index, u32 element, TemplateArg arg,
                             std::span<const TemplateArg> known, SourceLoc loc);
TemplateArg default_template_argument(Sema& s, const Template& templ, u32 index, std::span<const TemplateArg> known,
                                      SourceLoc loc);
// One argument for each parameter. Null after an error, and with `is_open` set when a pack expansion stands where
// there is no parameter pack, so that nothing can be matched yet.
TemplateArgs convert_arguments(Sema& s, const Template& templ, std::span<const TemplateArg> written, bool& is_open,
                               SourceLoc loc);
QualType specialize_type(Sema& s, TemplateArg name, std::span<const TemplateArg> written, SourceLoc loc);
// What a dependent specialization of an alias stands for, one step on. Any other type is returned as it is, as is one
// that cannot be expanded yet.
QualType expand_alias(Sema& s, QualType type);
// The same until the outermost part is no alias.
QualType strip_aliases(Sema& s, QualType type);

// specializations.cpp

struct ChosenPattern {
  Decl* pattern = nullptr;  // null after an error
  Levels levels;
};
// The primary template's pattern or a partial specialization's. Access is checked with the rights of `rights`.
ChosenPattern choose_pattern(Sema& s, Template& templ, TemplateArgs args, Decl& rights, SourceLoc loc);
// The pattern that the template itself is defined by, with the arguments of the classes around it.
ChosenPattern primary_pattern(const Template& templ);

// instances.cpp

class Substituter;
Instance* make_instance(Sema& s, Decl& pattern, Levels levels);
// The parameters, with their types and defaults substituted.
std::span<TemplateParam*> substitute_params(Sema& s, std::span<TemplateParam*> params, Substituter& substituter);
// A function like `pattern` with its signature substituted, bound nowhere and without an Instance. Null after an error.
Function* substitute_function(Sema& s, const Function& pattern, Context& parent, Substituter& substituter);
Variable& substitute_variable(Sema& s, const Variable& pattern, Context& parent, Substituter& substituter);
// Gives an instance the attributes of its pattern.
void substitute_attributes(Sema& s, Decl& decl, const Decl& pattern, Substituter& substituter);

// instantiation.cpp

// What a member of a class's pattern has become in the class. Null after an error.
Decl* instance_of_member(Sema& s, Record& record, Decl& member, SourceLoc loc);

// class_deduction.cpp

QualType deduce_class_arguments(Sema& s, Template& templ, const Initializer& init, SourceLoc loc);

// ordering.cpp

bool is_more_specialized_partial(Sema& s, Template& a, Template& b);

}  // namespace quern
