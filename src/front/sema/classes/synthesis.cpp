// The bodies of defaulted special members and of inheriting constructors.
#include "diag/front_diags.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/templates.h"

namespace quern {
namespace {

class Synthesizer {
 public:
  Synthesizer(Sema& s, Function& function)
      : s_(s), function_(function), record_(*function.owner()), loc_(function.loc) {}

  Stmt* build();

 private:
  Expr* self();
  Expr* parameter(u32 index);
  Expr* with_category(Expr* glvalue, Category category);
  Stmt* statement(Expr* expr) { return s_.make_stmt<ExprStmt>(StmtKind::Expr, loc_, finish_full_expression(s_, expr)); }
  Stmt* block(std::span<Stmt* const> statements) {
    return s_.make_stmt<BlockStmt>(StmtKind::Block, loc_, s_.nodes.copy(statements), loc_);
  }
  Stmt* assign_bytes(Expr* target, Expr* source);
  Stmt* assign(Expr* target, Expr* source, bool is_base);
  Stmt* assign_elements(Expr* target, Expr* source);
  void assign_members();
  void forward_arguments();

  Sema& s_;
  Function& function_;
  Record& record_;
  const SourceLoc loc_;
  SmallVector<Stmt*> statements_;
};

Expr* Synthesizer::self() { return s_.make_dereference(s_.make_this(record_.type, loc_), loc_); }

Expr* Synthesizer::with_category(Expr* glvalue, Category category) {
  return glvalue->category == category ? glvalue : s_.make_convert(Conversion::NoOp, glvalue, glvalue->type, category);
}

// As std::forward would give it.
Expr* Synthesizer::parameter(u32 index) {
  Variable& param = *function_.params[index];
  Expr* value = s_.make_variable(param, loc_);
  return with_category(value, param.type->kind == TypeKind::LValueRef ? Category::LValue : Category::XValue);
}

Stmt* Synthesizer::assign_bytes(Expr* target, Expr* source) {
  Expr* value = s_.make_convert(Conversion::Load, source, target->type.unqualified());
  Expr* assignment = s_.make_binary(ExprKind::Assign, Operator::Assign, target->type, loc_, target, value);
  assignment->category = Category::LValue;
  return statement(assignment);
}

Stmt* Synthesizer::assign(Expr* target, Expr* source, bool is_base) {
  const QualType element = target->type.base_element();
  if (!element->is_record()) return assign_bytes(target, source);
  const QualType original = source->type.base_element();
  const Selection chosen = select_assignment(
      s_, element,
      source->is_lvalue() ? s_.types.lvalue_reference_to(original) : s_.types.rvalue_reference_to(original), loc_);
  if (chosen.outcome != Selection::Outcome::Chosen || chosen.function->is_trivial) return assign_bytes(target, source);
  if (target->type->is_array()) return assign_elements(target, source);
  Expr* args[] = {source};
  return statement(discard(s_, build_direct_call(s_, *chosen.function, target, args, is_base, loc_)));
}

Stmt* Synthesizer::assign_elements(Expr* target, Expr* source) {
  const CountedLoop loop = begin_counted_loop(s_, target->type->as<ArrayType>().count, loc_);
  const auto element_of = [&](Expr* array) {
    return with_category(build_builtin_binary(s_, Operator::Subscript, array, loop.index, loc_), array->category);
  };
  loop.loop->body = assign(element_of(target), element_of(source), false);
  return loop.whole;
}

void Synthesizer::assign_members() {
  for (const Base& base : record_.bases) {
    statements_.push_back(assign(refer_to_base(s_, self(), base), refer_to_base(s_, parameter(0), base), true));
  }
  for (Field* field : record_.fields) {
    if ((field->is_bit_field && !field->name) || field->type->is_error() || size_of(field->type) == 0) continue;
    Expr* target = refer_to_field(s_, self(), *field, loc_);
    Expr* source = refer_to_field(s_, parameter(0), *field, loc_);
    statements_.push_back(is_anonymous_member(*field) ? assign_bytes(target, source) : assign(target, source, false));
  }
}

// A class that is passed through a hidden pointer stays where it is, as nothing may be seen to copy it.
void Synthesizer::forward_arguments() {
  if (function_.signature().flags.is_variadic)
    s_.report(loc_, Diag::NotImplemented, "inheriting a constructor with '...'");
  const std::span<Expr*> args = s_.nodes.make_array<Expr*>(function_.params.size());
  for (u32 index = 0; index < args.size(); ++index) {
    const QualType type = function_.params[index]->type;
    args[index] = parameter(index);
    if (type->is_reference() || (type->is_record() && !type.record()->is_trivial_for_calls)) continue;
    args[index] = initialize_by_copy(s_, type, args[index], {InitTarget::Kind::Argument});
  }
  set_inheriting_initializers(s_, function_, args);
}

Stmt* Synthesizer::build() {
  const Special kind = special_kind(function_);
  if (function_.inherited_constructor) {
    forward_arguments();
  } else if (kind == Special::DefaultConstructor) {
    set_member_initializers(s_, function_, {});
  } else if (kind == Special::Destructor) {
    use_subobject_destructors(s_, function_);
  } else if (function_.is_trivial || record_.is_union()) {
    statements_.push_back(assign_bytes(self(), parameter(0)));
  } else if (is_constructor(kind)) {
    set_copying_initializers(s_, function_, parameter(0));
  } else {
    assign_members();
  }
  if (is_assignment(kind)) statements_.push_back(s_.make_stmt<ExprStmt>(StmtKind::Return, loc_, self()));
  return block(statements_);
}

}  // namespace

CountedLoop begin_counted_loop(Sema& s, u64 count, SourceLoc loc) {
  const QualType size_type = s.types.size_type();
  Variable& counter = make_hidden_variable(s, size_type, s.make_integer(size_type, 0, loc), loc);
  Expr* index = s.make_variable(counter, loc);
  Expr* condition = build_builtin_binary(s, Operator::NotEqual, index, s.make_integer(size_type, count, loc), loc);
  Expr* step = build_builtin_unary(s, Operator::Increment, index, loc);
  auto* loop = s.make_stmt<LoopStmt>(StmtKind::Loop, loc, nullptr, condition, step, nullptr, true);
  Stmt* const statements[] = {s.make_stmt<DeclareStmt>(StmtKind::Declare, loc, &counter), loop};
  return {s.make_stmt<BlockStmt>(StmtKind::Block, loc, s.nodes.copy(std::span(statements)), loc), loop, index};
}

void synthesize_body(Sema& s, Function& function) {
  const bool compares = is_defaulted_comparison(function);
  if (compares) settle_comparison(s, function);
  if (compares && !function.info->is_settled_comparison) return;
  if (function.body || function.is_deleted || function.is_invalid || function.info->is_being_defined) return;
  const FreshPosition fresh(s);
  const Instantiating note(s, function, function.loc);
  s.scope = scope_of(s, *function.parent);
  const OpenScope scope(s, ScopeKind::Function, &function);
  FunctionState state;
  begin_cxx_function(s, state, function);
  finish_cxx_function(s, compares ? build_comparison_body(s, function) : Synthesizer(s, function).build());
}

}  // namespace quern
