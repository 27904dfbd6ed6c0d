// Calls of builtins, apart from those on numbers, the atomic ones and those about the processor. Each becomes one of
// the operations at the top of builtins.def, or ordinary nodes.
#include "front/eval/evaluator.h"
#include "front/sema/attributes.h"
#include "front/sema/builtin_call.h"
#include "front/sema/cxx/state.h"
#include "front/sema/library.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/types.h"

namespace quern {
namespace {

constexpr i64 kMaxFrameLevel = 0xffff;
constexpr i64 kMaxAlignmentBits = i64{1} << 30;

bool require_va_list(BuiltinCall& call, u32 index) {
  if (convert_to_va_list_pointer(call.s, call.args[index])) return true;
  call.wrong_argument(index, "a va_list");
  return false;
}

Expr* check_va_start(BuiltinCall& call) {
  Sema& s = call.s;
  if (!call.takes(1, 2) || !require_va_list(call, 0)) return call.failed();
  const Function* function = s.current_function();
  if (!function || !function->signature().flags.is_variadic) return s.error(call.loc, Diag::VaStartWithoutEllipsis);
  return call.operation(Builtin::VaStart, s.types.void_type(), call.args.first(1));
}

Expr* check_alloca(BuiltinCall& call) {
  Sema& s = call.s;
  u64 alignment = s.target.biggest_alignment;
  if (call.args.size() == 2) {
    if (!call.require_constant(1, 8, kMaxAlignmentBits)) return call.failed();
    const u64 bits = call.args[1]->as<IntegerExpr>().low;
    if (!std::has_single_bit(bits)) return call.wrong_argument(1, "a power of two");
    alignment = std::max(alignment, bits / 8);
  }
  return call.operation(Builtin::Alloca, call.result_type, {call.args[0], call.integer(alignment)});
}

Expr* check_prefetch(BuiltinCall& call) {
  constexpr int kHighestLocality = 3;
  const std::size_t count = call.args.size();
  if (!call.takes(1, 3) || (count > 1 && !call.require_constant(1, 0, 1)) ||
      (count > 2 && !call.require_constant(2, 0, kHighestLocality))) {
    return call.failed();
  }
  return call.operation(Builtin::Prefetch, call.result_type,
                        {call.args[0], count > 1 ? call.args[1] : call.integer(0),
                         count > 2 ? call.args[2] : call.integer(kHighestLocality)});
}

// Whether an answer that the checker cannot give might still come from the optimizer or from a constexpr call.
bool may_be_known_later(const Sema& s) {
  const Function* function = s.current_function();
  return function && (s.language.optimize > 0 || function->is_constexpr);
}

Expr* check_constant_p(BuiltinCall& call) {
  Sema& s = call.s;
  if (!call.takes(1)) return call.failed();
  if (!call.args[0]->type->is_scalar() && !call.args[0]->type->is_array()) return call.integer(0);
  Expr* value = rvalue(s, call.args[0]);
  if (s.evaluator->is_constant(*value)) return call.integer(1);
  const bool is_simple = value->type->is_real() || value->type->is_pointer();
  if (!is_simple || !may_be_known_later(s) || has_side_effects(*value)) return call.integer(0);
  return call.operation(Builtin::ConstantP, s.types.int_type(), {value});
}

Expr* check_object_size(BuiltinCall& call) {
  Sema& s = call.s;
  if (!call.require_constant(1, 0, 3)) return call.failed();
  const auto mode = static_cast<u32>(call.args[1]->as<IntegerExpr>().low);
  if (Function* wrapper = s.current_function(); mode == 1 && wrapper && wrapper->builtin != Builtin::None && !s.cxx) {
    edit_values(s, *wrapper).code_attrs |= 1 << static_cast<u8>(CodeAttr::MeasuresMember);
  }
  std::optional<u64> size;
  if (!has_side_effects(*call.args[0])) {
    size = s.evaluator->object_size(*call.args[0], mode);
    Expr* is_dynamic = call.integer(call.builtin == Builtin::DynamicObjectSize);
    if (!size && may_be_known_later(s))
      return call.operation(Builtin::ObjectSize, call.result_type, {call.args[0], call.args[1], is_dynamic});
  }
  return s.make_integer(call.result_type, size.value_or(mode < 2 ? ~u64{0} : 0), call.loc);
}

// The numbers are those of gcc's `enum type_class`.
int classify(QualType type, bool is_cxx) {
  switch (type->kind) {
  case TypeKind::Void: return 0;
  case TypeKind::Enum: return is_cxx ? 3 : 1;
  case TypeKind::Bool: return is_cxx ? 4 : 1;
  case TypeKind::Pointer:
  case TypeKind::Array:
  case TypeKind::Function: return 5;
  case TypeKind::MemberPointer: return type.pointee()->is_function() ? 12 : 7;
  case TypeKind::Complex: return 9;
  case TypeKind::Record: return type.record()->is_union() ? 13 : 12;
  default: return type->is_integer() ? 1 : type->is_floating() ? 8 : -1;
  }
}

Expr* describe_source(BuiltinCall& call) {
  Sema& s = call.s;
  const CallSite* site = s.cxx ? consult_call_site(s) : nullptr;
  if (call.builtin == Builtin::SourceFunction) {
    const Function* function = site ? site->caller : s.current_function();
    return call.string(function && function->name ? function->name->text() : "");
  }
  const PresumedLoc place = s.sources.presumed(site ? site->loc : call.loc);
  return call.builtin == Builtin::SourceLine ? call.integer(place.line) : call.string(place.file);
}

u64 lane_count(const Expr* vector) { return vector->type->as<ArrayType>().count; }

Expr* check_shuffle(BuiltinCall& call) {
  if (!call.takes(2, 3)) return call.failed();
  const u32 last = call.args.size() - 1;
  for (u32 index = 0; index <= last; ++index) {
    if (!call.require(index, &Type::is_vector, "a vector")) return call.failed();
  }
  const Expr* first = call.args[0];
  const Expr* mask = call.args[last];
  if (call.args[last - 1]->type != first->type) return call.wrong_argument(1, "a vector like the first");
  if (!mask->type.pointee()->is_integer() || lane_count(mask) != lane_count(first) ||
      mask->type->size != first->type->size) {
    return call.wrong_argument(last, "a vector of integers with the shape of the first");
  }
  return call.operation(Builtin::Shuffle, first->type, call.args);
}

Expr* check_shuffle_vector(BuiltinCall& call) {
  Sema& s = call.s;
  if (!call.takes(3, std::max<std::size_t>(3, call.args.size())) || !call.require(0, &Type::is_vector, "a vector") ||
      !call.require(1, &Type::is_vector, "a vector")) {
    return call.failed();
  }
  const QualType source = call.args[0]->type;
  if (call.args[1]->type != source) return call.wrong_argument(1, "a vector like the first");
  const u32 count = call.args.size() - 2;
  if (!std::has_single_bit(count)) return s.error(call.loc, Diag::ShuffleLaneCount, count);

  const QualType index_type = s.types.integer_of_size(source.pointee()->size, false);
  const std::span<InitListExpr::Element> lanes = s.nodes.make_array<InitListExpr::Element>(count);
  for (u32 lane = 0; lane < count; ++lane) {
    // -1 means that any value will do.
    if (!call.require_constant(lane + 2, -1, 2 * lane_count(call.args[0]) - 1)) return call.failed();
    const i128 index = std::max<i128>(call.args[lane + 2]->as<IntegerExpr>().value(), 0);
    lanes[lane] = {lane, 1, s.make_integer(index_type, index, call.loc)};
  }
  Expr* mask = s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, s.types.vector_of(index_type, count),
                                         call.loc, lanes);
  return call.operation(Builtin::Shuffle, s.types.vector_of(source.pointee(), count),
                        {call.args[0], call.args[1], mask});
}

// The arguments have been converted to the signature, if there is one.
Expr* check_intrinsic(BuiltinCall& call) {
  Sema& s = call.s;
  const std::span<Expr*> args = call.args;
  const Builtin operation = call.info.operation;
  switch (operation) {
  case Builtin::VaStart: return check_va_start(call);
  case Builtin::VaEnd: return call.takes(1) && require_va_list(call, 0) ? call.to_void(args[0]) : call.failed();
  case Builtin::VaCopy:
    if (!call.takes(2) || !require_va_list(call, 0) || !require_va_list(call, 1)) return call.failed();
    return call.operation(operation, s.types.void_type(), args);
  case Builtin::Expect:
  case Builtin::ExpectWithProbability:
    if (args[0]->kind == ExprKind::Integer) return call.after(args[1], args[0]);
    return call.operation(Builtin::Expect, call.result_type, args.first(2));
  case Builtin::Alloca: return check_alloca(call);
  case Builtin::FrameAddress:
  case Builtin::ReturnAddress:
    if (!call.require_constant(0, 0, kMaxFrameLevel)) return call.failed();
    return call.operation(operation, call.result_type, args);
  case Builtin::ExtractReturnAddr: return args[0];
  case Builtin::Prefetch: return check_prefetch(call);
  case Builtin::ClearCache: return call.call_runtime("__clear_cache", call.result_type, {args[0], args[1]});
  case Builtin::LongJump:
    return call.require_constant(1, 1, 1) ? call.operation(operation, call.result_type, {args[0]}) : call.failed();
  case Builtin::ConstantP: return check_constant_p(call);
  case Builtin::ObjectSize: return check_object_size(call);
  case Builtin::AssumeAligned: {
    if (!call.takes(2, 3)) return call.failed();
    Expr* pointer = convert_scalar(s, args[0], call.result_type);
    return call.after(args[1], args.size() == 3 ? call.after(args[2], pointer) : pointer);
  }
  case Builtin::ClassifyType: return call.takes(1) ? call.integer(classify(args[0]->type, s.cxx)) : call.failed();
  case Builtin::SourceLine:
  case Builtin::SourceFileName:
  case Builtin::SourceFunction: return describe_source(call);
  case Builtin::Shuffle: return check_shuffle(call);
  case Builtin::ShuffleVector: return check_shuffle_vector(call);
  case Builtin::Addressof: return call.takes(1) ? call.unary(Operator::AddressOf, args[0]) : call.failed();
  case Builtin::Launder:
    return call.takes(1) && call.require(0, &Type::is_pointer, "a pointer") ? args[0] : call.failed();
  default: break;
  }
  if (Expr* result = check_numeric_builtin(call)) return result;
  if (Expr* result = check_atomic_builtin(call)) return result;
  if (Expr* result = check_library_support_builtin(call)) return result;
  if (Expr* result = check_machine_builtin(call)) return result;
  QUERN_CHECK(builtin_info(operation).kind == BuiltinKind::Operation);
  return call.operation(operation, call.result_type, args);
}

bool is_literal(const Expr* expr) {
  while (expr->kind == ExprKind::Convert) expr = expr->as<ConvertExpr>().operand;
  return expr->kind == ExprKind::Integer || expr->kind == ExprKind::Bytes;
}

}  // namespace

