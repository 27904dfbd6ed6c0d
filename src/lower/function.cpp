// The frame of a function: its parameters, its returns, and its hand-over to the next stage.
#include "lower/debug_info.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

// The default argument promotions, which the callers of an old-style definition apply.
QualType promoted(QualType type, const TypeTable& types) {
  if (type->kind == TypeKind::Float) return types.basic(TypeKind::Double);
  return type->is_integer() && type->size < types.int_type()->size ? types.int_type() : type.unqualified();
}

bool is_main(const Function& function) {
  return (!function.parent || !function.parent->parent) && function.name && function.name->text() == "main" &&
         function.signature().result->kind == TypeKind::Int;
}

}  // namespace

FunctionLowering::FunctionLowering(Unit& unit)
    : TypedBuilder(unit),
      marks_lifetimes_(is_optimizing_),
      lines_(unit.debug.get()),
      debug_(unit.options.lines_only ? nullptr : lines_) {}

void FunctionLowering::begin(GlobalId global, SignatureId signature, SourceLoc loc, const Function* source,
                             const Function* like) {
  const InstructionSet instruction_set = like ? unit_.instruction_set_of(*like) : unit_.instruction_set;
  vector_register_size_ = instruction_set.vector_register_size;
  if (types_.depends_on_vector_registers(signature))
    signature = types_.with_vector_registers(signature, vector_register_size_);
  unit_.module[global].source = loc.raw;
  ir::Function& function = unit_.output.begin_function();
  b_.set_location(0);
  b_.begin(function, global, signature);
  function.target_features = instruction_set.ir_features;
  if (lines_) lines_->scopes.begin(b_, lines_->add_function(global, debug_ ? source : nullptr, loc), source, loc);
  signed_flags_ = unit_.options.wrapv ? 0 : ir::kNoSignedWrap;
  types_.set_strict_aliasing(unit_.options.strict_aliasing && unit_.language.optimize >= 2);
  reachable_ = true;
  has_cold_blocks_ = has_named_result_ = false;
  thunk_ = nullptr;
  this_ = vtt_ = named_result_flag_ = exception_slot_ = {};
  resume_block_ = terminate_pad_ = {};
  return_target_ = {{}, 0};
  return_place_ = {};
  exits_.clear();
  lifetimes_.clear();
  labels_passed_ = labels_before_block_ = 0;
  arena_.reset();
}

void FunctionLowering::end() {
  QUERN_ASSERT(cleanups_.empty());
  if (reachable_) b_.return_value();
  b_.end();
  ir::Function& function = b_.function();
  if (has_cold_blocks_) {
    std::stable_partition(function.layout.begin(), function.layout.end(),
                          [&](BlockId block) { return !function[block].is_cold; });
  }
  function_ = nullptr;
  unit_.output.end_function(function);
}

void FunctionLowering::adopt_function(const Function& function) {
  if (function.has(Attr::WrapsSigned)) signed_flags_ = 0;
  if (function.has(Attr::NoStrictAliasing)) types_.set_strict_aliasing(false);
  function_ = &function;
  labels_.assign(function.label_count, {});
}

void FunctionLowering::begin_definition(const Function& function, GlobalId global, Variant variant,
                                        const Thunk* thunk) {
  const FunctionType& type = function.signature();
  const Hidden hidden = hidden_parameters(function, variant);
  const bool is_described = !thunk && !function.coroutine;
  SmallVector<QualType> promoted_types;
  std::span<const QualType> passed = type.params;
  if (!type.flags.has_prototype) {
    for (const Variable* param : function.params) promoted_types.push_back(promoted(param->type, unit_.type_table()));
    passed = promoted_types;
  }
  begin(global,
        type.flags.has_prototype ? types_.signature(type, hidden) : types_.signature(type, hidden, passed, false),
        function.loc, is_described ? &function : nullptr, &function);
  adopt_function(function);
  variant_ = variant;
  thunk_ = thunk;
  if (hidden != Hidden::None) this_ = b_.parameter(0);
  if (hidden == Hidden::ThisAndVtt) vtt_ = b_.parameter(1);
  bind_parameters(function, passed, static_cast<u8>(hidden));
  if (debug_ && is_described) record_parameters(function);
  if (thunk) this_ = apply_adjustment(this_, thunk->self, false);

  if (is_cxx_ && function.throws == Throws::Never) push_cleanup({Cleanup::Kind::Terminate, Cleanup::kOnUnwind});
  if (!function.allowed_exceptions.empty()) push_cleanup({Cleanup::Kind::Filter, Cleanup::kOnUnwind});
}

