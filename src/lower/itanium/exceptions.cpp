// Throwing, catching and unwinding (the Itanium ABI's exception handling, level II).
//
// A landing pad stores the exception and its selector, and jumps into a chain with one block for each cleanup. Every
// entry of the cleanup stack remembers its block and its pad, so each cleanup's code is emitted once for all calls.
#include "lower/debug_info.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

constexpr i64 kSelectorOffset = kPointerSize;

}  // namespace

Value FunctionLowering::exception_slot() {
  if (!exception_slot_) {
    exception_slot_ = temporary(2 * kPointerSize, kPointerSize).base;
    b_.function().personality = unit_.library_function(is_cxx_ ? "__gxx_personality_v0" : "__gcc_personality_v0");
  }
  return exception_slot_;
}

void FunctionLowering::mark_cold(u32 first_position) {
  ir::Function& function = b_.function();
  for (const BlockId block : std::span(function.layout).subspan(first_position)) function[block].is_cold = true;
  has_cold_blocks_ = true;
}

// The depth of the innermost entry, from `depth` down, that an exception stops at; or 0.
u32 FunctionLowering::unwind_depth(u32 depth) const {
  while (depth > 0 && !(cleanups_[depth - 1].when & Cleanup::kOnUnwind)) --depth;
  return depth;
}

// Where a call at this point unwinds to; none if the exception just leaves the function.
BlockId FunctionLowering::landing_pad() {
  if (is_unwinding_) return is_cxx_ ? terminate_pad() : BlockId();
  const u32 depth = unwind_depth(cleanups_.size());
  if (depth == 0) return {};
  if (const BlockId known = cleanups_[depth - 1].pad) return known;
  const u32 innermost = cleanups_[depth - 1].handler;
  // Whether anything is destroyed before std::terminate is up to the implementation.
  if (innermost != 0 && cleanups_[innermost - 1].kind == Cleanup::Kind::Terminate) return terminate_pad();

  SmallVector<GlobalId> catches, allowed;
  bool is_cleanup = false;
  for (u32 at = depth; at > 0 && (catches.empty() || catches.back());) {
    const u32 stop = cleanups_[at - 1].handler;
    is_cleanup |= unwind_depth(at) > stop;
    if (stop == 0) break;
    if (cleanups_[stop - 1].kind == Cleanup::Kind::Filter) {
      for (const QualType type : function_->allowed_exceptions) allowed.push_back(unit_.type_info(type));
      break;
    }
    const auto* stmt = static_cast<const TryStmt*>(cleanups_[stop - 1].node);
    if (!stmt) catches.push_back({});
    for (const TryStmt::Handler& handler : stmt ? stmt->handlers : std::span<TryStmt::Handler>()) {
      const GlobalId type = handler.caught ? unit_.type_info(handler.caught) : GlobalId();
      if (!contains(catches, type)) catches.push_back(type);
    }
    at = stop - 1;
  }

  const Detour detour(*this);
  const u32 position = b_.function().layout.size();
  const BlockId pad = cleanups_[depth - 1].pad = enter_new_block();
  const bool catches_all = !catches.empty() && !catches.back();
  const auto [exception, selector] = b_.landing_pad({.catches = b_.module().arena.copy(catches),
                                                     .allowed = b_.module().arena.copy(allowed),
                                                     .has_filter = !allowed.empty(),
                                                     .is_cleanup = is_cleanup && !catches_all});
  b_.store(exception, exception_slot());
  b_.store(selector, exception_slot(), kSelectorOffset);
  continue_unwinding(depth);
  mark_cold(position);
  return pad;
}

// Goes on with the stored exception at the entry at `depth`, and emits what the chain lacks from there down.
void FunctionLowering::continue_unwinding(u32 depth) {
  const ScopedValue unwinding(is_unwinding_, true);
  for (; reachable_; --depth) {
    depth = unwind_depth(depth);
    BlockId& block = depth == 0 ? resume_block_ : cleanups_[depth - 1].unwind;
    if (block || (depth != 0 && cleanups_[depth - 1].kind == Cleanup::Kind::Try)) return jump(block);
    block = enter_new_block();
    if (depth == 0) {
      const Value exception = b_.load(kPointer, exception_slot());
      b_.resume(exception, b_.load(IrType::I32, exception_slot(), kSelectorOffset));
      reachable_ = false;
    } else if (const Cleanup cleanup = cleanups_[depth - 1]; cleanup.kind == Cleanup::Kind::Terminate) {
      terminate(b_.load(kPointer, exception_slot()));
    } else {
      run_cleanup(cleanup, true);
    }
  }
}

