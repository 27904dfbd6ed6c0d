// The cleanup stack: what runs when control leaves a scope.
//
// A jump that crosses cleanups goes to a block that waits on the innermost of them. When that cleanup is popped, its
// code is emitted once for falling out of the scope and once for each destination, and the jumps go on to the next one.
// All returns thus share one chain, and no variable has to remember where a jump was heading. The paths of exceptions
// are in itanium/exceptions.cpp.
#include "lower/function_lowering.h"

namespace quern::lower {

// Returns the depth of the stack with the new entry on top.
u32 FunctionLowering::push_cleanup(Cleanup cleanup) {
  if (!has_exceptions_) cleanup.when &= ~Cleanup::kOnUnwind;
  const bool is_handler = cleanup.kind >= Cleanup::Kind::Try;
  cleanup.handler = is_handler ? cleanups_.size() + 1 : cleanups_.empty() ? 0 : cleanups_.back().handler;
  cleanups_.push_back(cleanup);
  return cleanups_.size();
}

// For a cleanup that outlasts the part of the expression that made it, which may not have run.
void FunctionLowering::push_conditional_cleanup(Cleanup cleanup) {
  if (!reachable_) return;
  if (conditional_start_ && conditional_start_ != b_.block()) {
    cleanup.flag = spill(b_.integer(IrType::I8, 1));
    const BlockId current = b_.suspend_block();
    b_.insert_before(b_.function()[conditional_start_].last);
    b_.store(b_.zero(IrType::I8), cleanup.flag);
    b_.start_block(current);
  }
  push_cleanup(cleanup);
}

void FunctionLowering::push_destructor(Value address, QualType type, u8 when) {
  push_cleanup({.kind = Cleanup::Kind::Destroy, .when = when, .address = address, .type = type});
}

// If the cleanup throws, `finished` destroys, from first to last, the objects that were made after it and would
// outlive it: a variable, the result, or temporaries that a reference keeps alive.
void FunctionLowering::run_exit_cleanup(const Cleanup& cleanup, std::span<const Cleanup> finished) {
  const u32 depth = cleanups_.size();
  for (std::size_t index = finished.size(); index-- > 0;) push_cleanup(finished[index]);
  run_cleanup(cleanup, false);
  while (cleanups_.size() > depth) cancel_cleanup(cleanups_.size());
}

void FunctionLowering::pop_cleanups(u32 depth, std::span<const Cleanup> finished) {
  while (cleanups_.size() > depth) {
    const Cleanup cleanup = cleanups_.pop_back();
    if (reachable_ && (cleanup.when & Cleanup::kOnExit)) run_exit_cleanup(cleanup, finished);
    if (cleanup.first_exit == 0) continue;
    const Detour detour(*this);
    for (u32 index = cleanup.first_exit; index != 0; index = exits_[index - 1].next) {
      const PendingExit exit = exits_[index - 1];
      enter(exit.block);
      // A label that came after its goto may have turned out to lie inside the scope.
      if (exit.target->depth != JumpTarget::kUnplaced && exit.target->depth > cleanups_.size()) {
        jump(exit.target->block);
        continue;
      }
      const QualType result =
          exit.target == &return_target_ && !has_named_result_ ? function_->signature().result : size_type_;
      const Cleanup returned{
          .kind = Cleanup::Kind::Destroy, .when = Cleanup::kOnUnwind, .address = b_.result_address(), .type = result};
      run_exit_cleanup(cleanup, {&returned, destructible_class(result) ? 1u : 0u});
      jump_through_cleanups(*exit.target);
    }
  }
}

// Destroys the temporaries of a full expression, apart from those that a reference keeps alive.
void FunctionLowering::end_full_expression(u32 depth, const Cleanup* finished) {
  const u32 first_kept = extended_.size();
  SmallVector<Cleanup, 2> outliving;
  if (finished) outliving.push_back(*finished);
  while (cleanups_.size() > depth) {
    Cleanup& top = cleanups_.back();
    if (top.is_extended) {
      Cleanup kept{.kind = top.kind, .address = top.address, .flag = top.flag, .type = top.type};
      extended_.push_back(kept);
      kept.when = Cleanup::kOnUnwind;
      outliving.push_back(kept);
      top.when &= ~Cleanup::kOnExit;
    }
    pop_cleanups(cleanups_.size() - 1, outliving);
  }
  std::reverse(extended_.begin() + first_kept, extended_.end());
}

// Retires the entry that push_cleanup put at `depth`, which runs only on unwinding. Temporaries may lie above it.
void FunctionLowering::cancel_cleanup(u32 depth) {
  Cleanup& cancelled = cleanups_[depth - 1];
  const bool was_used = static_cast<bool>(cancelled.unwind);
  cancelled.when = 0;
  for (u32 index = depth; was_used && index < cleanups_.size(); ++index) {
    cleanups_[index].unwind = cleanups_[index].pad = {};
  }
  if (depth == cleanups_.size()) cleanups_.pop_back();
}

// The depth of the innermost cleanup above `floor` that a jump must run, or else `floor`.
u32 FunctionLowering::exit_depth(u32 floor) const {
  for (u32 depth = cleanups_.size(); depth > floor; --depth) {
    if (cleanups_[depth - 1].when & Cleanup::kOnExit) return depth;
  }
  return floor;
}

void FunctionLowering::jump_through_cleanups(JumpTarget& target) {
  if (!reachable_) return;
  const u32 floor = target.depth == JumpTarget::kUnplaced ? 0 : target.depth;
  const u32 depth = exit_depth(floor);
  if (depth == floor) return jump(target.block);
  Cleanup& cleanup = cleanups_[depth - 1];
  u32 index = cleanup.first_exit;
  while (index != 0 && exits_[index - 1].target != &target) index = exits_[index - 1].next;
  if (index == 0) {
    exits_.push_back({&target, {}, cleanup.first_exit});
    index = cleanup.first_exit = exits_.size();
  }
  jump(exits_[index - 1].block);
}

void FunctionLowering::run_cleanup(const Cleanup& cleanup, bool is_unwinding) {
  if (cleanup.flag && !(is_unwinding && cleanup.flag_only_on_exit)) {
    Cleanup certain = cleanup;
    certain.flag = {};
    return when(b_.load(IrType::I8, cleanup.flag), [&] { run_cleanup(certain, is_unwinding); });
  }
  switch (cleanup.kind) {
  case Cleanup::Kind::RestoreStack:
    // As with gcc, what alloca gave out inside the scope stays, and the array with it.
    if (cleanup.extra == word(alloca_count_)) b_.emit(Op::StackRestore, IrType::Void, cleanup.address);
    return;
  case Cleanup::Kind::CallAttribute:
    call_function(*static_cast<const Variable*>(cleanup.node)->attr_values->cleanup, {&cleanup.address, 1});
    return;
  case Cleanup::Kind::Destroy: return destroy(cleanup.address, cleanup.type);
  case Cleanup::Kind::DestroyBase:
    return destroy_object(cleanup.address, *cleanup.type.record(), Variant::Base, cleanup.extra);
  case Cleanup::Kind::DestroyElements:
    return destroy_elements(cleanup.address, b_.load(kPointer, cleanup.extra), cleanup.type);
  case Cleanup::Kind::Deallocate: return deallocate(cleanup.address, *static_cast<const Deallocation*>(cleanup.node));
  case Cleanup::Kind::FreeException: call_library("__cxa_free_exception", IrType::Void, {cleanup.address}); return;
  case Cleanup::Kind::EndCatch: {
    // It destroys the exception object, which may throw unless the handler's type rules out a class.
    const bool may_throw = !cleanup.type || cleanup.type->is_record();
    call_library("__cxa_end_catch", IrType::Void, {}, may_throw ? 0 : ir::kNoUnwind);
    return;
  }
  case Cleanup::Kind::AbortGuard: call_library("__cxa_guard_abort", IrType::Void, {cleanup.address}); return;
  case Cleanup::Kind::Evaluate: return discard(*static_cast<const Expr*>(cleanup.node));
  case Cleanup::Kind::Filter: return call_unexpected();
  case Cleanup::Kind::Try:
  case Cleanup::Kind::Terminate: return;
  }
}

}  // namespace quern::lower
