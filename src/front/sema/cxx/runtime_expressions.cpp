// `throw`, `typeid`, `noexcept` and user-defined literals.
#include "diag/expressions_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/expressions.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

bool has_operator_taking(const Lookup& lookup, std::span<const QualType> params) {
  return std::any_of(lookup.found.begin(), lookup.found.end(), [&](const Found& found) {
    const Function* function = found.decl->try_as<Function>();
    return function && std::equal(params.begin(), params.end(), function->signature().params.begin(),
                                  function->signature().params.end());
  });
}

// One template argument for each character of `bytes`.
void add_characters(Sema& s, std::string_view bytes, QualType type, ArgList& args, SourceLoc loc) {
  for (u64 offset = 0; offset < bytes.size(); offset += type->size) {
    u32 unit = 0;
    std::memcpy(&unit, bytes.data() + offset, type->size);
    args.push_back(argument_from_expression(s, s.make_integer(type, integer_format(type).wrap(unit), loc)));
  }
}

}  // namespace

bool check_exception_type(Sema& s, QualType type, SourceLoc loc) {
  const QualType object = type.non_reference().unqualified();
  return require_complete(s, is_object_pointer(object) ? object.pointee() : object, loc, "the exception") &&
         require_not_abstract(s, type, loc);
}

Expr* build_throw(Sema& s, Expr* operand, SourceLoc loc) {
  if (!s.language.exceptions && !s.in_template()) s.report(loc, Diag::DisabledByOption, "throw", "-fno-exceptions");
  if (operand && operand->is_dependent()) return make_dependent(s, dependent_node(Form::Throw, loc), {&operand, 1});
  if (operand) {
    operand = resolve_lone_function(s, operand);
    if (operand->is_error()) return operand;
    QualType type = s.types.decay(operand->type).unqualified();
    if (!check_exception_type(s, type, loc)) return s.make_error(loc);
    operand = initialize_cxx(s, type, {InitStyle::Copy, {&operand, 1}, loc}, {InitTarget::Kind::Exception});
    if (operand->is_error() || !use_destructor(s, type, loc)) return s.make_error(loc);
  }
  return s.make_unary<ThrowExpr>(ExprKind::Throw, Category::PRValue, s.types.void_type(), loc, operand);
}

Expr* build_typeid(Sema& s, QualType type, Expr* operand, SourceLoc loc) {
  if (operand ? operand->is_dependent() : type->is_dependent()) {
    DependentExpr node = dependent_node(Form::Typeid, loc);
    if (!operand) node.operand_type = type;
    return make_dependent(s, node, {&operand, operand ? 1u : 0u});
  }
  if (!s.language.rtti) return s.error(loc, Diag::DisabledByOption, "typeid", "-fno-rtti");
  const Decl* info = find_in_std(s, "type_info");
  if (!info || !info->is<Record>()) return s.error(loc, Diag::TypeidNeedsHeader);
  if (operand) operand = resolve_lone_function(s, operand);
  type = (operand ? operand->type : type.non_reference()).unqualified();
  if (type->is_error() || (type->is_record() && !require_complete(s, type, loc, "the operand of 'typeid'")))
    return s.make_error(loc);
  if (type->traits & kVariablyModified)
    return s.error(loc, Diag::NotImplemented, "'typeid' of a variably modified type");
  const bool is_dynamic = operand && operand->is_glvalue() && type->is_record() && type.record()->is_polymorphic;
  return s.make_unary<TypeidExpr>(ExprKind::Typeid, Category::LValue, info->as<Record>().type.with(kConst), loc,
                                  is_dynamic ? operand : nullptr, type);
}

Expr* build_noexcept(Sema& s, Expr* operand, SourceLoc loc) {
  if (operand->is_dependent()) return make_dependent(s, dependent_node(Form::Noexcept, loc), {&operand, 1});
  const ScopedValue unevaluated(s.is_unevaluated, true), cleanups(s.needs_cleanups, false);
  // The destructor of the result counts too.
  operand = operand->type->is_record() ? materialize(s, operand) : resolve_lone_function(s, operand);
  return operand->is_error() ? operand : s.make_bool(!can_throw(s, *operand), loc);
}

// [lex.ext]
Expr* build_user_literal(Sema& s, Expr* cooked, std::string_view spelling, std::string_view suffix, SourceLoc loc) {
  if (cooked->is_error()) return cooked;
  Name* name = s.names.intern("operator\"\"" + std::string(suffix));
  Lookup lookup;
  lookup_unqualified(s, name, lookup);
  // `3i` is GNU's imaginary number unless an operator is visible.
  if (cooked->kind == ExprKind::MakeComplex) {
    if (!lookup.has_functions()) return cooked;
    cooked = cooked->as<BinaryExpr>().right;
  }
  if (!lookup.has_functions()) return s.error(loc, Diag::NoLiteralOperator, name);
  OverloadsExpr* set = make_overloads(s, lookup, name, loc);
  const bool is_string = cooked->kind == ExprKind::Bytes;
  const QualType character = is_string ? cooked->type.element().unqualified() : s.types.char_type();
  const QualType text_type = s.types.pointer_to(character.with(kConst));

  SmallVector<Expr*> args{cooked};
  SmallVector<QualType> params{cooked->type};
  std::string_view text = spelling;
  if (is_string) {
    text = cooked->as<BytesExpr>().bytes;
    text.remove_suffix(character->size);
    args.push_back(s.make_integer(s.types.size_type(), text.size() / character->size, loc));
    params = {text_type, s.types.size_type()};
  } else if (!spelling.empty()) {
    params[0] = s.types.basic(cooked->type->is_integer() ? TypeKind::ULongLong : TypeKind::LongDouble);
    args[0] = convert_scalar(s, cooked, params[0]);
  }
  if (has_operator_taking(lookup, params)) return build_call(s, set, args, loc);

  if (!spelling.empty() && has_operator_taking(lookup, {&text_type, 1})) {
    const std::string_view bytes(s.arena.copy_string(spelling).data(), spelling.size() + 1);
    Expr* raw = s.make_expr<BytesExpr>(ExprKind::Bytes, Category::LValue,
                                       s.types.array_of(character.with(kConst), bytes.size()), loc, bytes);
    return build_call(s, set, {&raw, 1}, loc);
  }
  const bool has_template = std::any_of(lookup.found.begin(), lookup.found.end(),
                                        [](const Found& found) { return found.decl->is<Template>(); });
  if (!has_template || (!is_string && spelling.empty())) return s.error(loc, Diag::NoLiteralOperator, name);
  ArgList characters;
  const auto takes_object = [](const Found& found) {
    return found.decl->is<Template>() && !found.decl->as<Template>().params.back()->is_pack;
  };
  if (is_string && std::any_of(lookup.found.begin(), lookup.found.end(), takes_object)) {
    const TemplateArg literal = argument_from_expression(s, cooked);
    set->explicit_args = s.types.pack({&literal, 1});
    return build_call(s, set, {}, loc);
  }
  if (is_string) characters.push_back(character);
  add_characters(s, text, character, characters, loc);
  set->explicit_args = s.types.pack(characters);
  return build_call(s, set, {}, loc);
}

}  // namespace quern
