// Translates one function at a time: walks its tree, and keeps its scopes and cleanups. What is done with the values is
// TypedBuilder's part. The class is spread over files by subject; each section below names its file.
//
// Statements that nothing reaches are only searched for labels. That is how `if (0) missing();` comes to ask for no
// symbol.
#pragma once

#include "ast/stmt.h"
#include "lower/typed_builder.h"

namespace quern::lower {

// A point that jumps lead to, after the cleanups above `depth`.
struct JumpTarget {
  static constexpr u32 kUnplaced = ~u32{0};

  BlockId block;
  u32 depth = kUnplaced;
};

// Something to do when a scope is left, or an entry that stops exceptions.
struct Cleanup {
  enum class Kind : u8 {
    RestoreStack,     // to `address`
    CallAttribute,    // the cleanup function of the Variable `node`
    Destroy,          // the object or array of `type` at `address`
    DestroyBase,      // the same for a base class, with the VTT `extra` if it has one
    DestroyElements,  // of `type`, from `address` up to the pointer stored at `extra`
    Deallocate,       // see Deallocation
    FreeException,    // at `address`
    EndCatch,
    AbortGuard,  // at `address`
    Evaluate,    // the Expr `node`
    Try,         // the TryStmt `node`; `unwind` is the block that chooses a handler
    Filter,      // the function's list of allowed exceptions
    Terminate,
  };
  // What is half made is undone by an exception, and also when its coroutine is destroyed at an await in the middle.
  enum When : u8 { kOnExit = 1, kOnUnwind = 2, kAlways = 3, kOnAbandon = 4, kIfUnfinished = kOnUnwind | kOnAbandon };

  Kind kind;
  u8 when = kAlways;
  bool is_extended = false;        // a temporary that outlives its full expression
  bool flag_only_on_exit = false;  // unwinding ignores `flag`
  Value address;
  Value extra;
  Value flag;  // if set, the slot of a byte that says whether there is anything to do
  QualType type;
  const void* node = nullptr;

  u32 handler = 0;     // the depth of the innermost Try, Filter or Terminate, counting this entry
  u32 first_exit = 0;  // a list of PendingExit, as an index plus one
  BlockId unwind;      // runs this entry and those below it
  BlockId pad;
};

class FunctionLowering final : TypedBuilder {
 public:
  explicit FunctionLowering(Unit& unit);

  // function.cpp
  void define(const Function& function, GlobalId global, Variant variant = Variant::Complete,
              const Thunk* thunk = nullptr);
  bool is_lowering(const Function* function) const { return function_ && function_ == function; }
  GlobalId label_address(const Label& label);

  // itanium/: functions that have no source
  void define_deleting_destructor(const Function& destructor, GlobalId global);
  void define_thunk(const Function& function, Variant variant, const Thunk& thunk, GlobalId global);
  void define_initializer(GlobalId global, std::span<const Variable* const> variables);
  void define_array_destructor(GlobalId global, QualType type);
  void define_thread_initializer(GlobalId global, std::span<const GlobalId> parts);

 private:
  // A jump that waits for a cleanup to be emitted.
  struct PendingExit {
    JumpTarget* target;
    BlockId block;
    u32 next;
  };

  struct Lifetime {
    ir::InstId start;  // none once a label has cancelled it
    Value slot;
    u32 cancelled_from = ~u32{0};  // all from this index up to here are cancelled
  };

  struct Scope {
    u32 cleanups;
    u32 lifetimes;
  };

  // Marks code that an expression may skip, so that cleanups made there get a flag.
  class Conditionally {
   public:
    explicit Conditionally(FunctionLowering& self)
        : outermost_(self.conditional_start_, self.conditional_start_ ? self.conditional_start_ : self.b_.block()) {}

   private:
    ScopedValue<BlockId> outermost_;
  };

  // While it lives, an exception destroys the elements of an array that lie before the one last reached.
  class ArrayProgress {
   public:
    ArrayProgress(FunctionLowering& self, Value first, QualType element);
    ArrayProgress(const ArrayProgress&) = delete;
    ArrayProgress& operator=(const ArrayProgress&) = delete;
    ~ArrayProgress() {
      if (cursor_) self_.cancel_cleanup(depth_);
    }

    bool is_tracked() const { return static_cast<bool>(cursor_); }
    void reach(Value element) {
      if (cursor_) self_.b_.store(element, cursor_);
    }

   private:
    FunctionLowering& self_;
    Value cursor_;
    u32 depth_ = 0;
  };