void FunctionLowering::define(const Function& function, GlobalId global, Variant variant, const Thunk* thunk) {
  if (function.coroutine) return define_coroutine(function, global);
  begin_definition(function, global, variant, thunk);
  if (function.body->kind == StmtKind::Try) {
    try_statement(function.body->as<TryStmt>(), true);
  } else {
    function_body(function.body->as<BlockStmt>());
  }
  pop_cleanups(0);
  finish_returns();
  // A label in a statement expression that nothing reaches may still have had its address taken.
  for (const JumpTarget& label : labels_) {
    if (label.depth == JumpTarget::kUnplaced) enter(label.block);
  }
  end();
}

void FunctionLowering::bind_parameters(const Function& function, std::span<const QualType> passed, u32 first) {
  for (u32 index = 0; index < function.params.size(); ++index) {
    const Variable& param = *function.params[index];
    const QualType type = param.type.unqualified();
    const QualType arrives = passed[index].unqualified();
    RValue incoming = b_.parameter(first + index);
    if (is_optimizing_ && (param.type.qualifiers() & kRestrict) && incoming.first.is_inst()) {
      ir::Inst& operand = b_.function()[incoming.first.inst()];
      if (operand.op == Op::Param) operand.flags |= ir::kRestricted;
    }
    const Shape shape = shape_of(arrives);
    const bool is_converted = arrives != type && arrives->is_arithmetic() && type->is_arithmetic();
    if (shape != Shape::Scalar && !is_converted) {
      param.lowered = incoming.first.bits();
      continue;
    }
    if (shape == Shape::Pair) incoming = load(pointee_place(incoming.first, arrives), arrives);
    if (is_converted) incoming = convert(incoming, arrives, type);
    store(incoming, allocate_local(param), type);
  }
}

void FunctionLowering::return_statement(const Expr* result) {
  const QualType type = function_->signature().result.unqualified();
  const bool is_direct = exit_depth(0) == 0;
  RValue returned;
  if (has_named_result_) {
    if (named_result_flag_) b_.store(b_.zero(IrType::I8), named_result_flag_);
  } else if (result && (type->is_void() || result->type->is_void())) {
    discard(*result);
  } else if (result && b_.module()[b_.function().signature].has_result_pointer()) {
    initialize({b_.result_address(), align_of(type)}, type, *result);
  } else if (result && is_direct) {
    returned = type->is_reference() ? address(*result) : value(*result);
  } else if (result) {
    if (!return_place_.base) return_place_ = temporary(type);
    initialize(return_place_, type, *result);
  }
  if (is_direct) return leave_function(returned);
  jump_through_cleanups(return_target_);
}

void FunctionLowering::leave_function(RValue result) {
  if (!reachable_) return;
  const QualType type = function_->signature().result.unqualified();
  if (result.second) result = in_memory(result, type).base;
  if (thunk_ && thunk_->result.is_needed() && result.first) {
    const auto adjust = [&] { return apply_adjustment(result.first, thunk_->result, true); };
    result = type->is_pointer() ? unless_null(result.first, adjust) : adjust();
  }
  b_.return_value(result.first);
  reachable_ = false;
}

// Ends the path that runs off the end of the body, and the returns that went through cleanups.
void FunctionLowering::finish_returns() {
  if (reachable_ && is_main(*function_)) leave_function(int32(0));
  enter(return_target_.block);
  const QualType type = function_->signature().result.unqualified();
  if (reachable_) leave_function(return_place_.base ? load(return_place_, type) : RValue());
}

GlobalId FunctionLowering::label_address(const Label& label) {
  return b_.label_address(block_for(labels_[label.index].block));
}

}  // namespace quern::lower
