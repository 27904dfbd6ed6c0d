// A coroutine becomes three functions. Its own name starts it. NAME.resume holds the body, and switches on a state in
// the frame to where it left off. NAME.destroy makes that state odd and calls NAME.resume, which then leaves through
// the cleanups of that point.
//
// The frame begins as g++'s does, so that handles mix: those two functions, then the promise. After them come the
// state, `this`, the copies of the parameters, and whatever else of the body has to outlast a suspension.
#include "ast/coroutine.h"
#include "lower/coroutine_frame.h"
#include "lower/function_lowering.h"

namespace quern::lower {

namespace {

constexpr i64 kResumeOffset = 0, kDestroyOffset = kPointerSize;
// The state in which nothing of the body is alive. Zero is its start, and each await has the next even number.
constexpr i64 kAbandoned = 1;

}  // namespace

struct FunctionLowering::CoroutineState {
  CoroutineFrame frame{2 * kPointerSize};
  u64 promise_offset = 0;
  u64 state_offset = 0;
  u64 this_offset = 0;
  SmallVector<u64> param_offsets;

  Value address;  // of the frame
  Value size;
  SmallVector<ir::CaseRange, 8> entries;
  JumpTarget destroyed{{}, 0};
};

void FunctionLowering::define_coroutine(const Function& function, GlobalId global) {
  const Coroutine& coroutine = *function.coroutine;
  CoroutineState state;
  const auto reserve = [&](QualType type) { return state.frame.reserve(size_of(type), align_of(type)); };
  state.promise_offset = reserve(coroutine.promise->type);
  state.state_offset = state.frame.reserve(sizeof(i32), sizeof(i32));
  if (function.has_this) state.this_offset = state.frame.reserve(kPointerSize, kPointerSize);
  for (const Variable* param : function.params) state.param_offsets.push_back(reserve(param->type));

  const auto add_part = [&](std::string_view suffix) {
    const std::string name = std::string(b_.module()[global].name) += suffix;
    return b_.module().add_global({.name = b_.module().arena.copy_string(name),
                                   .kind = ir::GlobalKind::Function,
                                   .linkage = ir::Linkage::Internal,
                                   .attributes = ir::kAttrNoInline});
  };
  const GlobalId resume = add_part(".resume"), destroy = add_part(".destroy");
  const ScopedValue current(coroutine_, &state);
  define_coroutine_body(function, resume);

  begin(destroy, frame_signature(), function.loc);
  const Value frame = b_.parameter(0);
  b_.store(b_.binary(Op::Or, b_.load(IrType::I32, frame, state.state_offset), int32(1)), frame, state.state_offset);
  b_.call(frame_signature(), resume, {&frame, 1});
  end();

  begin_definition(function, global, Variant::Complete, nullptr);
  start_coroutine(resume, destroy);
  pop_cleanups(0);
  finish_returns();
  end();
}

SignatureId FunctionLowering::frame_signature() {
  const ir::AbiType pointer = ir::AbiType::scalar(kPointer);
  return b_.module().intern_signature({}, {&pointer, 1});
}

// The copies of the parameters and the promise; and outside them, the frame itself.
void FunctionLowering::push_frame_cleanups(u8 when, Value flag) {
  const Coroutine& coroutine = *function_->coroutine;
  push_cleanup({.kind = Cleanup::Kind::Evaluate, .when = when, .flag = flag, .node = coroutine.deallocation});
  const auto push = [&](const Variable& variable) {
    if (!destructible_class(variable.type)) return;
    push_destructor(Value::from_bits(variable.lowered), variable.type, when);
    cleanups_.back().flag = flag;
  };
  for (const Variable* param : function_->params) push(*param);
  push(*coroutine.promise);
}

void FunctionLowering::define_coroutine_body(const Function& function, GlobalId global) {
  const Coroutine& coroutine = *function.coroutine;
  CoroutineState& state = *coroutine_;
  begin(global, frame_signature(), function.loc, &function, &function);
  adopt_function(function);
  const Value frame = state.address = b_.parameter(0);
  state.size = b_.emit(Op::Copy, IrType::I64, word(0));
  coroutine.frame->lowered = spill(frame).bits();
  coroutine.promise->lowered = b_.offset(frame, state.promise_offset).bits();
  if (function.has_this) this_ = b_.load(kPointer, frame, state.this_offset);
  for (u32 index = 0; index < function.params.size(); ++index)
    function.params[index]->lowered = b_.offset(frame, state.param_offsets[index]).bits();
  if (debug_) record_parameters(function);
  if (has_exceptions_) exception_slot();
  state.frame.keep_on_stack({}, CoroutineFrame::mark(b_.function()));

  const BlockId entry = b_.suspend_block();
  reachable_ = false;
  const BlockId start = enter_new_block();
  declare(*coroutine.is_starting);
  push_frame_cleanups(Cleanup::kOnUnwind, Value::from_bits(coroutine.is_starting->lowered));
  push_frame_cleanups(Cleanup::kOnExit, {});
  labels_[coroutine.final_await->index].depth = cleanups_.size();
  statements(function.body->as<BlockStmt>());
  state.entries.push_back({kAbandoned, kAbandoned, enter_new_block()});
  jump_through_cleanups(state.destroyed);
  pop_cleanups(0);
  enter(state.destroyed.block);
  if (std::exchange(reachable_, false)) b_.return_value();
  if (b_.block()) b_.unreachable();

  b_.start_block(entry);
  b_.switch_on(b_.load(IrType::I32, frame, state.state_offset), false, start, state.entries);
  if (!state.frame.take_lasting_values(b_, frame))
    unit_.refuse(function.loc, "alloca or a variable-length array in a coroutine");
  b_.function()[state.size.inst()].args[0] = word(state.frame.size());
  end();
}

void FunctionLowering::start_coroutine(GlobalId resume, GlobalId destroy) {
  const Coroutine& coroutine = *function_->coroutine;
  CoroutineState& state = *coroutine_;
  state.size = word(state.frame.size());
  const Value frame = scalar(*coroutine.allocation);
  if (coroutine.result_without_frame)
    when(
        b_.compare(Cond::Eq, frame, word(0)), [&] { return_statement(coroutine.result_without_frame); }, ir::kUnlikely);
  coroutine.frame->lowered = spill(frame).bits();
  b_.store(resume, frame, kResumeOffset);
  b_.store(destroy, frame, kDestroyOffset);
  b_.store(int32(0), frame, state.state_offset);
  if (function_->has_this) b_.store(this_, frame, state.this_offset);

  // Until the body has been entered, an exception undoes what has been made.
  const Value owns_frame = spill(b_.integer(IrType::I8, 1));
  push_cleanup({.kind = Cleanup::Kind::Evaluate,
                .when = Cleanup::kOnUnwind,
                .flag = owns_frame,
                .node = coroutine.deallocation});
  const auto make = [&](const Variable& variable, u64 offset, const Expr* value) {
    const Place place{b_.offset(frame, offset), align_of(variable.type)};
    if (value) initialize(place, variable.type, *value);
    variable.lowered = place.base.bits();
    if (!destructible_class(variable.type)) return;
    push_destructor(place.base, variable.type, Cleanup::kOnUnwind);
    cleanups_.back().flag = owns_frame;
  };
  for (u32 index = 0; index < function_->params.size(); ++index)
    make(*function_->params[index], state.param_offsets[index], coroutine.copies[index]);
  make(*coroutine.promise, state.promise_offset, coroutine.promise->initializer);

  const QualType type = function_->signature().result.unqualified();
  if (coroutine.return_object) {
    declare(*coroutine.return_object);
  } else if (type->is_void()) {
    discard(*coroutine.result);
  } else {
    const bool is_in_memory = b_.module()[b_.function().signature].has_result_pointer();
    const Place place = is_in_memory ? Place(b_.result_address(), align_of(type))
                                     : return_place_ = return_place_.base ? return_place_ : temporary(type);
    initialize(place, type, *coroutine.result);
    if (destructible_class(type)) push_destructor(place.base, type, Cleanup::kOnUnwind);
  }
  b_.store(b_.zero(IrType::I8), owns_frame);
  emit_call(frame_signature(), resume, {&frame, 1}, 0);
  coroutine.return_object ? return_statement(coroutine.result) : jump_through_cleanups(return_target_);
}

// What a statement that does not suspend makes can stay on the stack.
void FunctionLowering::coroutine_statement(const Stmt& stmt) {
  const CoroutineFrame::Mark first = CoroutineFrame::mark(b_.function());
  const u32 entries = coroutine_->entries.size();
  plain_statement(stmt);
  if (stmt.kind != StmtKind::Declare && coroutine_->entries.size() == entries)
    coroutine_->frame.keep_on_stack(first, CoroutineFrame::mark(b_.function()));
}

Value FunctionLowering::coroutine_frame_size() { return coroutine_->size; }

// Leaves from an await. No jump undoes what is half made, so the cleanups down to the last of those are run here.
void FunctionLowering::abandon_coroutine() {
  u32 floor = 0;
  while (floor < cleanups_.size() && !(cleanups_[floor].when & Cleanup::kOnAbandon)) ++floor;
  SmallVector<Cleanup, 8> passed;
  while (cleanups_.size() > floor) {
    const Cleanup& cleanup = passed.push_back(cleanups_.pop_back());
    if (reachable_ && (cleanup.when & (Cleanup::kOnExit | Cleanup::kOnAbandon))) run_cleanup(cleanup, false);
  }
  jump_through_cleanups(coroutine_->destroyed);
  while (!passed.empty()) cleanups_.push_back(passed.pop_back());
}

void FunctionLowering::suspend(const BuiltinExpr& expr) {
  CoroutineState& state = *coroutine_;
  const Value frame = state.address;
  // Without operands it only marks the coroutine as done, and goes on.
  const bool is_mark = expr.args.empty();
  const i64 number = is_mark ? kAbandoned : kAbandoned + 1 + state.entries.size();
  b_.store(int32(number), frame, state.state_offset);
  if (is_mark || expr.args[1]->as<IntegerExpr>().value()) b_.store(word(0), frame, kResumeOffset);
  if (is_mark) return;
  const BlockId resumed = b_.add_block(), destroyed = b_.add_block();
  state.entries.push_back({number, number, resumed});
  state.entries.push_back({number + 1, number + 1, destroyed});

  const CoroutineFrame::Mark first = CoroutineFrame::mark(b_.function());
  const Expr& call = *expr.args[0];
  BlockId leaves, stays = resumed;
  if (call.type->is_bool()) {
    branch(scalar(call), leaves, stays);
    enter(leaves);
  } else if (call.type->is_void()) {
    discard(call);
  } else if (const Value next = scalar(call); reachable_) {
    b_.call(frame_signature(), b_.load(kPointer, next, kResumeOffset), {&next, 1}, {}, ir::kTailCall);
  }
  if (std::exchange(reachable_, false)) b_.return_value();
  state.frame.keep_on_stack(first, CoroutineFrame::mark(b_.function()));
  enter(destroyed);
  abandon_coroutine();
  enter(resumed);
}

}  // namespace quern::lower