  // function.cpp
  // It may use the instructions that `like` may.
  void begin(GlobalId global, SignatureId signature, SourceLoc loc, const Function* source = nullptr,
             const Function* like = nullptr);
  void end();
  void adopt_function(const Function& function);
  // Up to the first statement of the body.
  void begin_definition(const Function& function, GlobalId global, Variant variant, const Thunk* thunk);
  void bind_parameters(const Function& function, std::span<const QualType> passed, u32 first);
  void return_statement(const Expr* result);
  void leave_function(RValue result);
  void finish_returns();
  void set_location(SourceLoc loc) {
    if (lines_) [[unlikely]] {
      record_location(loc);
    }
  }

  // debug_scopes.cpp
  void record_location(SourceLoc loc);
  void record_variable(const Variable& variable);
  void record_parameters(const Function& function);

  // conditions.cpp
  void branch_on(const Expr& condition, BlockId& if_true, BlockId& if_false, u8 hint = 0);
  void branch_on_operands(const BinaryExpr& logical, BlockId& decided, u8 hint);
  using TypedBuilder::truth;
  Value truth(const Expr& expr, IrType result, Cond cond = Cond::Ne);
  Value logical(const BinaryExpr& expr);
  RValue conditional(const ConditionalExpr& expr, bool loads);
  RValue vector_conditional(const ConditionalExpr& expr);
  // Calls arm(branch) for each branch of a chain of conditionals, with that branch reached.
  template <class Arm>
  void for_each_arm(const ConditionalExpr& first, Arm arm) {
    const Conditionally conditionally(*this);
    const Expr* rest = &first;
    do {
      const auto& expr = rest->as<ConditionalExpr>();
      BlockId if_true, if_false;
      branch_on(*expr.condition, if_true, if_false);
      enter(if_true);
      if (reachable_) arm(*expr.if_true);
      enter(if_false);
      rest = expr.if_false;
    } while (is_branching(*rest));
    if (reachable_) arm(*rest);
  }
  static bool is_branching(const Expr& expr) {
    return expr.kind == ExprKind::Conditional && !expr.as<ConditionalExpr>().condition->type->is_vector();
  }

  // statements.cpp
  void statement(const Stmt& stmt) { coroutine_ ? coroutine_statement(stmt) : plain_statement(stmt); }
  void plain_statement(const Stmt& stmt);
  void block_statement(const BlockStmt& block);
  void scoped_statement(const Stmt& stmt);
  void statements(const BlockStmt& block) {
    for (const Stmt* stmt : block.statements) statement(*stmt);
  }
  void if_statement(const IfStmt& first);
  void loop_statement(const LoopStmt& loop);
  void switch_statement(const SwitchStmt& stmt);
  void dispatch_cases(const SwitchStmt& stmt, Value selector, BlockId& otherwise);
  void label_statement(const Label& label);
  JumpTarget* direct_jump_target(const Stmt& stmt);
  void declare(const Variable& variable);
  Place allocate_local(const Variable& variable);
  Place allocate_variable_length(const Variable& variable);
  Scope open_scope() const { return {cleanups_.size(), lifetimes_.size()}; }
  void close_scope(Scope scope) {
    if (cleanups_.size() > scope.cleanups) pop_cleanups(scope.cleanups);
    if (lifetimes_.size() > scope.lifetimes) end_lifetimes(scope.lifetimes);
  }
  void start_lifetime(Value slot) {
    if (marks_lifetimes_ && reachable_) lifetimes_.push_back({b_.emit(Op::SlotStart, IrType::Void, slot), slot});
  }
  void end_lifetimes(u32 kept);

  // cleanups.cpp
  u32 push_cleanup(Cleanup cleanup);
  void push_conditional_cleanup(Cleanup cleanup);
  void push_destructor(Value address, QualType type, u8 when = Cleanup::kAlways);
  void pop_cleanups(u32 depth, std::span<const Cleanup> finished = {});
  void run_exit_cleanup(const Cleanup& cleanup, std::span<const Cleanup> finished);
  void end_full_expression(u32 depth, const Cleanup* finished = nullptr);
  void cancel_cleanup(u32 depth);
  u32 exit_depth(u32 floor) const;
  void jump_through_cleanups(JumpTarget& target);
  void run_cleanup(const Cleanup& cleanup, bool is_unwinding);

