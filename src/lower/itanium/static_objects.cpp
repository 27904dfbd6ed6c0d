// The run-time initialization and destruction of objects with static or thread storage (Itanium C++ ABI, 3.3).
#include "lower/function_lowering.h"

namespace quern::lower {

Value FunctionLowering::static_address(const Variable& variable, GlobalId global) {
  return variable.storage == Storage::Thread ? b_.thread_address(global, unit_.tls_model(variable)) : global;
}

void FunctionLowering::define_initializer(GlobalId global, std::span<const Variable* const> variables) {
  begin(global, b_.module().intern_signature({}, {}), variables[0]->loc);
  for (const Variable* variable : variables) {
    set_location(variable->loc);
    if (!reachable_) break;
    if (variable->linkage == Linkage::Vague) {
      initialize_guarded(*variable);
    } else {
      initialize_static(*variable);
    }
  }
  end();
}

void FunctionLowering::define_thread_initializer(GlobalId global, std::span<const GlobalId> parts) {
  const GlobalId guard = b_.module().add_global(
      {.name = "__tls_guard", .kind = ir::GlobalKind::ThreadLocal, .linkage = ir::Linkage::Internal, .size = 1});
  unit_.output.define_variable(guard, {});
  const SignatureId signature = b_.module().intern_signature({}, {});
  begin(global, signature, {});
  const Value started = b_.thread_address(guard);
  when(b_.compare(Cond::Eq, b_.load(IrType::I8, started), b_.zero(IrType::I8)), [&] {
    b_.store(b_.integer(IrType::I8, 1), started);
    for (const GlobalId part : parts) emit_call(signature, part, {}, 0);
  });
  end();
}

void FunctionLowering::define_array_destructor(GlobalId global, QualType type) {
  const ir::AbiType pointer = ir::AbiType::scalar(kPointer);
  begin(global, b_.module().intern_signature({}, {&pointer, 1}), {});
  destroy(b_.parameter(0), type);
  end();
}

void FunctionLowering::initialize_static(const Variable& variable) {
  const Value object = static_address(variable, unit_.global_of(variable));
  if (variable.initializer && !variable.value) {
    const ScopedValue temporaries(static_temporaries_, 0);
    initialize_variable({object, align_of(variable, variable.type)}, variable);
  }
  register_destructor(variable, object, variable.type);
}

void FunctionLowering::initialize_guarded(const Variable& variable) {
  const bool is_synchronized =
      is_local(variable) && variable.storage == Storage::Static && unit_.language.threadsafe_statics;
  const Value guard = static_address(variable, unit_.guard_variable(variable));
  constexpr u8 kAcquire = static_cast<u8>(ir::MemoryOrder::Acquire);
  Value is_done =
      is_synchronized ? b_.emit(Op::AtomicLoad, IrType::I8, guard, {}, {}, 0, kAcquire) : b_.load(IrType::I8, guard);
  // The ARM variant of the ABI leaves the other bits to the library.
  if (has_arm_cxx_abi(b_.module())) is_done = b_.binary(Op::And, is_done, b_.integer(IrType::I8, 1));
  const auto run_once = [&] {
    when(call_library("__cxa_guard_acquire", IrType::I32, {guard}), [&] {
      const u32 depth =
          push_cleanup({.kind = Cleanup::Kind::AbortGuard, .when = Cleanup::kIfUnfinished, .address = guard});
      initialize_static(variable);
      cancel_cleanup(depth);
      call_library("__cxa_guard_release", IrType::Void, {guard});
    });
  };
  const auto run_unsynchronized = [&] {
    // A local whose initializer throws is tried again. Any other variable may be reached from its own initializer.
    if (!is_local(variable)) b_.store(b_.integer(IrType::I8, 1), guard);
    initialize_static(variable);
    if (is_local(variable)) b_.store(b_.integer(IrType::I8, 1), guard);
  };
  when(
      b_.compare(Cond::Eq, is_done, b_.zero(IrType::I8)), [&] { is_synchronized ? run_once() : run_unsynchronized(); },
      is_local(variable) ? ir::kUnlikely : 0);
}

// `object` is the variable, or a temporary that lives as long.
void FunctionLowering::register_destructor(const Variable& variable, Value object, QualType type) {
  if (!reachable_ || !destructible_class(type)) return;
  const Value destructor = unit_.destructor_of(type);
  call_library(variable.storage == Storage::Thread ? "__cxa_thread_atexit" : "__cxa_atexit", IrType::I32,
               {destructor, object, unit_.dso_handle()});
}

Place FunctionLowering::locate_static_temporary(const TemporaryExpr& expr) {
  const Variable& variable = *expr.extended_by;
  const GlobalId global = unit_.static_temporary(variable, static_temporaries_++, expr.type);
  if (!b_.module()[global].is_defined) unit_.output.define_variable(global, {});
  const Place place(static_address(variable, global), align_of(expr.type));
  initialize(place, expr.type.unqualified(), *expr.operand);
  register_destructor(variable, place.base, expr.type);
  return place;
}

// What g++ puts in a wrapper function, before each use of a thread_local variable outside functions.
void FunctionLowering::run_thread_initializer(const Variable& variable) {
  if (!reachable_ || is_local(variable)) return;
  const bool is_settled = variable.is_defined && !variable.deferred && (!variable.instance || variable.is_emitted);
  if (is_settled && !needs_dynamic_initialization(variable)) return;
  const Value initializer = unit_.thread_initializer(variable);
  when(initializer, [&] { emit_call(b_.module().intern_signature({}, {}), initializer, {}, 0); });
}

}  // namespace quern::lower
