// Expressions that name a declaration or a member.
#include "ast/builtins.h"
#include "ast/type_printer.h"
#include "diag/front_diags.h"
#include "front/literals/literals.h"
#include "front/sema/classes/classes.h"
#include "front/sema/conversions.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"
#include "front/sema/suggestions.h"
#include "front/sema/types.h"

namespace quern {

Expr* refer_to_variable(Sema& s, Variable& variable, SourceLoc loc) {
  variable.is_read = variable.is_used;
  variable.is_used = true;
  if (s.cxx && !variable.is_automatic()) use_variable(s, variable, loc);
  if (variable.type->traits & (kHasError | kHasAuto)) [[unlikely]] {
    return variable.type->traits & kHasError ? s.make_error(loc) : s.error(loc, Diag::UsedBeforeDeduction, variable);
  }
  return s.make_variable(variable, loc);
}

Expr* refer_to_function(Sema& s, Function& named, SourceLoc loc) {
  Function& function = entity_of(named);
  function.is_used = true;
  if (s.cxx && !use_function(s, function, loc)) return s.make_error(loc);
  const QualType type = s.cxx ? type_with_noexcept(s, function) : function.type;
  return s.make_expr<FunctionExpr>(ExprKind::Function, Category::LValue, type, loc, &function);
}

void warn_if_deprecated(Sema& s, const Decl& decl, SourceLoc loc) {
  if (!decl.has(Attr::Deprecated)) return;
  const bool is_unavailable = decl.attr_values->has(CodeAttr::Unavailable);
  for (const Decl* user = s.context(); user; user = user->parent) {
    if (is_unavailable ? user->attr_values->has(CodeAttr::Unavailable) : user->has(Attr::Deprecated)) return;
  }
  const std::string_view message = decl.attr_values->message;
  if (is_unavailable) return void(s.report(loc, Diag::Unavailable, decl, message.empty() ? "" : ": ", message));
  s.report(loc, message.empty() ? Diag::Deprecated : Diag::DeprecatedBecause, decl, message);
}

Expr* report_undeclared(Sema& s, Name* name, SourceLoc loc) {
  if (s.report(loc, Diag::Undeclared, name)) suggest_name(s, name, loc);
  return s.make_error(loc);
}

Expr* build_c_name(Sema& s, Name* name, const Binding* binding, SourceLoc loc, bool is_called) {
  if (!binding) [[unlikely]] {
    if (is_called) return refer_to_function(s, declare_function_implicitly(s, name, loc), loc);
    report_undeclared(s, name, loc);
    declare_invalid_name(s, name, loc);
    return s.make_error(loc);
  }
  Decl& decl = *binding->decl;
  if (decl.attrs) warn_if_deprecated(s, decl, loc);
  switch (decl.kind) {
  case DeclKind::Variable: return refer_to_variable(s, decl.as<Variable>(), loc);
  case DeclKind::Function: return refer_to_function(s, decl.as<Function>(), loc);
  case DeclKind::Enumerator:
    decl.is_used = true;
    return s.make_integer(decl.as<Enumerator>().type, decl.as<Enumerator>().value, loc);
  default: return s.error(loc, Diag::TypeUsedAsValue, name);
  }
}

Expr* build_function_name(Sema& s, bool is_pretty, SourceLoc loc) {
  std::string text;
  if (!s.function) {
    s.report(loc, Diag::FunctionNameOutsideFunction);
  } else {
    const Function& function = *s.function->function;
    const bool is_destructor = function.function_kind == FunctionKind::Destructor;
    const Name* name =
        is_destructor || function.function_kind == FunctionKind::Constructor ? function.parent->name : function.name;
    text = is_pretty && s.cxx ? pretty_function_name(function)
                              : (is_destructor ? "~" : "") + std::string(name ? name->text() : "");
    if (!is_pretty && function.function_kind == FunctionKind::Conversion)
      text = "operator " + type_to_string(function.signature().result, true);
  }
  // It goes through the same conversion to the execution character set as a literal.
  std::string quoted = "\"";
  for (const char character : text) (quoted += character == '"' || character == '\\' ? "\\" : "") += character;
  Token literal{.kind = TokenKind::StringLiteral, .length = Token::kLongText, .loc = loc};
  const u32 length = (quoted += '"').size();
  char* stored = static_cast<char*>(s.arena.allocate(sizeof length + length));
  std::memcpy(stored, &length, sizeof length);
  literal.text = static_cast<char*>(std::memcpy(stored + sizeof length, quoted.data(), length));
  Expr* name = s.literals->string({&literal, 1}, s.nodes).expr;
  name->type = name->type.with(kConst);
  return name;
}

Expr* refer_to_field(Sema& s, Expr* object, Decl& member, SourceLoc loc) {
  if (IndirectField* indirect = member.try_as<IndirectField>()) {
    return refer_to_field(s, refer_to_field(s, object, *indirect->outer, loc), *indirect->inner, loc);
  }
  Field& field = member.as<Field>();
  if (object->is_error() || field.type->is_error()) return s.make_error(loc);
  if (field.attrs) warn_if_deprecated(s, field, loc);
  object = materialize(s, object);
  if (field.type->is_reference()) {
    return s.make_expr<MemberExpr>(ExprKind::Member, Category::LValue, field.type.pointee(), loc, object, &field);
  }
  const Qualifiers inherited = object->type.qualifiers() & (field.is_mutable ? kVolatile : kConst | kVolatile);
  return s.make_expr<MemberExpr>(ExprKind::Member, object->category, field.type.with(inherited), loc, object, &field);
}

Expr* build_c_member(Sema& s, Expr* object, bool is_arrow, Name* name, SourceLoc loc) {
  if (is_arrow) {
    object = rvalue(s, object);
    if (!object->type->is_pointer())
      return s.error(loc, object->type->is_record() ? Diag::ArrowOnObject : Diag::ArrowOnNonPointer, object->type);
    object = s.make_dereference(object, loc);
  }
  const Record* record = object->type.record();
  if (!record) {
    const bool wants_arrow = !is_arrow && object->type->is_pointer() && object->type.pointee()->is_record();
    return s.error(loc, wants_arrow ? Diag::DotOnPointer : Diag::MemberOfNonRecord, name, object->type);
  }
  if (!record->is_complete && !require_complete(s, object->type, loc, "the object")) return s.make_error(loc);
  if (const Binding* binding = find_in_table(record->members, name))
    return refer_to_field(s, object, *binding->decl, loc);
  if (!record->is_invalid && s.report(loc, Diag::NoSuchMember, record->type, name))
    suggest_member(s, *record, name, loc);
  return s.make_error(loc);
}

Variable& make_hidden_variable(Sema& s, QualType type, Expr* initializer, SourceLoc loc) {
  Variable& variable = s.make_decl<Variable>(nullptr, loc, s.context(), &s.nodes);
  variable.type = type;
  variable.initializer = initializer;
  variable.is_implicit = true;
  variable.is_defined = true;
  return variable;
}

Expr* build_let(Sema& s, Variable& variable, Expr* body) {
  if (body->is_error() || variable.initializer->is_error()) return s.make_error(body->loc);
  return s.make_expr<LetExpr>(ExprKind::Let, body->category, body->type, body->loc, &variable, body);
}

}  // namespace quern
