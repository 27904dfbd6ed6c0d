#include "ir/module.h"

#include <sched.h>

#include "base/format.h"
#include "base/hash.h"

namespace quern::ir {
namespace {

constexpr std::string_view kRuntimeFunctionNames[] = {
#define QUERN_RUNTIME_FUNCTION(name, symbol) symbol,
#include "ir/runtime_functions.def"
};

constexpr u32 kFirstSignatureTableSize = 64;

u32 hash_of(const Signature& signature) {
  u64 hash = signature.fixed_count * 2 + signature.is_variadic;
  const auto mix = [&hash](const AbiType& type) {
    const u64 shape = type.size << 24 ^ static_cast<u64>(type.extension) << 16 ^ static_cast<u64>(type.parts[1]) << 8 ^
                      static_cast<u64>(type.parts[0]);
    hash = hash_combine(hash, shape);
  };
  mix(signature.result);
  for (const AbiType& param : signature.params) mix(param);
  return hash >> 32;
}

bool same_c_view(const Signature& a, const Signature& b) {
  return a.result == b.result && a.fixed_count == b.fixed_count && a.is_variadic == b.is_variadic &&
         std::equal(a.params.begin(), a.params.end(), b.params.begin(), b.params.end());
}

// The entry that holds `wanted`, or the empty one where it belongs.
SignatureId& find_entry(std::span<SignatureId> table, const StableVector<Signature>& known, const Signature& wanted) {
  for (u32 hash = hash_of(wanted);; ++hash) {
    SignatureId& entry = table[hash & (table.size() - 1)];
    if (!entry || same_c_view(known[entry.index], wanted)) return entry;
  }
}

// Nearly always uncontended, and held for a few dozen instructions.
class SpinLock {
 public:
  explicit SpinLock(std::atomic_flag& flag) : flag_(flag) {
    while (flag_.test_and_set(std::memory_order_acquire)) sched_yield();
  }
  ~SpinLock() { flag_.clear(std::memory_order_release); }

 private:
  std::atomic_flag& flag_;
};

}  // namespace

Module::Module(RelocationModel model, Arch target_arch) : relocation_model(model), arch(target_arch) {
  for (const std::string_view name : kRuntimeFunctionNames) add_global({.name = name, .kind = GlobalKind::Function});
}

GlobalId Module::add_global(const Global& global) {
  const GlobalId id(globals_.size());
  QUERN_CHECK(id.index < Value::kMaxIndex);
  globals_.push_back(global).local_since = Global{}.local_since;
  publish(id);
  return id;
}

std::string Module::describe(GlobalId id) const {
  const Global& global = (*this)[id];
  return places && global.source ? format("{} at {}", global.name, places->describe(global.source))
                                 : std::string(global.name);
}

// Only facts that no later declaration can take back count: a visibility never widens and a definition stays.
void Module::publish(GlobalId id) {
  Global& global = (*this)[id];
  if (global.local_since <= function_count_ || global.has(kAttrWeakRef | kAttrIfunc)) return;
  const bool is_here =
      (global.is_defined || global.linkage == Linkage::Common) && global.linkage != Linkage::InlineOnly;
  const bool is_hidden = global.visibility == Visibility::Hidden || global.visibility == Visibility::Internal;
  if (global.is_local() || (is_here && relocation_model != RelocationModel::Pic) ||
      (is_hidden && (is_here || global.linkage != Linkage::Weak))) {
    __atomic_store_n(&global.local_since, function_count_, __ATOMIC_RELAXED);
  }
}

bool Module::is_replaceable(GlobalId id) const {
  const Global& global = (*this)[id];
  if (global.has(kAttrWeakRef | kAttrIfunc)) return true;
  if (global.linkage == Linkage::Weak || global.linkage == Linkage::Common) return true;
  return global.linkage == Linkage::External && global.visibility == Visibility::Default &&
         relocation_model == RelocationModel::Pic;
}

SignatureId Module::intern_signature(const AbiType& result, std::span<const AbiType> params, u32 fixed_count,
                                     bool is_variadic) {
  const SpinLock lock(signature_lock_);
  if (signatures_.size() * 2 >= signature_table_.size()) {
    signature_table_.assign(std::max(kFirstSignatureTableSize, signature_table_.size() * 2), {});
    for (u32 index = 0; index < signatures_.size(); ++index) {
      find_entry(signature_table_, signatures_, signatures_[index]) = SignatureId(index);
    }
  }
  Signature wanted{result, params, fixed_count, is_variadic};
  SignatureId& entry = find_entry(signature_table_, signatures_, wanted);
  if (!entry) {
    wanted.params = signature_arena_.copy(params);
    wanted.assign_places(arch, signature_arena_);
    entry = SignatureId(signatures_.size());
    signatures_.push_back(wanted);
  }
  return entry;
}

}  // namespace quern::ir
