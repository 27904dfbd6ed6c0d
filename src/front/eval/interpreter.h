// Runs checked trees. Every function that returns bool returns false after recording why the expression is not
// constant.
//
// evaluate() serves all three kinds of expression through one Value: a glvalue leaves its address there, a prvalue that
// fits in a Value leaves itself, and any other prvalue finds there the address of the object that it initializes.
#pragma once

#include "ast/builtins.h"
#include "ast/stmt.h"
#include "diag/eval_diags.h"
#include "front/eval/evaluator.h"
#include "front/eval/memory.h"

namespace quern::eval {

// Whether a prvalue of the type is a Value, rather than something in memory.
inline bool fits_in_value(QualType type) {
  return type->is_scalar() && !type->is_complex() && !(type->is_member_pointer() && type.pointee()->is_function());
}

inline constexpr u64 kPointerSize = 8;
inline constexpr u64 kNullDataMember = ~u64{0};

// Why an expression was not constant.
struct Failure {
  struct Call {
    const Function* function;
    SourceLoc loc;
  };
  const DiagInfo* reason = nullptr;  // null if the expression holds an error, which has been reported
  SourceLoc loc;
  const Decl* decl = nullptr;  // the note's argument, or else `number` is
  i64 number = 0;
  SmallVector<Call, 4> calls;  // innermost first
};

struct Rules {
  // The language requires a constant here, as opposed to the compiler wanting one.
  bool is_required = false;
  // C++'s core constant expressions. Otherwise overflow wraps, and addresses may be reinterpreted or out of bounds.
  bool is_strict = false;
  // C: variables that are merely const can be read.
  bool reads_const = true;
};

class Interpreter {
 public:
  Interpreter(TypeTable& types, Arena& arena, const LanguageOptions& language, EvaluatorHost& host)
      : types_(types), arena_(arena), language_(language), host_(host) {}

  // Starts an evaluation.
  void begin(Rules rules);
  // A whole expression, which is a glvalue or fits in a Value.
  bool evaluate_whole(const Expr& expr, Value& result);
  bool test_whole(const Expr& expr, bool& result);
  const Constant* initial_value(Variable& variable, const Expr& initializer);
  TemplateArg template_argument(const Expr& expr, QualType type);
  bool is_constant(const Expr& expr);
  // Of characters of this size, without the terminator.
  bool read_string(Value pointer, u64 unit, SourceLoc loc, std::string& text);
  const Object* object_of(Value address) const { return memory_.find(address.object); }
  Real real_of(Value value, QualType type) const { return Real::from_bits(types_.float_format(type), value.bits); }
  bool fail(SourceLoc loc, const DiagInfo& reason, const Decl* decl = nullptr, i64 number = 0);

  Failure failure;

 private:
  // What is about to be done to a glvalue: this decides what naming a union's member means.
  enum class Use : u8 { Address, Read, Write };
  enum class Flow : u8 { Next, Break, Continue, Return, Failed };

  struct Frame {
    u32 first_binding = 0;
    std::optional<Value> self;
    Value* result = nullptr;  // as for evaluate(); null outside functions
  };
  struct Binding {
    const Variable* variable;
    Value address;  // of what it refers to, for a reference
  };
  // An object to destroy and end.
  struct Lifetime {
    ObjectId object;
    SourceLoc loc;
  };
  struct ScopeMark {
    u32 bindings;
    u32 locals;
  };
  struct ComplexValue {
    Value real;
    Value imaginary;
  };

  // expressions.cpp
  bool evaluate(const Expr& expr, Value& value);
  bool evaluate_rare(const Expr& expr, Value& value);
  bool charge(SourceLoc loc);
  bool locate(const Expr& expr, Use use, Value& address);
  bool locate_member(const MemberExpr& expr, Use use, Value& address);
  bool dereference(const UnaryExpr& expr, Use use, Value& address);
  bool locate_variable(Variable& variable, SourceLoc loc, Value& address);
  bool test(const Expr& expr, bool& result);
  bool discard(const Expr& expr);
  bool materialize(const Expr& expr, Value& address);
  bool initialize(const Expr& expr, Value address);
  bool initialize_as(QualType type, const Expr& expr, Value address);
  bool chain(const BinaryExpr& expr, Value& value);
  bool finish_binary(const BinaryExpr& expr, Value& value);
  bool conditional(const ConditionalExpr& expr, Value& value);
  bool convert(const ConvertExpr& expr, Value& value);
  bool read(const Expr& glvalue, Value& value);
  bool assign(const BinaryExpr& expr, Value& value);
  bool update(const UpdateExpr& expr, Value& value);
  bool temporary(const TemporaryExpr& expr, Value& address);
  bool member_address(const MemberAddressExpr& expr, Value& value);

