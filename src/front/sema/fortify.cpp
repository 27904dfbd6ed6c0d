// With _FORTIFY_SOURCE from 2, glibc's inline wrappers of the string functions ask for the size of the member that they
// write to. Once a wrapper is inlined the IR knows only the whole object, so such a call is checked here instead.
#include "front/sema/builtins.h"
#include "front/sema/expressions.h"
#include "front/sema/library.h"

namespace quern {
namespace {

struct CheckedForm {
  Builtin plain;
  Builtin checked;
  u8 size_position;       // among the plain function's arguments
  bool has_flag = false;  // before the size: 1 also refuses %n in a writable format
};

constexpr CheckedForm kCheckedForms[] = {
    {Builtin::Strcpy, Builtin::StrcpyChk, 2},           {Builtin::Stpcpy, Builtin::StpcpyChk, 2},
    {Builtin::Strcat, Builtin::StrcatChk, 2},           {Builtin::Strncpy, Builtin::StrncpyChk, 3},
    {Builtin::Stpncpy, Builtin::StpncpyChk, 3},         {Builtin::Strncat, Builtin::StrncatChk, 3},
    {Builtin::Sprintf, Builtin::SprintfChk, 1, true},   {Builtin::Snprintf, Builtin::SnprintfChk, 2, true},
    {Builtin::Vsprintf, Builtin::VsprintfChk, 1, true}, {Builtin::Vsnprintf, Builtin::VsnprintfChk, 2, true},
};

// 0 unless the pointer is a struct's array that another member follows. A last one may be meant to run on.
u64 member_size(const Expr* pointer) {
  while (pointer->kind == ExprKind::Convert && pointer->as<ConvertExpr>().conversion != Conversion::Load) {
    pointer = pointer->as<ConvertExpr>().operand;
  }
  if (pointer->kind != ExprKind::Member || !pointer->type->is_array()) return 0;
  const Field& field = *pointer->as<MemberExpr>().field;
  return field.record().is_union() || field.record().fields.back() == &field ? 0 : size_of(field.type);
}

}  // namespace

Expr* check_against_member(Sema& s, const CallExpr& call) {
  const Builtin builtin = call.callee->as<FunctionExpr>().function->builtin;
  const auto* form = std::ranges::find(kCheckedForms, builtin, &CheckedForm::plain);
  const u64 size = form == std::end(kCheckedForms) ? 0 : member_size(call.args[0]);
  if (size == 0) return nullptr;
  SmallVector<Expr*> args(call.args.first(form->size_position));
  if (form->has_flag) args.push_back(s.make_integer(s.types.int_type(), 1, call.loc));
  args.push_back(s.make_integer(s.types.size_type(), size, call.loc));
  args.append(call.args.subspan(form->size_position));
  return build_call(s, refer_to_function(s, library_function(s, form->checked), call.loc), args, call.loc);
}

}  // namespace quern
