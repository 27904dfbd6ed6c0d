#include "front/sema/templates/deducer.h"

#include <tuple>

#include "ast/type_printer.h"
#include "diag/templates_diags.h"
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/types.h"

namespace quern {

namespace {

constexpr Deducer::Leeway kAnyQualifiers = Deducer::kFewerQualifiers | Deducer::kMoreQualifiers;

bool is_non_deduced(QualType p) {
  switch (p->kind) {
  case TypeKind::Record:
  case TypeKind::Enum:
  case TypeKind::TemplateName:
  case TypeKind::BoundPack:
  case TypeKind::DependentName:
  case TypeKind::Decltype:
  case TypeKind::Expression:
  case TypeKind::UnderlyingType: return true;
  case TypeKind::Specialization:
    return p->as<SpecializationType>().name->kind == TypeKind::DependentName || alias_of(p);
  default: return false;
  }
}

bool qualifiers_fit(QualType p, QualType a, Deducer::Leeway leeway) {
  return (!(p.qualifiers() & ~a.qualifiers()) || (leeway & Deducer::kFewerQualifiers)) &&
         (!(a.qualifiers() & ~p.qualifiers()) || (leeway & Deducer::kMoreQualifiers));
}

class ParameterFinder final : public PartVisitor {
 public:
  enum class Wanted : u8 { All, Deducible, Packs };
  ParameterFinder(Sema& s, const Template& templ, Wanted wanted) : s_(s), templ_(templ), wanted_(wanted) {}

  SmallVector<u32, 8> found;

 private:
  bool enter(QualType type) override {
    if (wanted_ == Wanted::Packs && !(type->traits & kUnexpandedPack)) return false;
    if (const auto* param = type->try_as<ParameterType>()) {
      if (param->depth != templ_.depth || contains(found, param->index)) return false;
      found.push_back(param->index);
      // The type of a value is deduced along with it.
      if (wanted_ != Wanted::Packs) walk(templ_.params[param->index]->value_type);
    }
    if (wanted_ != Wanted::Deducible || !is_non_deduced(type)) return true;
    if (const QualType expanded = expand_alias(s_, type); expanded != type) walk(expanded);
    return false;
  }
  bool enter(const DependentExpr& node) override { return wanted_ != Wanted::Packs || (node.traits & kUnexpandedPack); }

