#include "front/sema/library.h"

#include "diag/front_diags.h"
#include "front/layout/layout.h"
#include "front/sema/conversions.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/suggestions.h"
#include "front/sema/types.h"

namespace quern {

namespace {

// In Name::builtin: the name has been looked for, and is none.
constexpr u16 kNotBuiltin = 0xffff;

void apply_builtin_flags(Function& function, Builtin builtin) {
  const u8 flags = builtin_info(builtin).flags;
  if (flags & BuiltinInfo::kNoReturn) function.attrs |= attr_bit(Attr::NoReturn);
  if (flags & BuiltinInfo::kConst) function.attrs |= attr_bit(Attr::Const);
  if (flags & BuiltinInfo::kPure) function.attrs |= attr_bit(Attr::Pure);
  if (flags & BuiltinInfo::kReturnsTwice) function.attrs |= attr_bit(Attr::ReturnsTwice);
}

QualType type_of_builtin(Sema& s, Builtin builtin) { return builtin_type(builtin, s.types, va_list_type(s)); }

// Pointers such as FILE* are void* in the table.
bool fits_library_type(Sema& s, const FunctionType& declared, const FunctionType& known) {
  const auto fits = [&](QualType a, QualType b) {
    return (a->is_pointer() && b->is_pointer()) || are_compatible(s, a, b);
  };
  return fits(declared.result, known.result) &&
         (!declared.flags.has_prototype ||
          (declared.flags.is_variadic == known.flags.is_variadic &&
           std::equal(declared.params.begin(), declared.params.end(), known.params.begin(), known.params.end(), fits)));
}

bool knows_library(const Sema& s) { return s.options.builtins && s.language.hosted; }

// In a strict dialect, a program may have its own function of a name that only POSIX or a later standard takes. These
// are the ones whose calls would be folded or dropped.
bool is_free_for_programs(const Sema& s, Builtin builtin, SourceLoc declared) {
  using enum Builtin;
  if (s.cxx || s.language.gnu || s.sources.is_system_header(declared)) return false;
  const auto is_among = [&](std::initializer_list<Builtin> all) {
    return contains(all, builtin_info(builtin).operation);
  };
  return is_among({Ffs, Bcmp, Index, Rindex}) || (s.language.year < 2023 && is_among({Roundeven})) ||
         (s.language.year < 1999 &&
          is_among({Round, Trunc, Rint, Nearbyint, Fmin, Fmax, CopySign, Llabs, Imaxabs, Creal, Cimag, Conj}));
}

Function& make_implicit_function(Sema& s, Name* name, QualType type, SourceLoc loc) {
  Function& function = s.make_decl<Function>(name, loc, s.global);
  function.type = type;
  function.is_templated = false;
  function.is_implicit = true;
  function.has_c_linkage = true;
  return function;
}

}  // namespace

// System V ABI for x86-64, figure 3.34: an array of one struct. AAPCS64, "Variable argument lists": a struct, which is
// mangled as if it were in namespace std.
QualType va_list_type(Sema& s) {
  if (s.va_list) return s.va_list;
  const ScopedValue outside_templates(s.template_depth, 0);
  using Member = std::pair<std::string_view, QualType>;
  const auto make_struct = [&](std::string_view name, Namespace* home, std::initializer_list<Member> members) {
    Record& record = s.make_decl<Record>(s.names.intern(name), {}, home);
    s.types.make_type_of(record);
    record.fields = s.arena.make_array<Field*>(members.size());
    for (u32 i = 0; i < record.fields.size(); ++i) {
      Field& field = s.make_decl<Field>(s.names.intern(members.begin()[i].first), {}, &record);
      field.type = members.begin()[i].second;
      field.index = i;
      record.fields[i] = &field;
      bind_member(s, record, field);
    }
    lay_out(record, s.arena, s.cxx, s.target);
    return record.type;
  };
  const QualType area = s.types.void_pointer();
  if (s.target.arch == Arch::AArch64) {
    const QualType offset = s.types.int_type();
    Namespace* home = s.cxx ? &s.make_decl<Namespace>(s.names.intern("std"), {}, s.global) : s.global;
    return s.va_list = make_struct("__va_list", home,
                                   {{"__stack", area},
                                    {"__gr_top", area},
                                    {"__vr_top", area},
                                    {"__gr_offs", offset},
                                    {"__vr_offs", offset}});
  }
  const QualType offset = s.types.basic(TypeKind::UInt);
  const QualType tag =
      make_struct("__va_list_tag", s.global,
                  {{"gp_offset", offset}, {"fp_offset", offset}, {"overflow_arg_area", area}, {"reg_save_area", area}});
  return s.va_list = s.types.array_of(tag, 1);
}

bool convert_to_va_list_pointer(Sema& s, Expr*& list) {
  const QualType type = va_list_type(s);
  if (type->is_array()) {
    list = rvalue(s, list);
  } else if (list->is_lvalue() && list->type.unqualified() == type) {
    list = build_unary(s, Operator::AddressOf, list, list->loc);
  } else {
    return false;
  }
  return list->type->is_pointer() && list->type.pointee().unqualified() == type.base_element();
}

Builtin builtin_named(Sema& s, Name* name) {
  if (name->builtin == 0) {
    const Builtin builtin = name->text().starts_with("__") ? find_builtin(name->text()) : Builtin::None;
    const u8 other_language = s.cxx ? BuiltinInfo::kCOnly : BuiltinInfo::kCxxOnly;
    const bool exists = builtin != Builtin::None && !(builtin_info(builtin).flags & other_language);
    name->builtin = exists ? static_cast<u16>(builtin) : kNotBuiltin;
  }
  return name->builtin == kNotBuiltin ? Builtin::None : static_cast<Builtin>(name->builtin);
}

// gcc's own names for AArch64's vectors, which the <math.h> of glibc 2.38 and later uses. SVE's stay incomplete.
static QualType arm_vector_type_named(Sema& s, Name* name) {
  if (name->text() == "__Float32x4_t") return s.types.vector_of(s.types.basic(TypeKind::Float), 4);
  if (name->text() == "__Float64x2_t") return s.types.vector_of(s.types.basic(TypeKind::Double), 2);
  constexpr std::string_view kScalable[] = {"__SVFloat32_t", "__SVFloat64_t", "__SVBool_t"};
  const auto* found = std::find(std::begin(kScalable), std::end(kScalable), name->text());
  if (found == std::end(kScalable)) return {};
  QualType& type = s.scalable_vectors[found - kScalable];
  if (type) return type;
  const ScopedValue outside_templates(s.template_depth, 0);
  Record& record = s.make_decl<Record>(name, {}, s.global);
  s.types.make_type_of(record);
  return type = record.type;
}

QualType builtin_type_named(Sema& s, Name* name) {
  if (!name->text().starts_with("__")) return {};
  if (name->text() == "__int128_t") return s.types.basic(TypeKind::Int128);
  if (name->text() == "__uint128_t") return s.types.basic(TypeKind::UInt128);
  if (const QualType vector = s.target.arch == Arch::AArch64 ? arm_vector_type_named(s, name) : QualType())
    return vector;
  return builtin_named(s, name) == Builtin::VaList ? va_list_type(s) : QualType();
}

Function& declare_runtime_function(Sema& s, std::string_view name, QualType type) {
  // The key cannot be spelled in a program.
  Name* key = s.names.intern(std::string(name) + "()");
  if (!key->global) {
    Function& function = make_implicit_function(s, s.names.intern(name), type, {});
    function.throws = Throws::Never;
    bind_member(s, *s.global, function, key).is_hidden = true;
  }
  return key->global->decl->as<Function>();
}

Function& library_function(Sema& s, Builtin builtin) {
  const BuiltinInfo& info = builtin_info(builtin);
  Function& function = declare_runtime_function(s, info.name, type_of_builtin(s, builtin));
  function.builtin = builtin;
  if (info.flags & BuiltinInfo::kMayThrow) function.throws = Throws::May;
  apply_builtin_flags(function, builtin);
  return function;
}

void recognize_library_function(Sema& s, Function& function) {
  const Builtin builtin = find_library_function(function.name->text());
  if (builtin == Builtin::None) return;
  if (builtin_info(builtin).flags & BuiltinInfo::kReturnsTwice) return apply_builtin_flags(function, builtin);
  if (!knows_library(s) || is_free_for_programs(s, builtin, function.loc)) return;
  const QualType known = type_of_builtin(s, builtin);
  if (function.type != known && !fits_library_type(s, function.signature(), known->as<FunctionType>())) return;
  apply_builtin_flags(function, builtin);
  // Without a prototype the arguments may be anything, but alloca exists only as a builtin.
  if (builtin_info(builtin).operation == Builtin::Alloca) function.type = composite_type(s, function.type, known);
  if (function.signature().flags.has_prototype) function.builtin = builtin;
}

Function& declare_function_implicitly(Sema& s, Name* name, SourceLoc loc) {
  if (name->text().starts_with("__builtin_")) {
    s.report(loc, Diag::UnknownBuiltin, name);
  } else if (s.report(loc, s.language.c_at_least(1999) ? Diag::ImplicitFunction : Diag::ImplicitFunctionC89, name)) {
    suggest_name(s, name, loc);
  }
  const Binding* hidden = find_in_scope(*s.file_scope, name, false);
  Function* function = hidden ? hidden->decl->try_as<Function>() : nullptr;
  if (!function) {
    const Builtin builtin = find_library_function(name->text());
    const bool has_known_type = builtin != Builtin::None && knows_library(s);
    const QualType unknown = s.types.function(s.types.int_type(), {}, {.has_prototype = false});
    function = &make_implicit_function(s, name, has_known_type ? type_of_builtin(s, builtin) : unknown, loc);
    function->has_external_declaration = true;
    recognize_library_function(s, *function);
    bind_member(s, *s.global, *function).is_hidden = s.scope->is_local();
  }
  if (s.scope->is_local()) bind(s, *s.scope, *function);
  return *function;
}

Expr* build_va_arg(Sema& s, Expr* list, QualType type, SourceLoc loc) {
  const bool is_list = convert_to_va_list_pointer(s, list);
  if (list->is_error() || type->is_error()) return s.make_error(loc);
  if (!is_list) return s.error(list->loc, Diag::NotVaList, list->type);
  if (!require_complete(s, type, loc, "the result of va_arg")) return s.make_error(loc);
  if (type->is_function() || type->is_reference() || is_variable_length(type))
    return s.error(loc, Diag::InvalidOperand, "va_arg", type);
  type = type.unqualified();
  const QualType passed = promoted_argument_type(s, type);
  if (passed->size != type->size) s.report(loc, Diag::VaArgPromoted, type, passed);
  const std::array<Expr*, 1> operands{list};
  Expr* value = s.make_expr<BuiltinExpr>(ExprKind::Builtin, Category::PRValue, passed, loc, Builtin::VaArg,
                                         s.nodes.copy(operands));
  return convert_scalar(s, value, type);
}

Expr* build_offsetof(Sema& s, Expr* member, SourceLoc loc) {
  if (member->kind == ExprKind::Overloads) return s.error(loc, Diag::InvalidOperand, "offsetof", member->type);
  Expr* offset = convert_scalar(s, build_builtin_unary(s, Operator::AddressOf, member, loc), s.types.size_type());
  const std::optional<i128> constant = offset->is_error() ? std::nullopt : fold_integer(s, offset);
  return constant ? s.make_integer(offset->type, *constant, loc) : offset;
}

Expr* build_convert_vector(Sema& s, Expr* vector, QualType type, SourceLoc loc) {
  vector = rvalue(s, vector);
  if (!vector->type->is_vector() || !type->is_vector() ||
      vector->type->as<ArrayType>().count != type->as<ArrayType>().count) {
    return s.error(loc, Diag::InvalidCast, vector->type, type);
  }
  return vector->type == type.unqualified() ? vector
                                            : s.make_convert(Conversion::Arithmetic, vector, type.unqualified());
}

}  // namespace quern
