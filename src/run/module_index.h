// What is known of one module of the program, by global: its definition, and its places in the image's tables.
#pragma once

#include "ir/module_store.h"
#include "pipeline/kept_module.h"

namespace quern::run {

// Every module starts with these globals.
inline constexpr u32 kRuntimeFunctionCount = static_cast<u32>(ir::RuntimeFunction::Count);

// Whether a runtime function is part of libgcc's arithmetic.
constexpr bool is_for_wide_numbers(ir::GlobalId function) {
  return function >= ir::runtime_function(ir::RuntimeFunction::SDivI128);
}

// The optimizer may call any of these, though the source does not.
inline constexpr std::string_view kLibraryFunctions[] = {
#define QUERN_LIBRARY(name, symbol, signature, attributes) symbol,
#include "opt/library.def"
};

struct ModuleIndex {
  static constexpr u32 kNone = ~u32{0};

  struct Entry {
    const ir::Function* body = nullptr;
    const ir::Data* data = nullptr;
    // An index into the image's addresses, or for a thread-local variable into its accessors. A label has a number
    // here, which the program sees as its address, so that it means the same to every version of the function.
    u32 place = kNone;
    u32 function = kNone;    // the number of this definition's stub, though the linker may have chosen another
    u32 padding = kNone;     // the index of the address of the unused bytes before it
    u32 call_count = 0;      // of the direct calls in the module
    bool is_needed = false;  // the image has to know it
  };

  explicit ModuleIndex(const pipeline::KeptModule& source);

  Entry& operator[](ir::GlobalId id) { return entries[id.index]; }
  const Entry& operator[](ir::GlobalId id) const { return entries[id.index]; }
  bool has_stub(ir::GlobalId id) const { return (*this)[id].body && module[id].linkage != ir::Linkage::InlineOnly; }
  // The body that a call must be replaced by, if any.
  const ir::Function* forced_callee(const ir::Inst& inst) const;

  const pipeline::KeptModule kept;
  ir::Module& module;
  FlatVector<Entry> entries;
  u64 instruction_count = 0;
  bool has_assembly = false;  // within functions
  bool defines_library_function = false;
  bool has_forced_calls = false;
  bool has_wide_numbers = false;  // its code may call libgcc's arithmetic

 private:
  void read(const ir::Function& function);
};

}  // namespace quern::run
