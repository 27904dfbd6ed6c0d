// What the optimizer knows about the module's globals. Facts change only between parallel steps, so what a pass reads
// does not depend on how threads are scheduled.
#pragma once

#include "base/thread_pool.h"
#include "ir/module.h"
#include "opt/optimizer.h"

namespace quern::opt {

using namespace ir;

// Scratch storage, which for most functions stays off the heap.
template <class T>
using Table = SmallVector<T, 64>;

enum class Library : u8 {
  None,
#define QUERN_LIBRARY(name, symbol, signature, attributes) name,
#include "opt/library.def"
  Count
};

constexpr bool is_double_rounding(Library library) {
  const int distance = static_cast<u8>(library) - static_cast<u8>(Library::Floor);
  return distance >= 0 && library <= Library::Nearbyint && distance % 2 == 0;
}
// Whether a simpler function may do for some of its calls.
constexpr bool may_lighten(Library library) {
  return is_double_rounding(library) || (library >= Library::Printf && library <= Library::Fputs);
}

// A set of alias classes, hashed to bits. The class of an access that may overlap anything is the whole set.
using ClassSet = u64;
inline constexpr ClassSet kAllClasses = ~ClassSet{0};
constexpr ClassSet class_set(AliasClass alias) { return alias ? ClassSet{1} << (type_class(alias) % 64) : kAllClasses; }

// What a call may do, apart from giving its results.
struct Effects {
  ClassSet reads = kAllClasses;
  ClassSet writes = kAllClasses;
  bool may_unwind = true;
  bool may_return = true;
  bool may_stall = true;  // it may run for ever, exit, or touch something volatile

  bool is_removable() const { return writes == 0 && !may_unwind && may_return && !may_stall; }
};

// A finished body that callers may copy.
struct Inlinable {
  const Function* function = nullptr;
  u32 size = 0;
  u32 only_call_depth = 0;  // how many functions deep it has taken in callees for being their only caller
  u64 frame_size = 0;
  bool has_filter = false;   // a dynamic exception specification
  bool needs_force = false;  // only always_inline can make inlining it acceptable
  bool has_labels = false;   // each copy needs globals of its own
  bool calls_itself = false;
  bool calls_others = false;
  // By operand: the size that is likely to fold away if it is a constant, or the address of the caller's slot.
  std::array<u8, 8> constant_saving = {};
  std::array<u8, 8> slot_saving = {};
};

struct GlobalFacts {
  GlobalId target;                 // the definition that the name certainly stands for, or else itself
  const Data* contents = nullptr;  // of a variable that never changes
  Effects effects = {};            // of a function
  Inlinable inlinable = {};
  GlobalId only_caller = {};  // the function that holds the one reference to this local function
  u32 reference_count = 0;
  u32 unused_operands = 0;          // of a function: one bit each
  Library library = Library::None;  // going by the name, even if the module defines it
  bool shares_address = false;      // another global may be the same object
  bool has_namesake_body = false;   // a later global of the same name is defined in this module
  bool is_private = false;          // a variable that no stored or passed pointer can reach
  bool is_unread = false;           // a private variable that is only ever written
};

class Facts {
 public:
  explicit Facts(Module& module) : module(module) {}

  // Sets what the declarations alone tell.
  void read_declarations();

  GlobalFacts& operator[](GlobalId id) { return globals_[id.index]; }
  const GlobalFacts& operator[](GlobalId id) const { return globals_[id.index]; }

  // `call` is a Call or an Invoke.
  Effects effects(const Inst& call) const;
  // The library function that is called, if the call has its signature.
  Library named_library(const Inst& call) const;
  // The same, unless the module has a body for it, which says more than the name.
  Library library(const Inst& call) const {
    const Library named = named_library(call);
    return named != Library::None && module[call.args[0].global()].is_defined ? Library::None : named;
  }
  // The module's own definitions of library functions.
  std::span<const GlobalId> library_definitions() const { return library_definitions_; }
  bool callee_has(const Inst& call, u32 attribute) const {
    return call.args[0].is_global() && module[call.args[0].global()].has(attribute);
  }

  // These add to the module, so not while other threads are at work.

  // A private constant.
  GlobalId add_table(std::span<const u8> bytes, u32 alignment);
  GlobalId add_label();
  // None if the name means something else in this module.
  GlobalId declare(Library library);
  SignatureId signature_of(Library library) const;
  std::span<const GlobalId> tables() const { return tables_; }

  // A copy that lasts as long as these facts. Safe on any thread.
  std::span<const GlobalId> keep(std::span<const GlobalId> list) const {
    const Lock lock(arena_mutex_);
    return arena_.copy(list);
  }

  Module& module;

 private:
  mutable Mutex arena_mutex_;
  mutable Arena arena_;
  FlatVector<GlobalFacts> globals_;
  FlatVector<GlobalId> tables_;
  FlatVector<GlobalId> library_definitions_;
  std::array<GlobalId, static_cast<u8>(Library::Count)> declared_ = {};
  std::array<bool, static_cast<u8>(Library::Count)> is_name_taken_ = {};
};

}  // namespace quern::opt