  // casts.cpp
  bool reinterpret(const ConvertExpr& expr, Value& value);
  bool convert_class(const PathConvertExpr& expr, Value& value);
  bool convert_member_pointer(const PathConvertExpr& expr, Value& value);
  bool bit_cast(const ConvertExpr& expr, Value& value);

  // arithmetic.cpp
  bool truth(Value value, QualType type, SourceLoc loc, bool& result);
  bool arithmetic(Operator op, QualType type, SourceLoc loc, Value& left, Value right);
  bool shift(Operator op, QualType type, SourceLoc loc, Value& left, Value count);
  bool real_arithmetic(Operator op, QualType type, SourceLoc loc, Value& left, Value right);
  bool address_arithmetic(Operator op, SourceLoc loc, Value& left, Value right);
  bool check_overflow(IntegerResult result, QualType type, SourceLoc loc, Value& value);
  bool unary(Operator op, QualType type, SourceLoc loc, Value& value);
  bool compare(Operator op, QualType type, SourceLoc loc, Value left, Value right, bool& result);
  bool addresses_differ(Value left, Value right) const;
  bool offset_pointer(Operator op, QualType type, SourceLoc loc, Value& pointer, Value count);
  bool subtract_pointers(QualType type, SourceLoc loc, Value& left, Value right);
  bool convert_number(QualType from, QualType to, SourceLoc loc, Value& value);

  // composite.cpp: complex numbers, vectors and pointers to member functions.
  bool complex_of(const Expr& expr, ComplexValue& value);
  bool load_complex(Value address, QualType type, SourceLoc loc, ComplexValue& value);
  bool store_complex(Value address, QualType type, SourceLoc loc, ComplexValue value);
  bool convert_complex(QualType from, QualType to, SourceLoc loc, ComplexValue& value);
  bool complex_arithmetic(Operator op, QualType part, SourceLoc loc, ComplexValue& left, bool left_is_real,
                          ComplexValue right, bool right_is_real);
  bool pair_of(const Expr& expr, ComplexValue& pair);
  bool complex_binary(const BinaryExpr& expr, Value address);
  bool complex_conversion(const ConvertExpr& expr, Value& value);
  bool complex_part(const UnaryExpr& expr, Value& value);
  bool composite_unary(const UnaryExpr& expr, Value address);
  bool composite_compare(const BinaryExpr& expr, Value& value);
  bool composite_truth(const Expr& expr, bool& result);
  bool composite_update(const UpdateExpr& expr, Value& value);
  bool lanes_of(const Expr& expr, u64 count, SmallVector<Value>& lanes);
  bool store_lanes(Value address, const Expr& expr, std::span<const Value> lanes);
  bool vector_operation(const Expr& expr, Value address);
  bool shuffle(const BuiltinExpr& expr, Value address);

  // objects.cpp
  Value create(QualType type, SourceLoc loc, FlatVector<Lifetime>& owner);
  bool check_live(Value address, SourceLoc loc);
  bool check_access(Value address, u64 size, Use use, SourceLoc loc);
  bool fetch_contents(Object& object, SourceLoc loc);
  bool load(Value address, QualType type, SourceLoc loc, Value& value);
  bool store(Value address, QualType type, SourceLoc loc, Value value);
  bool load_bits(Value address, const Field& field, SourceLoc loc, Value& value);
  bool store_bits(Value address, const Field& field, SourceLoc loc, Value& value);
  bool copy(Value to, Value from, QualType type, SourceLoc loc);
  bool zero(Value address, QualType type, SourceLoc loc);
  bool set_null_member_pointers(Value address, QualType type, SourceLoc loc);
  bool use_union_member(Value address, const Field& field, Use use, SourceLoc loc);
  bool reach(Value start, QualType type, Value address, QualType target, bool activates);
  bool initialize_field(Value object, const Field& field, const Expr& expr);
  bool initialize_record(const InitListExpr& expr, Value address);
  bool initialize_elements(const InitListExpr& expr, Value address, u64 count);
  bool initialize_range(const Expr& value, Value start, u64 count, u64 stride);
  bool initialize_bytes(const BytesExpr& expr, Value address, u64 size);
  bool copy_array(const ArrayCopyExpr& expr, Value address);
  bool too_large(SourceLoc loc) { return fail(loc, Diag::EvalTooLarge); }