  Sema& s_;
  const Template& templ_;
  Wanted wanted_;
};

std::string name_of(const TemplateParam& param) {
  if (param.name) return "'" + std::string(param.name->text()) + "'";
  return "template parameter " + std::to_string(param.arg->as<ParameterType>().index + 1);
}

}  // namespace

Deducer::Deducer(Sema& s, const Template& templ, SourceLoc loc) : s_(s), templ_(templ), loc_(loc) {
  deduced_.resize(templ.params.size());
}

SmallVector<u32, 8> Deducer::parameters_in(QualType p, bool only_deducible) {
  ParameterFinder finder(s_, templ_,
                         only_deducible ? ParameterFinder::Wanted::Deducible : ParameterFinder::Wanted::All);
  finder.walk(p);
  return std::move(finder.found);
}

bool Deducer::take_explicit(TemplateArgs written) {
  if (!written) return true;
  ArgList pack;
  for (const TemplateArg arg : written->elements) {
    const u32 index = explicit_.size();
    if (index == templ_.params.size()) return s_.report(loc_, Diag::TemplateArgumentsTooMany, templ_), false;
    const FlatVector<bool>& injected = s_.cxx_state->injected_names;
    const bool is_only_type = arg->is_record() && !(arg->id < injected.size() && injected[arg->id]);
    if (is_only_type && templ_.params[index]->parameter_kind == ParameterKind::Template)
      return s_.report(loc_, Diag::TemplateArgumentKind, index + 1, templ_, "a template", arg), false;
    const TemplateArg converted = convert_argument(s_, templ_, index, pack.size(), arg, explicit_, loc_);
    if (has_error(converted)) return false;
    templ_.params[index]->is_pack ? pack.push_back(converted) : explicit_.push_back(deduced_[index] = converted);
  }
  if (pack.empty()) return true;
  explicit_pack_index_ = explicit_.size();
  explicit_pack_ = s_.types.pack(pack)->elements;
  return true;
}

QualType Deducer::with_explicit(QualType p) {
  return explicit_.empty() ? p : Substituter(s_, templ_, explicit_, loc_).type(p);
}

bool Deducer::is_settled(QualType p) {
  if (explicit_.empty()) return false;
  const SmallVector<u32, 8> deducible = parameters_in(p, true);
  return std::all_of(deducible.begin(), deducible.end(), [&](u32 index) { return index < explicit_.size(); });
}

u32 Deducer::explicit_pack_length(QualType pattern) {
  const SmallVector<u32, 8> mentioned = parameters_in(pattern, false);
  return contains(mentioned, explicit_pack_index_) ? explicit_pack_.size() : 0;
}

bool Deducer::fail(QualType p, QualType a) {
  conflicting_ = nullptr;
  failed_p_ = p;
  failed_a_ = a;
  return false;
}

bool Deducer::skip() {
  is_exact_ = false;
  return true;
}

std::string Deducer::explain() const {
  if (!failed_p_) return "the template arguments cannot be deduced";
  const std::string p = "'" + type_to_string(failed_p_, true, &templ_) + "'",
                    a = "'" + type_to_string(failed_a_, true) + "'";
  return conflicting_ ? name_of(*conflicting_) + " would be both " + p + " and " + a
                      : a + " does not have the form " + p;
}

bool Deducer::record(u32 index, TemplateArg arg) {
  TemplateArg& known = deduced_[index];
  if (!known) known = arg;
  if (known == arg) return true;
  fail(known, arg);
  conflicting_ = templ_.params[index];
  return false;
}

bool Deducer::match_parameter(QualType p, QualType a, Leeway leeway) {
  const auto& param = p->as<ParameterType>();
  if (param.depth != templ_.depth) return p == a || fail(p, a);
  if (!qualifiers_fit(p, a, leeway | kMoreQualifiers)) return fail(p, a);
  const bool is_value = a->kind == TypeKind::Value || a->kind == TypeKind::Expression;
  if (!a->is_dependent() && is_value != (param.parameter_kind == ParameterKind::Value)) return fail(p, a);
  if (const auto* value = a->try_as<ValueType>()) {
    const QualType type = without_expansion(templ_.params[param.index]->value_type).unqualified();
    if (type->traits & kHasAuto) {
      is_exact_ = false;
    } else if (!match(s_.types.decay(type), value->type)) {
      return false;
    }
  }
  return record(param.index, a.without(p.qualifiers()));
}

// A bound takes the type of the parameter that it is deduced for.
bool Deducer::match_bound(TemplateArg p, u64 count) {
  const auto* param = p->try_as<ParameterType>();
  if (!param) return p->kind == TypeKind::Value ? p->as<ValueType>().value == count : skip();
  const QualType type = templ_.params[param->index]->value_type.unqualified();
  return match(p, s_.types.value(type->is_integer() && !type->is_dependent() ? type : s_.types.size_type(), count));
}

bool Deducer::match_array(QualType p, QualType a) {
  const auto &wanted = p->as<ArrayType>(), &given = a->as<ArrayType>();
  if (wanted.bound != ArrayBound::Dependent)
    return (wanted.bound == given.bound && wanted.count == given.count) || fail(p, a);
  if (given.bound == ArrayBound::Dependent) return match(wanted.count_argument, given.count_argument);
  return (given.bound == ArrayBound::Fixed &&
          match_bound(wanted.count_argument, a->is_vector() ? a->size : given.count)) ||
         fail(p, a);
}

bool Deducer::match_function(const FunctionType& p, const FunctionType& a, Leeway leeway) {
  FunctionFlags flags = a.flags;
  const bool may_differ = p.noexcept_argument || (leeway & (flags.is_noexcept ? kFewerQualifiers : kMoreQualifiers));
  if (may_differ) flags.is_noexcept = p.flags.is_noexcept;
  if (flags != p.flags || (a.noexcept_argument && !p.noexcept_argument)) return fail(&p, &a);
  if (p.noexcept_argument) {
    const TemplateArg given =
        a.noexcept_argument ? a.noexcept_argument : s_.types.value(s_.types.bool_type(), a.flags.is_noexcept);
    if (!match(p.noexcept_argument, given)) return false;
  }
  return match(p.result, a.result) && (match_lists(p.params, a.params) || (!conflicting_ && fail(&p, &a)));
}

bool Deducer::match_specialization(const SpecializationType& p, QualType a) {
  const Instance* instance = a->is_record() ? a.record()->instance : nullptr;
  const auto* dependent = a->try_as<SpecializationType>();
  if (!dependent && (!instance || !instance->primary)) return fail(&p, a);
  const auto* known = p.name->try_as<TemplateNameType>();
  if (known && !dependent && !p.name->is_dependent() && known->decl != instance->primary) return fail(&p, a);
  const TemplateArg name = dependent                          ? dependent->name
                           : known && !p.name->is_dependent() ? p.name
                                                              : s_.types.template_name(instance->primary);
  if (!match(p.name, name)) return fail(&p, a);
  ArgList ps, as;
  flatten(p.args->elements, ps);
  flatten((dependent ? dependent->args : instance->args)->elements, as);
  if (!known) is_exact_ = false;
  if (!known && ps.size() < as.size() && std::none_of(ps.begin(), ps.end(), is_expansion)) {
    // The template's remaining arguments may be its defaults.
    const Attempt attempt(s_, nullptr);
    if (specialize_type(s_, name, std::span(as).first(ps.size()), loc_) == a.unqualified()) as.truncate(ps.size());
  }
  return match_lists(ps, as) || (!conflicting_ && fail(&p, a));
}

// [temp.deduct.call]p4: the one base that matches, leaving out those that are bases of another that does.
bool Deducer::match_base(const SpecializationType& p, Record& derived) {
  if (!is_complete(s_, derived.type, loc_) && !derived.is_being_defined) return false;
  const ArgList before = deduced_;
  SmallVector<Record*, 8> reached{&derived}, matches;
  for (u32 next = 0; next < reached.size(); ++next) {
    Record* record = reached[next];
    if (next != 0) {
      const bool is_match = match_specialization(p, record->type);
      deduced_ = before;
      if (is_match) {
        matches.push_back(record);
        continue;
      }
    }
    for (const Base& base : record->bases) {
      // Meeting a class twice costs little when it has no bases, and there may be thousands of those.
      const bool is_new = base.record().bases.empty() || !contains(reached, &base.record());
      if (is_new) reached.push_back(&base.record());
    }
  }
  Record* chosen = nullptr;
  for (Record* record : matches) {
    if (std::any_of(matches.begin(), matches.end(),
                    [&](Record* other) { return is_derived_from(s_, *other, *record); }))
      continue;
    if (chosen && chosen != record) return false;
    chosen = record;
  }
  return chosen && match_specialization(p, chosen->type);
}

bool Deducer::match(QualType p, QualType a, Leeway leeway) {
  if (p->traits & kHasSugar) {
    is_exact_ = false;
    p = strip_aliases(s_, p);
  }
  if (!p->is_dependent()) {
    if (p->is_function() && a->is_function())
      return match_function(p->as<FunctionType>(), a->as<FunctionType>(), leeway);
    // Where there is leeway, the conversion that follows decides.
    const bool is_value = p->kind == TypeKind::Value && a->kind == TypeKind::Value && !p->as<ValueType>().decl &&
                          !a->as<ValueType>().decl;
    return p == a || leeway != kExact || (is_value && p->as<ValueType>().value == a->as<ValueType>().value && skip()) ||
           fail(p, a);
  }
  if (p->kind == TypeKind::Parameter) return match_parameter(p, a, leeway);
  if (is_non_deduced(p)) return skip();
  s_.take_template_step(loc_);
  if (p->is_array() && a->is_array())
    return match_array(p, a) && match(p.element(), a.element(), leeway & kAnyQualifiers);
  if (!qualifiers_fit(p, a, leeway)) return fail(p, a);
  if (const auto* specialization = p->try_as<SpecializationType>()) {
    if (!(leeway & kDerived) || !a->is_record()) return match_specialization(*specialization, a);
    const ArgList before = deduced_;
    if (match_specialization(*specialization, a)) return true;
    deduced_ = before;
    const std::tuple mismatch(conflicting_, failed_p_, failed_a_);
    if (match_base(*specialization, *a.record())) return true;
    std::tie(conflicting_, failed_p_, failed_a_) = mismatch;
    return false;
  }
  if (p->kind != a->kind) return fail(p, a);
  const Leeway inner = leeway & kAnyQualifiers;
  switch (p->kind) {
  case TypeKind::Pointer:
    return match(p.pointee(), a.pointee(), inner | (leeway & kPointsToDerived ? kDerived : kExact));
  case TypeKind::MemberPointer:
    return match(p.pointee(), a.pointee(), inner) &&
           match(p->as<MemberPointerType>().owner, a->as<MemberPointerType>().owner, inner ? kDerived : kExact);
  case TypeKind::Complex:
  case TypeKind::LValueRef:
  case TypeKind::RValueRef: return match(p.pointee(), a.pointee());
  case TypeKind::Vector: return match_array(p, a) && match(p.pointee(), a.pointee());
  case TypeKind::Function: return match_function(p->as<FunctionType>(), a->as<FunctionType>(), leeway);
  default: return skip();
  }
}

// `match_element(index)` compares one element; it returns nothing if they differ, and else whether that element of
// A is an expansion itself.
template <class MatchElement>
bool Deducer::match_expansion(QualType pattern, u32 count, MatchElement match_element) {
  ParameterFinder finder(s_, templ_, ParameterFinder::Wanted::Packs);
  finder.walk(pattern);
  const SmallVector<u32, 8>& packs = finder.found;
  ArgList before, elements;
  for (const u32 pack : packs) before.push_back(deduced_[pack]);
  elements.resize(packs.size() * count);
  for (u32 element = 0; element < count; ++element) {
    for (const u32 pack : packs) {
      deduced_[pack] =
          pack == explicit_pack_index_ && element < explicit_pack_.size() ? explicit_pack_[element] : TemplateArg();
    }
    const std::optional<bool> is_open = match_element(element);
    if (!is_open) return false;
    for (u32 i = 0; i < packs.size(); ++i) {
      const TemplateArg arg = deduced_[packs[i]];
      elements[i * count + element] = arg && *is_open ? s_.types.expansion(arg) : arg;
    }
  }
  if (packs.empty()) is_exact_ = false;
  for (u32 i = 0; i < packs.size(); ++i) {
    deduced_[packs[i]] = before[i];
    const std::span<const TemplateArg> found = std::span(elements).subspan(i * count, count);
    if (packs[i] == explicit_pack_index_ && count < explicit_pack_.size())
      return fail(pattern, s_.types.pack(explicit_pack_));
    if (contains(found, TemplateArg())) continue;
    if (!record(packs[i], s_.types.pack(found))) return false;
  }
  return true;
}

bool Deducer::is_forwarding_reference(QualType p) const {
  if (p->kind != TypeKind::RValueRef) return false;
  const QualType referred = strip_aliases(s_, p.pointee());
  return !referred.qualifiers() && referred->kind == TypeKind::Parameter &&
         referred->as<ParameterType>().index >= templ_.info->class_param_count;
}

bool Deducer::match_lists(std::span<const TemplateArg> ps, std::span<const TemplateArg> as, bool forwards) {
  const auto match_entry = [&](QualType p, QualType a) {
    return match(forwards && a->kind == TypeKind::LValueRef && is_forwarding_reference(p) ? p.pointee() : p, a);
  };
  if (!ps.empty() && std::any_of(ps.begin(), ps.end() - 1, is_expansion)) return skip();
  for (u32 index = 0; index < ps.size(); ++index) {
    if (is_expansion(ps[index])) {
      const QualType pattern = ps[index].pointee();
      const std::span<const TemplateArg> rest = as.subspan(index);
      return match_expansion(pattern, rest.size(), [&](u32 element) {
        return match_entry(pattern, without_expansion(rest[element])) ? std::optional(is_expansion(rest[element]))
                                                                      : std::nullopt;
      });
    }
    if (index == as.size() || is_expansion(as[index])) return fail({}, {});
    if (!match_entry(ps[index], as[index])) return false;
  }
  return ps.size() == as.size() || fail({}, {});
}

bool Deducer::match_braces(QualType p, const BracesExpr& list) {
  p = strip_aliases(s_, p.non_reference());
  const QualType element = p->is_array() ? p.element() : initializer_list_element(s_, p.unqualified());
  if (!element || list.items.empty()) return true;
  for (Expr* item : list.items) {
    if (!match_argument(element, item)) return false;
  }
  const TemplateArg bound = p->is_array() ? p->as<ArrayType>().count_argument : TemplateArg();
  return !bound || match_bound(bound, list.items.size());
}

// Something is deduced only if exactly one of the functions fits.
bool Deducer::match_overloads(QualType p, OverloadsExpr& set) {
  if (!set.explicit_args && std::any_of(set.functions.begin(), set.functions.end(),
                                        [](const Found& found) { return found.decl->is<Template>(); }))
    return true;
  const ArgList before = deduced_;
  ArgList chosen = before;
  u32 matches = 0;
  for (const Found& found : set.functions) {
    Template* templ = found.decl->try_as<Template>();
    Function* meant = templ               ? deduce_for_type(s_, *templ, set.explicit_args, {}, loc_)
                      : set.explicit_args ? nullptr
                                          : &found.decl->as<Function>();
    if (!meant || (meant->has_this && !set.has_address) || !is_satisfied(s_, *meant)) continue;
    Function& function = *meant;
    if (function.type->traits & kHasAuto) parse_deferred_body(s_, function, loc_);
    QualType type = type_with_noexcept(s_, function);
    if (set.has_address)
      type = function.has_this ? s_.types.member_pointer(type, function.owner()->type) : s_.types.pointer_to(type);
    if (match_type_of_argument(p, type, !set.has_address)) {
      chosen = deduced_;
      ++matches;
    }
    deduced_ = before;
  }
  if (matches == 1) deduced_ = chosen;
  return true;
}

bool Deducer::match_type_of_argument(QualType p, QualType a, bool is_lvalue) {
  if (!p->is_reference()) {
    p = s_.types.decay(p).unqualified();
    return match(p, s_.types.decay(a).unqualified(), kFewerQualifiers | kDerived | kPointsToDerived);
  }
  const QualType referred = strip_aliases(s_, p.pointee());
  if (is_lvalue && is_forwarding_reference(p)) return match(referred, s_.types.lvalue_reference_to(a));
  return match(referred.non_reference(), a, kFewerQualifiers | kDerived | kPointsToDerived);
}

bool Deducer::match_argument(QualType p, Expr* arg) {
  p = strip_aliases(s_, p);
  if (!p->is_dependent()) return true;
  if (arg->kind == ExprKind::Braces) return match_braces(p, arg->as<BracesExpr>());
  if (arg->kind == ExprKind::Overloads) return match_overloads(p, arg->as<OverloadsExpr>());
  return match_type_of_argument(p, arg->type, arg->is_lvalue()) || parameters_in(p, true).empty();
}

bool Deducer::match_arguments(QualType pattern, std::span<Expr*> args) {
  const u32 given = explicit_pack_.empty() ? 0 : explicit_pack_length(pattern);
  return match_expansion(pattern, args.size(), [&](u32 element) {
    return element < given || match_argument(pattern, args[element]) ? std::optional(false) : std::nullopt;
  });
}

TemplateArgs Deducer::finish(bool uses_defaults) {
  for (u32 index = explicit_.size(); index < deduced_.size(); ++index) {
    const TemplateParam& param = *templ_.params[index];
    TemplateArg arg = deduced_[index];
    if (!arg && param.is_pack)
      arg = s_.types.pack(index == explicit_pack_index_ ? explicit_pack_ : std::span<const TemplateArg>());
    if (!arg && uses_defaults && param.default_arg) {
      arg = default_template_argument(s_, templ_, index, deduced_, loc_);
    } else if (!arg) {
      const bool is_explained = !s_.trap || s_.trap->wants_reason;
      arg = s_.type_error(loc_, Diag::ArgumentsNotDeduced,
                          is_explained ? name_of(param) + " cannot be deduced" : std::string());
    } else if (param.parameter_kind != ParameterKind::Type && !param.is_pack) {
      arg = convert_argument(s_, templ_, index, 0, arg, deduced_, loc_);
    } else if (param.parameter_kind != ParameterKind::Type) {
      ArgList elements;
      for (const TemplateArg element : arg->as<PackType>().elements) {
        elements.push_back(convert_argument(s_, templ_, index, elements.size(), element, deduced_, loc_));
      }
      arg = s_.types.pack(elements);
      // An empty pack's type is substituted all the same.
      const bool has_own_type = param.value_type && !(without_expansion(param.value_type)->traits & kUnexpandedPack);
      if (elements.empty() && has_own_type && has_error(Substituter(s_, templ_, deduced_, loc_).type(param.value_type)))
        return nullptr;
    }
    if (has_error(arg)) return nullptr;
    deduced_[index] = arg;
  }
  return s_.types.pack(deduced_);
}

}  // namespace quern