  // expressions.cpp
  RValue value(const Expr& expr);
  Value scalar(const Expr& expr) { return value(expr).first; }
  void discard(const Expr& expr);
  const Expr& skip_commas(const Expr& expr);
  RValue binary_chain(const BinaryExpr& expr);
  RValue binary(const BinaryExpr& expr, RValue left, RValue right);
  RValue unary(const UnaryExpr& expr);
  RValue conversion(const ConvertExpr& expr);
  RValue read(const Expr& glvalue);
  RValue assign(const BinaryExpr& expr, Place* target);
  RValue assign_to(const BinaryExpr& expr, const Expr& left, RValue right, Place* target);
  RValue updated(const UpdateExpr& expr, RValue old, RValue right);
  RValue statements_value(const StatementsExpr& expr, const Place* destination);
  RValue materialize(const Expr& expr);
  Value element_count(const ArrayType& array);
  Value size_value(QualType type);
  Value pointer_offset(Operator op, Value pointer, QualType type, Value index, QualType index_type);

  // places.cpp
  Place locate(const Expr& expr);
  using TypedBuilder::address;
  Value address(const Expr& expr) { return address(locate(expr)); }
  Place locate_variable(const Variable& variable);
  Place locate_pointee(const Expr& pointer, QualType type);
  Place locate_field(Place object, const Field& field);
  Place locate_temporary(const TemporaryExpr& expr);

  // atomics.cpp
  RValue atomic_update(const UpdateExpr& expr, Place place, RValue right);
  RValue atomic_builtin(const BuiltinExpr& expr);

  // initializers.cpp
  void initialize(Place place, QualType type, const Expr& expr);
  void initialize_variable(Place place, const Variable& variable);
  void bind_hidden(const Variable& variable);
  void initialize_part(Place whole, Place part, QualType type, const Expr& expr);
  void initialize_record(Place place, const InitListExpr& list);
  void initialize_array(Place place, const InitListExpr& list);
  void initialize_elements(Place first, QualType element, Value count, const InitListExpr& list);
  void initialize_repeatedly(Place place, QualType type, const Expr& expr);
  static Place element_place(Place first, Value address, u64 stride);
  void initialize_bytes(Place place, u64 size, std::string_view bytes);
  void zero_initialize(Place place, QualType type);
  void store_null_member_pointers(Place place, QualType type);
  void list_lanes(const InitListExpr& list, SmallVector<Value, 16>& lanes);
  RValue vector_literal(const InitListExpr& list);

  // calls.cpp
  RValue call(const CallExpr& expr, const Place* destination);
  Value argument(const Expr& expr, QualType type, bool copies);
  void push_arguments(const FunctionType& type, std::span<Expr* const> args, bool copies, bool is_reversed = false);
  SignatureId call_signature(const FunctionType& type, Hidden hidden, std::span<Expr* const> args);
  Value call_function(const Function& function, std::span<const Value> arguments);

  // builtins.cpp
  RValue builtin(const BuiltinExpr& expr);
  Value expand_library_call(const Function& function, const CallExpr& call);
  Value ask_optimizer(const BuiltinExpr& expr, Op question, i32 imm, u8 flags, Value unknown);
  RValue next_argument(Value list, QualType type);
  Value overflow_builtin(const BuiltinExpr& expr, Operator op);
  RValue shuffle_builtin(const BuiltinExpr& expr);

  // coroutines.cpp
  struct CoroutineState;
  void define_coroutine(const Function& function, GlobalId global);
  void define_coroutine_body(const Function& function, GlobalId global);
  void start_coroutine(GlobalId resume, GlobalId destroy);
  SignatureId frame_signature();
  void push_frame_cleanups(u8 when, Value flag);
  void coroutine_statement(const Stmt& stmt);
  Value coroutine_frame_size();
  void abandon_coroutine();
  bool may_leave_unfinished() const { return has_exceptions_ || coroutine_; }
  void suspend(const BuiltinExpr& expr);

  // inline_asm.cpp
  void asm_statement(const AsmStmt& stmt);

  // itanium/exceptions.cpp
  BlockId pad_for_call() override { return cleanups_.empty() && !is_unwinding_ ? BlockId() : landing_pad(); }
  BlockId landing_pad();
  BlockId terminate_pad();
  void continue_unwinding(u32 depth);
  void call_unexpected();
  void terminate(Value exception);
  u32 unwind_depth(u32 depth) const;
  Value exception_slot();
  void mark_cold(u32 first_position);
  void try_statement(const TryStmt& stmt, bool is_function_body);
  void handler(const TryStmt::Handler& handler, bool rethrows);
  void throw_expression(const ThrowExpr& expr);

