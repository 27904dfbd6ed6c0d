// The state of the checker. Its operations are free functions, in one file for each concept, that take a Sema first.
// They report what is wrong and return an Error expression or type, which later checks pass over in silence.
#pragma once

#include "ast/stmt.h"
#include "ast/type_table.h"
#include "base/small_vector.h"
#include "base/stack.h"
#include "diag/diagnostics.h"
#include "front/front.h"
#include "front/sema/scope.h"

namespace quern {

class Definitions;
class Evaluator;
class LiteralBuilder;
class Pragmas;
struct CxxState;
struct LambdaState;
struct SwitchState;

// One argument of a message: a type, a declaration, or whatever a DiagArg takes.
struct MessageArg {
  MessageArg(QualType type) : type(type) {}
  MessageArg(QualType type, const Typedef* written_with) : type(type), written_with(written_with) {}
  MessageArg(const Decl* decl) : decl(decl) {}
  MessageArg(const Decl& decl) : decl(&decl) {}
  template <class T, class = std::enable_if_t<std::is_constructible_v<DiagArg, const T&>>>
  MessageArg(const T& value) : plain(value) {}

  DiagArg plain{""};
  QualType type;
  const Typedef* written_with = nullptr;
  const Decl* decl = nullptr;
};

// The type of an expression, with the typedef that the user declared it with if that is easy to tell.
MessageArg written_type(const Expr& expr);
// The typedef that gives the type of this lvalue an alignment of its own, or null.
const Typedef* aligning_typedef(const Expr& expr);

// While one is installed, an error is recorded here and not reported.
struct ErrorTrap {
  bool failed = false;
  bool wants_reason = false;
  std::string reason;  // the first error's text, if wanted
};

// What is known about the function whose body is being checked.
struct FunctionState {
  struct Jump {
    Label* label;  // null for a computed goto
    const Region* from;
    SourceLoc loc;
  };
  struct ShadowedLabel {
    Label* label;
    Label* outer;
  };

  Function* function = nullptr;
  FunctionState* outer = nullptr;  // for a lambda, the function around it
  LambdaState* lambda = nullptr;
  const Region* region = nullptr;
  SwitchState* current_switch = nullptr;
  bool can_break = false;
  bool can_continue = false;
  bool has_return = false;
  bool expects_fallthrough = false;       // from that attribute to the next case
  Variable* returned_variable = nullptr;  // the one that every `return` so far has named
  SmallVector<Jump, 8> jumps;
  SmallVector<ShadowedLabel, 8> labels;
  SmallVector<ShadowedLabel, 2> block_labels;  // declared with __label__
};

// Where in the program the checker stands. Instantiating a template or parsing a deferred body puts this aside.
struct Position {
  Scope* scope = nullptr;
  FunctionState* function = nullptr;
  ErrorTrap* trap = nullptr;
  QualType this_type;                // what `this` points at, where it may be used
  Decl* access_context = nullptr;    // whose rights apply, when that is not the scope's context
  Decl* initialized_decl = nullptr;  // whose initializer is being checked
  const Expr* callee = nullptr;      // whose arguments are being checked
  u32 horizon = ~u32{0};             // namespace members with this sequence number or a later one are not visible
  u16 template_depth = 0;            // open template parameter lists that have no arguments
  bool is_unevaluated = false;       // in sizeof and its kin
  bool is_discarded = false;         // in the branch that `if constexpr` drops
  bool is_extension = false;         // after __extension__
  bool has_c_linkage = false;
  bool needs_cleanups = false;  // the full expression so far has a temporary with a destructor
};

struct Sema : Position {
  Sema(const FrontContext& context, const TypeModel& model);

  const FrontOptions& options;
  const LanguageOptions& language;
  const Target& target;
  NameTable& names;
  SourceManager& sources;
  Diagnostics& diags;
  const bool cxx;
  const bool is_pedantic = diags.options().pedantic;  // spares the checks that only -pedantic needs

  bool has_overflow = false;  // some arithmetic on literals does, so it is worth looking for where it is evaluated
  Arena arena;                // for what lasts as long as the unit
  // Expressions, statements, local scopes and automatic variables. In C it is rewound after each declaration at file
  // scope, unless keep_nodes() was called.
  Arena nodes;
  TypeTable types;
  Namespace* global;
  Scope* file_scope;
  QualType va_list;              // made on first use
  QualType scalable_vectors[3];  // likewise
  u32 next_sequence = 0;
  bool nodes_are_kept = false;
  u64 names_searched = 0;  // for suggestions
  u64 template_work = 0;   // since the outermost instantiation began

  // The statements of the blocks that are open, outermost first.
  FlatVector<Stmt*> statements;
  // The hidden variables of array bounds that have been parsed, and that nothing evaluates yet.
  SmallVector<Variable*, 4> pending_bounds;
  FlatVector<std::array<const Record*, 2>> compared_records;  // so far, by the current test of compatibility

  Definitions* definitions = nullptr;
  Evaluator* evaluator = nullptr;
  LiteralBuilder* literals = nullptr;
  Pragmas* pragmas = nullptr;
  CxxState* cxx_state = nullptr;

