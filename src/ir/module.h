// A translation unit: its globals and signatures, and the sink that lowering hands definitions to.
//
// Lowering owns the globals, and may change any property of one until Sink::finish: names, linkage and visibility are
// read only then. Threads that emit code meanwhile read nothing of a global but Module::binds_locally and `kind`.
#pragma once

#include <atomic>

#include "base/arena.h"
#include "ir/function.h"
#include "ir/signature.h"
#include "ir/stable_vector.h"

namespace quern::debug {
class Unit;
}

namespace quern::ir {

enum class GlobalKind : u8 {
  Function,
  Variable,
  ThreadLocal,
  Label,  // the address of a block; see Block::label
};

enum class Linkage : u8 {
  External,
  Internal,    // static
  Private,     // static, and left out of the symbol table. It needs no name.
  Weak,        // a definition that may be replaced, or a reference that may stay null
  LinkOnce,    // every definition is equivalent: weak, in a COMDAT group, and dropped if unused
  Common,      // a tentative definition under -fcommon
  InlineOnly,  // the body is only for inlining; the symbol is defined elsewhere
};

enum class Visibility : u8 { Default, Internal, Hidden, Protected };

// From the most general to the fastest. Code generation uses a faster one when it can.
enum class TlsModel : u8 { GlobalDynamic, LocalDynamic, InitialExec, LocalExec };

enum class RelocationModel : u8 { Static, Pie, Pic };

// Bits of Function::target_features: extensions beyond SSE2 that generated code may use.
enum Feature : u64 { kSse3 = 1, kSsse3 = 2, kSse41 = 4, kSse42 = 8, kPopcnt = 16, kLzcnt = 32, kBmi = 64, kBmi2 = 128 };

// Bits of Global::attributes.
enum Attribute : u32 {
#define QUERN_ATTRIBUTE(name, text, bit) name = u32{1} << (bit),
#include "ir/attributes.def"
};

struct Global {
  // The symbol as the object file spells it; it must outlive the module. Globals that end up with one name are one
  // symbol, so static locals need distinct names.
  std::string_view name = {};
  GlobalKind kind = GlobalKind::Variable;  // never changes
  Linkage linkage = Linkage::External;
  Visibility visibility = Visibility::Default;
  u8 string_char_size = 0;  // not 0: a string whose only NUL ends it, and which the linker may merge
  u32 attributes = 0;
  u32 alignment = 1;
  u32 source = 0;                 // the raw location of its definition, or 0
  u64 size = 0;                   // of a variable; 0 if unknown
  std::string_view section = {};  // empty: chosen from the contents
  std::string_view version = {};  // the symver attribute: "name@VERSION"
  // Makes this another name for `alias_of`; with kAttrIfunc that is its resolver; with kAttrWeakRef it is no symbol of
  // its own, only a weak reference to that one.
  GlobalId alias_of = {};
  GlobalId group = {};        // its name is that of the COMDAT group, if that is not a LinkOnce global's own
  bool is_defined = false;    // set by the sink, or ahead of it by lowering for a definition that is certain to come
  u32 local_since = ~u32{0};  // Module's own

  bool has(u32 attribute) const { return (attributes & attribute) != 0; }
  bool is_local() const { return linkage == Linkage::Internal || linkage == Linkage::Private; }
};

// Puts the address of `target`, less that of `minus` if there is one, plus `addend` into `size` bytes of data.
struct DataReference {
  u64 offset = 0;
  GlobalId target = {};
  GlobalId minus = {};
  i64 addend = 0;
  u8 size = 8;
};

// The initial contents of a variable. Beyond `bytes`, up to Global::size, it is zero.
struct Data {
  std::span<const u8> bytes = {};
  std::span<const DataReference> references = {};  // sorted by offset; they may lie beyond `bytes`
};

// A function that runs at start-up or exit.
struct Initializer {
  static constexpr u32 kDefaultPriority = 65535;

  GlobalId function;
  u32 priority = kDefaultPriority;
  bool at_exit = false;
};

enum class RuntimeFunction : u8 {
#define QUERN_RUNTIME_FUNCTION(name, symbol) name,
#include "ir/runtime_functions.def"
  Count
};

constexpr GlobalId runtime_function(RuntimeFunction function) { return GlobalId(static_cast<u32>(function)); }

// Turns a raw location into "file:line".
class SourcePlaces {
 public:
  virtual ~SourcePlaces() = default;
  virtual std::string describe(u32 source) const = 0;
};

class Module {
 public:
  explicit Module(RelocationModel model, Arch target_arch = Arch::X86_64);

  const RelocationModel relocation_model;
  const Arch arch;
  Arena arena;  // for the lowering thread: names, inline assembly, pads
  FlatVector<Initializer> initializers;
  std::shared_ptr<debug::Unit> debug;  // under -g; only the lowering thread uses it
  const SourcePlaces* places = nullptr;

  GlobalId add_global(const Global& global);
  u32 global_count() const { return globals_.size(); }
  Global& operator[](GlobalId id) { return globals_[id.index]; }
  const Global& operator[](GlobalId id) const { return globals_[id.index]; }

  // For the report of an internal error: its name, and its place if that is known.
  std::string describe(GlobalId id) const;

  // Tells functions handed over from now on what is known of the global. add_global and the sink call it. Calling it
  // after another change only makes code better.
  void publish(GlobalId id);
  void mark_defined(GlobalId id) {
    (*this)[id].is_defined = true;
    publish(id);
  }
  // Functions are numbered in the order in which they are handed over.
  u32 take_function_number() { return function_count_++; }
  // Whether function `number` may assume that the global resolves within the image being linked. Safe on any thread,
  // and the answer does not depend on when it is asked.
  bool binds_locally(GlobalId id, u32 number) const {
    return __atomic_load_n(&(*this)[id].local_since, __ATOMIC_RELAXED) <= number;
  }
  // Whether another definition may take this one's place, so that its body and contents cannot be relied on.
  bool is_replaceable(GlobalId id) const;

  // Equal signatures get equal ids. Safe on any thread. It costs a hash look-up, so cache it by function type.
  SignatureId intern_signature(const AbiType& result, std::span<const AbiType> params, u32 fixed_count,
                               bool is_variadic);
  SignatureId intern_signature(const AbiType& result, std::span<const AbiType> params) {
    return intern_signature(result, params, params.size(), false);
  }
  const Signature& operator[](SignatureId id) const { return signatures_[id.index]; }

 private:
  StableVector<Global> globals_;
  u32 function_count_ = 0;

  std::atomic_flag signature_lock_;  // guards the three below
  StableVector<Signature> signatures_;
  FlatVector<SignatureId> signature_table_;
  Arena signature_arena_;
};

// Receives a module's definitions. All calls come from one thread.
class Sink {
 public:
  virtual ~Sink() = default;

  // An empty function to build in. More than one may be open at a time.
  virtual Function& begin_function() = 0;
  // The function then belongs to the sink. Its global's attributes are read now.
  virtual void end_function(Function& function) = 0;
  // The data is copied.
  virtual void define_variable(GlobalId id, const Data& data) = 0;
  // A file-scope asm statement; `source` is its raw location.
  virtual void add_assembly(std::string_view text, u32 source) = 0;
  // Everything has been handed over, and the globals and initializers are final. Not called after an error.
  virtual void finish() = 0;
};

}  // namespace quern::ir