Expr* check_builtin_call(Sema& s, Builtin builtin, SourceLoc loc, std::span<Expr*> args) {
  BuiltinCall call(s, builtin, loc, args);
  // Without a parameter's type, nothing else gives an overload set or a braced list a meaning.
  for (Expr*& arg : s.cxx && !*call.info.signature ? args : std::span<Expr*>()) {
    if (arg->type->kind == TypeKind::Overloads)
      arg = arg->kind == ExprKind::Overloads ? resolve_lone_function(s, arg) : rvalue(s, arg);
  }
  if (std::any_of(args.begin(), args.end(), [](const Expr* arg) { return arg->type->is_error(); }))
    return call.failed();
  if (*call.info.signature && !call.convert_to_signature()) return call.failed();
  return call.finish(check_intrinsic(call));
}

Expr* refine_library_call(Sema& s, CallExpr& node) {
  const Function& function = *node.callee->as<FunctionExpr>().function;
  if (function.attr_values->has(CodeAttr::MeasuresMember)) {
    if (Expr* checked = check_against_member(s, node)) return checked;
  }
  // The program has its own. An inline definition is only a wrapper or a copy of the library's.
  if (function.is_defined && !function.is_inline) return &node;
  const Builtin builtin = function.builtin;
  const BuiltinInfo& info = builtin_info(builtin);
  const Builtin operation = info.operation;
  const bool is_inlined = builtin_info(operation).kind == BuiltinKind::Operation || operation == Builtin::Creal ||
                          operation == Builtin::Cimag || operation == Builtin::Conj;
  if (is_inlined && matches_signature(builtin, node, s.types)) {
    BuiltinCall call(s, builtin, node.loc, node.args);
    call.result_type = node.type;
    return call.finish(check_intrinsic(call));
  }
  const bool may_fold = (info.flags & (BuiltinInfo::kPure | BuiltinInfo::kConst)) && node.type->is_integer() &&
                        std::all_of(node.args.begin(), node.args.end(), is_literal);
  const std::optional<i128> value = may_fold ? s.evaluator->fold_integer(node) : std::nullopt;
  return value ? static_cast<Expr*>(s.make_integer(node.type, *value, node.loc)) : &node;
}

}  // namespace quern