  // results.cpp
  bool finish(SourceLoc loc);
  bool export_object(ObjectId id, SourceLoc loc, Constant& constant);
  bool export_address(Value address, SourceLoc loc, Relocation& relocation);
  bool is_initialized(Value address, QualType type);
  TemplateArg member_pointer_argument(const Expr& expr, QualType type);

  // statements.cpp
  ScopeMark open_scope() const { return {bindings_.size(), locals_.size()}; }
  bool close_scope(ScopeMark mark);
  bool end_lifetimes(FlatVector<Lifetime>& owner, u32 kept);
  template <class Body>
  bool full_expression(Body body) {
    const u32 mark = temporaries_.size();
    return body() && (temporaries_.size() == mark || end_lifetimes(temporaries_, mark));
  }
  bool declare(const Variable& variable, FlatVector<Lifetime>& owner);
  Flow stop(SourceLoc loc, const DiagInfo& reason);
  Flow execute(const Stmt& stmt);
  Flow execute_all(std::span<Stmt* const> statements);
  Flow execute_if(const IfStmt& stmt);
  Flow execute_loop(const LoopStmt& stmt);
  Flow execute_iteration(const LoopStmt& stmt, bool tests);
  Flow execute_switch(const SwitchStmt& stmt);
  bool statement_expression(const StatementsExpr& expr, Value& value);

  // calls.cpp
  bool call(const CallExpr& expr, Value& value);
  bool resolve_callee(const CallExpr& expr, Function*& function, Value& self);
  bool dynamic_type(Value address, SourceLoc loc, Record*& record, u64& offset);
  bool dispatch(SourceLoc loc, Function*& function, Value& self);
  bool adjust_covariant_result(const Function& called, const CallExpr& expr, Value& value);
  bool dynamic_cast_to(const ConvertExpr& expr, Value& value);
  bool push_arguments(std::span<Expr* const> args, bool is_right_to_left);
  bool invoke(Function& function, SourceLoc loc, ScopeMark arguments, std::optional<Value> self, Value& result);
  bool run_body(const Function& function, SourceLoc loc);
  std::optional<u128> memo_key(const Function& function, u32 first_binding);
  bool construct(const ConstructExpr& expr, Value address);
  bool initialize_members(const Function& constructor, SourceLoc loc);
  bool set_vtable_pointers(Value address, Record& complete, const Record& part, u64 offset, SourceLoc loc);
  bool destroy(Value address, QualType type, SourceLoc loc);
  bool destroy_members(const Record& record, Value address, SourceLoc loc);
  bool allocate(QualType type, u64 size, bool is_array, SourceLoc loc, Value& address);
  bool deallocate(Value address, bool is_array, SourceLoc loc);
  bool call_allocator(const Function& function, const CallExpr& expr, Value& value);
  bool new_expression(const NewExpr& expr, Value& value);
  bool delete_expression(const DeleteExpr& expr);

  // builtins.cpp
  bool builtin(const BuiltinExpr& expr, Value& value);
  bool checked_arithmetic(const BuiltinExpr& expr, Value& value);
  bool plain_arguments(std::span<Expr* const> args, SmallVector<Value, 4>& values);
  bool library_call(const Function& function, const CallExpr& expr, Value& value);
  bool compare_memory(std::span<const Value> args, QualType unit, bool stops_at_zero, SourceLoc loc, Value& value);
  bool search_memory(std::span<const Value> args, QualType unit, bool stops_at_zero, SourceLoc loc, Value& value);
  bool search_string(Builtin builtin, std::span<const Value> args, SourceLoc loc, Value& value);
  bool math_call(const Function& function, const CallExpr& expr, Value& value);

  TypeTable& types_;
  Arena& arena_;
  const LanguageOptions& language_;
  EvaluatorHost& host_;

  Rules rules_;
  Memory memory_;
  Frame frame_;
  u32 call_depth_ = 0;
  u32 steps_ = 0;
  FlatVector<Binding> bindings_;
  FlatVector<Lifetime> locals_;       // end with their scope
  FlatVector<Lifetime> temporaries_;  // end with their full expression
  u32 live_allocations_ = 0;
  Value list_object_;              // of the innermost InitList of a class
  const Label* sought_ = nullptr;  // statements are skipped until this one is met

  Variable* defined_ = nullptr;  // the variable being initialized
  u32 extended_count_ = 0;
  // They can be narrower than an address, so they bypass memory. All are in the object of `defined_`.
  FlatVector<Relocation> label_differences_;

  // The results of costly calls that took and gave only integers.
  IndexMap memo_;
  FlatVector<Value> memo_results_;
};

}  // namespace quern::eval
