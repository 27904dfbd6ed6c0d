// Some functions of one unit, compiled together and loaded into the running program. They form a small module, in which
// everything else is declared as what the linker made of it.
#pragma once

#include <tsl/robin_map.h>

#include "run/bridge.h"
#include "run/jit/continuation.h"
#include "run/jit/object_uses.h"
#include "run/jit/session.h"

namespace quern::run::jit {

class Batch final : Bridge, ObjectSymbols, ir::Sink {
 public:
  // For the baseline emitter.
  Batch(Session& session, const ModuleIndex& index, ThreadPool& threads) : Batch(session, index, threads, nullptr) {}
  // For the optimizer, which is told what `variable_uses` shows.
  Batch(Session& session, const ModuleIndex& index, ThreadPool& threads, const FlatVector<ObjectUse>* variable_uses);
  ~Batch() override;

  // The first three return the batch's own global for the code.

  // Calls within the batch use this body, while the function's address stays that of its stub.
  ir::GlobalId add_body(const ir::Function& function, ir::Linkage linkage);
  // Nothing in the batch refers to this body.
  ir::GlobalId add_separate_body(ir::Function function);
  ir::GlobalId add_continuation(Continuation continuation);

  // Throws Refusal.
  void load();
  // After that, for a body that is external or separate.
  void* code_of(ir::GlobalId global) const { return reinterpret_cast<void*>(globals_[global.index].code); }

  // Another name of the same thing stands for it.
  ir::GlobalId canonical(ir::GlobalId id) const;

 private:
  struct Known {
    ir::GlobalId origin;
    ir::SlotId borrowed_slot;
    u64 code = 0;
  };

  ir::GlobalId add_global(ir::Global global, const Known& known);
  ir::GlobalId translate(ir::GlobalId id) override;
  ir::Global declaration_of(ir::GlobalId id) const;
  void tell_about_variable(ir::GlobalId id, ir::GlobalId own);
  void hand_over(ir::Function& function, ir::GlobalId global, std::span<const ir::GlobalId> slot_stand_ins = {});
  void define_witness();
  void use_accessors(ir::Function& function);
  void address_borrowed_slots(ir::Function& function);
  std::optional<Target> find_library_function(std::string_view name) const;
  Known known(ir::GlobalId own) const { return own.index < globals_.size() ? globals_[own.index] : Known{}; }

  // Between the optimizer and the code generator.
  ir::Function& begin_function() override;
  void end_function(ir::Function& function) override;
  void define_variable(ir::GlobalId id, const ir::Data& data) override;
  void add_assembly(std::string_view text, u32 source) override;
  void finish() override;

  std::optional<Target> find(std::string_view name) const override;
  void define(std::string_view name, u64 address) override;

  struct Stages;

  Session& session_;
  const ModuleIndex& index_;
  const FlatVector<ObjectUse>* const variable_uses_;
  ir::Module module_;
  const std::unique_ptr<Stages> stages_;

  FlatVector<Known> globals_;  // by the batch's ids; those that other stages add are not here
  tsl::robin_map<u32, ir::GlobalId> by_origin_;
  tsl::robin_map<std::string_view, ir::GlobalId> by_name_;
  FlatVector<ir::GlobalId> constants_;          // yet to be defined
  FlatVector<ir::GlobalId> private_variables_;  // no pointer reaches them
  ir::GlobalId witness_;
  ir::GlobalId continuation_;
};

}  // namespace quern::run::jit
