// Partial ordering of function templates and of partial specializations ([temp.func.order], [temp.spec.partial.order]).
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

QualType plain(Sema& s, QualType type) { return Substituter::normalize(s, type, Substituter::Aliases::All); }

// The types of a function template that take part in ordering it against `other`.
ArgList compared_types(Sema& s, const Function& function, const Function& other, u32 arg_count, bool is_reversed) {
  const FunctionType& signature = function.signature();
  ArgList types;
  if (arg_count == kWholeType || arg_count == kResultType) types.push_back(plain(s, signature.result));
  if (arg_count == kResultType) return types;
  std::span<const QualType> params = signature.params;
  const bool is_mixed_operator = function.function_kind == FunctionKind::Operator &&
                                 function.has_this != other.has_this && function.op != Operator::Call;
  if (is_reversed) {
    const QualType object = function.has_this ? function.this_type() : QualType();
    if (object) types.push_back(s.types.lvalue_reference_to(object));
  } else if (is_mixed_operator && arg_count != kWholeType) {
    if (!function.has_this && !params.empty() && !is_expansion(params[0])) params = params.subspan(1);
  } else if (params.size() > arg_count) {
    params = params.first(arg_count);
  }
  for (const QualType param : params) types.push_back(plain(s, param));
  return types;
}

QualType stripped(Sema& s, QualType type) {
  const QualType bare = without_expansion(type).non_reference().unqualified();
  return is_expansion(type) ? s.types.expansion(bare) : bare;
}

// Whether the parameters of `general`, in `ps`, can be deduced from `as`.
bool is_at_least_as_specialized(Sema& s, const ArgList& as, const Template& general, const ArgList& ps, bool is_call) {
  const Attempt attempt(s, nullptr);
  Deducer deducer(s, general, general.loc);
  ArgList p_list, a_list;
  for (u32 index = 0; index < std::max(ps.size(), as.size()); ++index) {
    const bool are_fixed =
        is_call && index < ps.size() && index < as.size() && !ps[index]->is_dependent() && !as[index]->is_dependent();
    if (are_fixed) continue;
    if (index < ps.size()) p_list.push_back(is_call ? stripped(s, ps[index]) : ps[index]);
    if (index < as.size()) a_list.push_back(is_call ? stripped(s, as[index]) : as[index]);
  }
  // What a C ellipsis takes is not compared.
  const auto ends_in_pack = [](const ArgList& list) { return !list.empty() && is_expansion(list.back()); };
  if (is_call && !ends_in_pack(p_list) && !ends_in_pack(a_list)) {
    p_list.truncate(std::min(p_list.size(), a_list.size()));
    a_list.truncate(p_list.size());
  }
  if (!deducer.match_lists(p_list, a_list, true)) return false;
  for (const u32 index : deducer.parameters_in(s.types.pack(p_list), false)) {
    if (!deducer.deduced()[index] && !general.params[index]->is_pack) return false;
  }
  return true;
}

// [temp.deduct.partial]p9: whether some reference of `a` is more particular than a counterpart that is otherwise alike.
bool has_narrower_reference(Sema& s, const Template& a, const ArgList& a_types, const Template& b,
                            const ArgList& b_types) {
  for (u32 index = 0; index < std::min(a_types.size(), b_types.size()); ++index) {
    const QualType x = without_expansion(a_types[index]), y = without_expansion(b_types[index]);
    if (!x->is_reference() || !y->is_reference() || (!x->is_dependent() && !y->is_dependent())) continue;
    const Qualifiers own = x.pointee().qualifiers(), others = y.pointee().qualifiers();
    const bool is_narrower =
        x->kind != y->kind ? x->kind == TypeKind::LValueRef : own != others && (own & others) == others;
    const QualType bare_x = stripped(s, x), bare_y = stripped(s, y);
    if (is_narrower && Deducer(s, a, a.loc).match(bare_x, bare_y) && Deducer(s, b, b.loc).match(bare_y, bare_x))
      return true;
  }
  return false;
}

bool has_trailing_pack(const Function& function) {
  return !function.signature().params.empty() && is_expansion(function.signature().params.back());
}

bool partial_is_at_least_as_specialized(Sema& s, Template& special, Template& general) {
  const Attempt attempt(s, nullptr);
  ArgList ps, as, made;
  flatten(plain(s, general.info->specialized_args)->as<PackType>().elements, ps);
  flatten(plain(s, special.info->specialized_args)->as<PackType>().elements, as);
  Deducer deducer(s, general, general.loc);
  if (!deducer.match_lists(ps, as)) return false;
  if (deducer.is_exact()) return true;
  const TemplateArgs deduced = deducer.finish(false);
  if (!deduced || !Substituter(s, general, deduced->elements, general.loc).append_all(ps, made) || attempt.failed())
    return false;
  return std::equal(made.begin(), made.end(), as.begin(), as.end(),
                    [&](TemplateArg x, TemplateArg y) { return plain(s, x) == y; });
}

}  // namespace

Template* more_specialized(Sema& s, Template& a, Template& b, u32 arg_count, bool is_reversed) {
  const Function &first = a.pattern->as<Function>(), &second = b.pattern->as<Function>();
  const ArgList a_types = compared_types(s, first, second, arg_count, is_reversed);
  ArgList b_types = compared_types(s, second, first, arg_count, is_reversed);
  if (is_reversed) std::reverse(b_types.begin(), b_types.end());
  const auto winner = [&](bool a_wins, bool b_wins) { return a_wins == b_wins ? nullptr : a_wins ? &a : &b; };
  const bool is_call = arg_count != kWholeType;
  const bool a_fits = is_at_least_as_specialized(s, a_types, b, b_types, is_call);
  const bool b_fits = is_at_least_as_specialized(s, b_types, a, a_types, is_call);
  const bool a_leads = a_fits && !has_narrower_reference(s, b, b_types, a, a_types);
  const bool b_leads = b_fits && !has_narrower_reference(s, a, a_types, b, b_types);
  if (a_leads != b_leads) return winner(a_leads, b_leads);
  if (a_leads) {
    if (has_trailing_pack(first) != has_trailing_pack(second)) return has_trailing_pack(first) ? &b : &a;
    if (has_trailing_pack(first) && first.params.size() != second.params.size())
      return first.params.size() > second.params.size() ? &a : &b;
    const bool are_alike = (a.info->constraints || b.info->constraints) && a.params.size() == b.params.size() &&
                           (is_reversed || std::equal(a_types.begin(), a_types.end(), b_types.begin(), b_types.end()));
    if (are_alike && is_more_constrained(s, a.info->constraints, b.info->constraints)) return &a;
    if (are_alike && is_more_constrained(s, b.info->constraints, a.info->constraints)) return &b;
  }
  return winner(a.info->guide_kind > b.info->guide_kind, b.info->guide_kind > a.info->guide_kind);
}

bool is_more_specialized_partial(Sema& s, Template& a, Template& b) {
  return partial_is_at_least_as_specialized(s, a, b) &&
         (!partial_is_at_least_as_specialized(s, b, a) ||
          is_more_constrained(s, a.info->constraints, b.info->constraints));
}

}  // namespace quern