// An exception that the filter stopped has a negative selector; any other is only passing through cleanups.
void FunctionLowering::call_unexpected() {
  when(b_.compare(Cond::SLt, b_.load(IrType::I32, exception_slot(), kSelectorOffset), int32(0)), [&] {
    // What it throws leaves the function, so the call has no landing pad.
    const ir::AbiType pointer = ir::AbiType::scalar(kPointer);
    const Value exception = b_.load(kPointer, exception_slot());
    b_.call(b_.module().intern_signature({}, {&pointer, 1}), unit_.library_function("__cxa_call_unexpected"),
            {&exception, 1}, {}, ir::kNoReturn);
    stop();
  });
}

void FunctionLowering::terminate(Value exception) {
  call_library("__cxa_begin_catch", kPointer, {exception});
  call_library("_ZSt9terminatev", IrType::Void, {}, ir::kNoUnwind | ir::kNoReturn);
}

BlockId FunctionLowering::terminate_pad() {
  if (terminate_pad_) return terminate_pad_;
  static constexpr GlobalId kEverything[1];
  exception_slot();
  const Detour detour(*this);
  const u32 position = b_.function().layout.size();
  terminate_pad_ = enter_new_block();
  terminate(b_.landing_pad({.catches = kEverything})[0]);
  mark_cold(position);
  return terminate_pad_;
}

void FunctionLowering::try_statement(const TryStmt& stmt, bool is_function_body) {
  const u32 depth = push_cleanup({.kind = Cleanup::Kind::Try, .when = Cleanup::kOnUnwind, .node = &stmt});
  if (is_function_body) {
    function_body(*stmt.body);
  } else {
    statement(*stmt.body);
  }
  const BlockId dispatch = cleanups_[depth - 1].unwind;
  pop_cleanups(depth - 1);
  if (!dispatch) return;

  BlockId done;
  jump(done);
  enter(dispatch);
  const Value selector = b_.load(IrType::I32, exception_slot(), kSelectorOffset);
  for (const TryStmt::Handler& candidate : stmt.handlers) {
    BlockId matches, next;
    if (candidate.caught) {
      const Value wanted = b_.emit(Op::TypeSelector, IrType::I32, unit_.type_info(candidate.caught));
      branch(b_.compare(Cond::Eq, selector, wanted), matches, next);
      enter(matches);
    }
    handler(candidate, is_function_body && is_structor(*function_));
    jump(done);
    enter(next);
  }
  const u32 position = b_.function().layout.size();
  continue_unwinding(cleanups_.size());
  mark_cold(position);
  enter(done);
}

void FunctionLowering::handler(const TryStmt::Handler& handler, bool rethrows) {
  if (debug_) debug_->scopes.open_block();
  set_location(handler.body->loc);
  const Scope scope = open_scope();
  const Value exception = b_.load(kPointer, exception_slot());
  // A `return` may have been under way, and its variable lives on.
  if (named_result_flag_) b_.store(b_.integer(IrType::I8, 1), named_result_flag_);
  // The exception counts as caught only once the handler's copy of it has been made.
  const bool copies_first = handler.variable && handler.variable->type->is_record();
  Value object = call_library(copies_first ? "__cxa_get_exception_ptr" : "__cxa_begin_catch", kPointer, {exception});
  push_cleanup({.kind = Cleanup::Kind::EndCatch, .type = handler.caught});
  if (handler.exception) {
    if (handler.caught->is_pointer()) object = spill(object);
    store(object, allocate_local(*handler.exception), handler.exception->type);
  }
  if (const Variable* variable = handler.variable) {
    const Place place = allocate_local(*variable);
    if (debug_) record_variable(*variable);
    const u32 depth = push_cleanup({Cleanup::Kind::Terminate, Cleanup::kOnUnwind});
    initialize_variable(place, *variable);
    pop_cleanups(depth - 1);
    if (copies_first) call_library("__cxa_begin_catch", kPointer, {exception});
    if (destructible_class(variable->type)) push_destructor(place.base, variable->type);
  }
  statement(*handler.body);
  if (rethrows) call_library("__cxa_rethrow", IrType::Void, {}, ir::kNoReturn);
  close_scope(scope);
  if (debug_) debug_->scopes.close_block();
}

void FunctionLowering::throw_expression(const ThrowExpr& expr) {
  if (!reachable_) return;
  if (!expr.operand) return static_cast<void>(call_library("__cxa_rethrow", IrType::Void, {}, ir::kNoReturn));
  const QualType type = expr.operand->type.unqualified();
  const Value object = call_library("__cxa_allocate_exception", kPointer, {word(size_of(type))});
  const u32 depth =
      push_cleanup({.kind = Cleanup::Kind::FreeException, .when = Cleanup::kIfUnfinished, .address = object});
  initialize({object, std::min(align_of(type), kVectorRegisterSize)}, type, *expr.operand);
  cancel_cleanup(depth);
  const Value destructor = destructible_class(type) ? Value(unit_.destructor_of(type)) : word(0);
  call_library("__cxa_throw", IrType::Void, {object, unit_.type_info(type), destructor}, ir::kNoReturn);
}

}  // namespace quern::lower