  // itanium/structors.cpp
  void function_body(const BlockStmt& body);
  void initialize_subobjects(const Function& constructor);
  void push_subobject_destructors(const Record& record);
  void push_member_destructors(const Record& record, u64 offset);
  void set_vtable_pointers(const Record& record, bool only_primary);
  Value vtt_for_base(const Record& base, bool is_virtual);
  void construct(Place place, const ConstructExpr& expr);
  void copy_array(Place place, const ArrayCopyExpr& expr);
  void destroy(Value address, QualType type);
  void destroy_object(Value address, const Record& record, Variant variant, Value vtt = {});
  void destroy_elements(Value first, Value last, QualType element);
  Value apply_adjustment(Value pointer, const Adjustment& adjustment, bool is_result);

  // itanium/objects.cpp
  Value load_vtable(Value object);
  Value load_from_vtable(Value vtable, i64 offset);
  Value virtual_function(Value object, const Function& function, Variant variant);
  Value convert_address(Value object, const PathConvertExpr& expr, QualType from);
  Place locate_class_conversion(const ConvertExpr& expr);
  RValue class_conversion(const ConvertExpr& expr);
  Value dynamic_cast_pointer(Value object, const Record& from, QualType to);
  Value type_info(const TypeidExpr& expr);
  RValue member_address(const Decl* member, u64 offset);
  Value member_pointer_callee(const BinaryExpr& access, Value& object);

  // itanium/allocation.cpp
  struct Deallocation {
    const Function* function;
    Value size;  // of the allocation, cookie included
    u32 alignment;
    bool is_placement = false;
    std::span<const Value> placement = {};  // what follows the pointer
  };
  Value new_expression(const NewExpr& expr);
  Value allocation_size(Value count, u64 element_size, u64 cookie_size, const NewExpr& expr);
  void initialize_new_array(Place first, const NewExpr& expr, Value count);
  void delete_expression(const DeleteExpr& expr);
  void delete_object(const DeleteExpr& expr, Value pointer);
  void delete_array(const DeleteExpr& expr, Value pointer);
  u32 push_deallocation(Value pointer, const Deallocation& deallocation, u8 when);
  void deallocate(Value pointer, const Deallocation& deallocation);

  // itanium/static_objects.cpp
  void initialize_static(const Variable& variable);
  void initialize_guarded(const Variable& variable);
  void register_destructor(const Variable& variable, Value object, QualType type);
  Value static_address(const Variable& variable, GlobalId global);
  void run_thread_initializer(const Variable& variable);
  Place locate_static_temporary(const TemporaryExpr& expr);

  const bool marks_lifetimes_;
  DebugInfo* const lines_;
  DebugInfo* const debug_;  // the same, unless only lines are wanted

  // The function being lowered; null for one that has no source.
  const Function* function_ = nullptr;
  Variant variant_ = Variant::Complete;
  const Thunk* thunk_ = nullptr;
  CoroutineState* coroutine_ = nullptr;
  Value this_;
  Value vtt_;
  Value next_vtt_;  // for the constructor of the base that is being initialized
  bool has_cold_blocks_ = false;
  u32 alloca_count_ = 0;

  JumpTarget return_target_;
  Place return_place_;
  Value named_result_flag_;
  bool has_named_result_ = false;
  JumpTarget* break_target_ = nullptr;
  JumpTarget* continue_target_ = nullptr;
  FlatVector<JumpTarget> labels_;

  FlatVector<Cleanup> cleanups_;
  FlatVector<Cleanup> extended_;  // of temporaries that wait for the declaration of their variable to end
  FlatVector<PendingExit> exits_;
  FlatVector<Lifetime> lifetimes_;
  u32 switch_lifetimes_ = 0;     // how many had started at the innermost switch
  u32 labels_passed_ = 0;        // counts the named ones
  u32 labels_before_block_ = 0;  // that count at the start of the innermost block
  BlockId conditional_start_;    // where the outermost conditional part of this full expression branches off

  Value exception_slot_;  // the exception pointer, and after it the selector
  BlockId resume_block_;
  BlockId terminate_pad_;
  bool is_unwinding_ = false;  // the code being emitted runs while an exception is in flight
  u32 static_temporaries_ = 0;

  FlatVector<const BinaryExpr*> spine_;  // a stack that nested chains of operators share
  Arena arena_;                          // emptied for each function
};

}  // namespace quern::lower