  void keep_nodes() { nodes_are_kept = true; }
  bool in_template() const { return template_depth != 0; }
  Context* context() const { return scope->context; }
  Function* current_function() const { return function ? function->function : nullptr; }

  template <class T, class... Fields>
  T* make_expr(ExprKind kind, Category category, QualType type, SourceLoc loc, Fields... fields) {
    return nodes.make<T>(Expr{.kind = kind, .category = category, .loc = loc, .type = type}, fields...);
  }
  // A UnaryExpr or BinaryExpr, or a node derived from one with these further fields.
  template <class T = UnaryExpr, class... Fields>
  T* make_unary(ExprKind kind, Category category, QualType type, SourceLoc loc, Expr* operand, Fields... fields) {
    return nodes.make<T>(UnaryExpr{{.kind = kind, .category = category, .loc = loc, .type = type}, operand}, fields...);
  }
  template <class T = BinaryExpr, class... Fields>
  T* make_binary(ExprKind kind, Operator op, QualType type, SourceLoc loc, Expr* left, Expr* right, Fields... fields) {
    return nodes.make<T>(BinaryExpr{{.kind = kind, .op = op, .loc = loc, .type = type}, left, right}, fields...);
  }
  Expr* make_convert(Conversion conversion, Expr* operand, QualType type, Category category = Category::PRValue) {
    return make_unary<ConvertExpr>(ExprKind::Convert, category, type, operand->loc, operand, conversion);
  }
  // `value` is already extended from the width of the type.
  IntegerExpr* make_integer(QualType type, i128 value, SourceLoc loc) {
    auto* integer = make_expr<IntegerExpr>(ExprKind::Integer, Category::PRValue, type, loc, static_cast<u64>(value),
                                           high_half(value));
    integer->is_folded = true;
    return integer;
  }
  Expr* make_bool(bool value, SourceLoc loc) { return make_integer(types.bool_type(), value, loc); }
  Expr* make_void(SourceLoc loc) {
    return make_convert(Conversion::ToVoid, make_integer(types.int_type(), 0, loc), types.void_type());
  }
  // Checks nothing, and does not count as a use.
  Expr* make_variable(Variable& variable, SourceLoc loc) {
    return make_expr<VariableExpr>(ExprKind::Variable, Category::LValue, variable.type.non_reference(), loc, &variable);
  }
  Expr* make_dereference(Expr* pointer, SourceLoc loc) {
    return make_unary(ExprKind::Deref, Category::LValue, pointer->type.pointee(), loc, pointer);
  }
  Expr* make_this(QualType object, SourceLoc loc) {
    return make_expr<Expr>(ExprKind::This, Category::PRValue, types.pointer_to(object), loc);
  }
  Expr* make_error(SourceLoc loc) { return make_expr<Expr>(ExprKind::Error, Category::PRValue, types.error(), loc); }

  template <class T, class... Fields>
  T* make_stmt(StmtKind kind, SourceLoc loc, Fields... fields) {
    return nodes.make<T>(Stmt{kind, loc}, fields...);
  }

  template <class T>
  T& make_decl(Name* name, SourceLoc loc, Context* parent, Arena* home = nullptr) {
    T& decl = *(home ? *home : arena).make<T>();
    decl.kind = T::kKind;
    decl.name = name;
    decl.loc = loc;
    decl.parent = parent;
    decl.is_templated = in_template();
    return decl;
  }

  // Reports a diagnostic of any severity, unless it mentions the Error type. Returns whether it was shown.
  template <class... Args>
  bool report(SourceLoc loc, const DiagInfo& diag, const Args&... args) {
    return report_list(loc, diag, {MessageArg(args)...});
  }
  // The same, returning an Error expression.
  template <class... Args>
  Expr* error(SourceLoc loc, const DiagInfo& diag, const Args&... args) {
    report_list(loc, diag, {MessageArg(args)...});
    return make_error(loc);
  }
  // The same, returning the Error type.
  template <class... Args>
  QualType type_error(SourceLoc loc, const DiagInfo& diag, const Args&... args) {
    report_list(loc, diag, {MessageArg(args)...});
    return types.error();
  }
  [[gnu::cold]] bool report_list(SourceLoc loc, const DiagInfo& diag, std::initializer_list<MessageArg> args);

  // Every recursion over the user's nesting calls this.
  void check_stack(SourceLoc loc) {
    if (is_nested_too_deeply()) [[unlikely]] {
      refuse_nesting(loc);
    }
  }

  // For a namespace or lambda that is about to be declared in `parent`.
  void check_context_depth(const Context& parent, SourceLoc loc);
  // Every recursion over a template's patterns calls this instead, since parts that they share can make it exponential.
  void take_template_step(SourceLoc loc) {
    check_stack(loc);
    if (++template_work > options.template_work) [[unlikely]] {
      refuse_template_work(loc);
    }
  }
  [[noreturn]] void refuse_template_work(SourceLoc loc);

 private:
  [[noreturn]] void refuse_nesting(SourceLoc loc);

  bool last_report_was_shown_ = false;
};

}  // namespace quern
