// Deducing a function template's arguments, and making the specialization ([temp.deduct]).
#include "front/sema/classes/classes.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/templates/constraints.h"
#include "front/sema/templates/deducer.h"

namespace quern {

namespace {

// [over.oper.general]p7
bool lacks_user_type(const Function& function) {
  if (function.function_kind != FunctionKind::Operator || function.owner() || function.op >= Operator::New)
    return false;
  const std::span<const QualType> params = function.signature().params;
  return std::none_of(params.begin(), params.end(), [](QualType param) {
    return param.non_reference()->is_record() || param.non_reference()->is_enum();
  });
}

class FunctionDeduction {
 public:
  FunctionDeduction(Sema& s, Template& templ, SourceLoc loc, std::string* reason = nullptr,
                    Unsatisfied* unsatisfied = nullptr)
      : s_(s),
        templ_(templ),
        pattern_(templ.pattern->as<Function>()),
        loc_(loc),
        reason_(reason),
        unsatisfied_(unsatisfied),
        attempt_(s, &pattern_, reason),
        instantiating_(s, templ, loc),
        deducer_(s, templ, loc) {
    if (pattern_.has_this) s.this_type = pattern_.this_type();
  }

  Function* for_call(TemplateArgs explicit_args, std::span<Expr*> args);
  Function* for_type(TemplateArgs explicit_args, QualType type);
  Function* for_conversion(QualType target);

 private:
  Function* refuse(const char* why);
  Function* mismatch();
  bool has_room_for(u32 count);
  bool meets_constraints(TemplateArgs args);
  bool accepts_fixed_arguments(std::span<Expr*> args);
  bool has_deduced_types(const Function& function, std::span<Expr*> args);
  Function* specialize(std::span<Expr*> args);

  Sema& s_;
  Template& templ_;
  Function& pattern_;
  SourceLoc loc_;
  std::string* reason_;
  Unsatisfied* unsatisfied_;
  Attempt attempt_;
  Instantiating instantiating_;
  Deducer deducer_;
};

Function* FunctionDeduction::refuse(const char* why) {
  if (reason_) *reason_ = why;
  return nullptr;
}

Function* FunctionDeduction::mismatch() {
  if (reason_) *reason_ = deducer_.explain();
  return nullptr;
}

bool FunctionDeduction::has_room_for(u32 count) {
  const FunctionType& signature = pattern_.signature();
  bool is_unlimited = signature.flags.is_variadic;
  u32 required = 0;
  for (u32 index = 0; index < signature.params.size(); ++index) {
    const bool is_pack = is_expansion(signature.params[index]);
    is_unlimited |= is_pack;
    required += !is_pack && !has_default_argument(*pattern_.params[index]);
  }
  if (count < required) return refuse("it needs more arguments");
  return is_unlimited || count <= signature.params.size() || refuse("it takes fewer arguments");
}

// [temp.deduct.general]p5: an argument that cannot be passed spares the signature from being substituted. For a
// constructor, only the caller knows which conversions are allowed.
bool FunctionDeduction::accepts_fixed_arguments(std::span<Expr*> args) {
  const FunctionType& signature = pattern_.signature();
  if (reason_ || pattern_.function_kind == FunctionKind::Constructor) return true;
  for (u32 index = 0; index < std::min(args.size(), signature.params.size()) && !is_expansion(signature.params[index]);
       ++index) {
    if (!signature.params[index]->is_dependent() &&
        !is_implicitly_convertible(s_, args[index], signature.params[index]))
      return false;
  }
  return true;
}

// [temp.deduct.call]p4: where a class was deduced from, the parts of it that deduction passed over have to agree too.
bool FunctionDeduction::has_deduced_types(const Function& function, std::span<Expr*> args) {
  const std::span<const QualType> ps = pattern_.signature().params, made = function.signature().params;
  for (u32 index = 0; index < std::min(args.size(), ps.size()) && !is_expansion(ps[index]); ++index) {
    Record* given = args[index]->type.record();
    const Record* wanted = made[index].non_reference().record();
    if (!given || !wanted || given == wanted || !ps[index]->is_dependent()) continue;
    if (!deducer_.parameters_in(deducer_.with_explicit(ps[index]), true).empty() &&
        !is_derived_from(s_, *given, *wanted))
      return false;
  }
  return true;
}

bool FunctionDeduction::meets_constraints(TemplateArgs args) {
  PairTable& table = template_state(s_).specializations;
  table.set(&templ_, args, &pattern_);
  const bool is_met = is_satisfied(s_, templ_, args, loc_, unsatisfied_);
  table.set(&templ_, args, nullptr);
  if (!is_met && unsatisfied_) *reason_ = unsatisfied_->describe();
  return is_met;
}

Function* FunctionDeduction::specialize(std::span<Expr*> args) {
  const TemplateArgs deduced = deducer_.finish(true);
  if (!deduced || attempt_.failed()) return nullptr;
  PairTable& table = template_state(s_).specializations;
  // The pattern holds the place while the signature is substituted.
  if (Function* known = table.find<Function>(&templ_, deduced))
    return known == &pattern_ ? refuse("its signature depends on itself") : known;
  if ((templ_.info->constraints && !meets_constraints(deduced)) || !accepts_fixed_arguments(args)) return nullptr;
  table.set(&templ_, deduced, &pattern_);
  Substituter substituter(s_, templ_, deduced->elements, loc_);
  Function* function = substitute_function(s_, pattern_, *pattern_.parent, substituter);
  if (function && lacks_user_type(*function))
    function = refuse("an operator needs an operand of class or enumeration type");
  if (attempt_.failed()) function = nullptr;
  table.set(&templ_, deduced, function);
  if (!function) return nullptr;
  function->instance = make_instance(s_, pattern_, extend_levels(s_, {}, deduced));
  function->instance->primary = &templ_;
  function->instance->args = deduced;
  return function;
}

Function* FunctionDeduction::for_call(TemplateArgs explicit_args, std::span<Expr*> args) {
  if (!has_room_for(args.size()) || !deducer_.take_explicit(explicit_args)) return nullptr;
  const std::span<const QualType> params = pattern_.signature().params;
  std::size_t next = 0;
  for (u32 index = 0; index < params.size(); ++index) {
    if (!is_expansion(params[index]) && next >= args.size()) continue;
    if (!is_expansion(params[index]) && deducer_.is_settled(params[index])) {
      ++next;
      continue;
    }
    const QualType p = deducer_.with_explicit(without_expansion(params[index]));
    if (has_error(p)) return nullptr;
    if (!is_expansion(params[index])) {
      if (!deducer_.match_argument(p, args[next++])) return mismatch();
    } else if (index + 1 < params.size()) {
      next += deducer_.explicit_pack_length(p);
    } else if (!deducer_.match_arguments(p, args.subspan(std::min(next, args.size())))) {
      return mismatch();
    }
  }
  Function* function = specialize(args);
  if (!function || deducer_.is_exact() || has_deduced_types(*function, args)) return function;
  return refuse("an argument does not have the type that was deduced for it");
}

Function* FunctionDeduction::for_type(TemplateArgs explicit_args, QualType type) {
  if (!deducer_.take_explicit(explicit_args)) return nullptr;
  if (!type) return specialize({});
  const FunctionType &p = pattern_.signature(), &a = type->as<FunctionType>();
  ArgList params;
  for (const QualType param : p.params) {
    const QualType given = deducer_.with_explicit(param);
    if (has_error(given)) return nullptr;
    params.push_back(s_.types.decay(given).unqualified());
  }
  const bool compares_result = !((p.result->traits | a.result->traits) & kHasAuto);
  if (!deducer_.match_lists(params, a.params, true) ||
      (compares_result && !deducer_.match(deducer_.with_explicit(p.result), a.result)))
    return nullptr;
  Function* function = specialize({});
  if (!function) return nullptr;
  const FunctionType& made = function->signature();
  FunctionFlags flags = a.flags;
  flags.is_noexcept = false;
  const bool is_same = have_equal_parameters(made, a) && made.flags == flags;
  return is_same && (!compares_result || made.result == a.result) ? function : nullptr;
}

// [temp.deduct.conv]
Function* FunctionDeduction::for_conversion(QualType target) {
  QualType p = strip_aliases(s_, pattern_.signature().result);
  const bool binds_directly = p->is_reference() && target->is_reference();
  p = p.non_reference();
  QualType a = target.non_reference();
  if (!target->is_reference()) p = s_.types.decay(p);
  if (!binds_directly) {
    p = p.unqualified();
    a = a.unqualified();
  }
  return deducer_.match(p, a, Deducer::kMoreQualifiers) ? specialize({}) : nullptr;
}

}  // namespace

Function* deduce_for_call(Sema& s, Template& templ, TemplateArgs explicit_args, std::span<Expr*> args, SourceLoc loc,
                          std::string* reason, Unsatisfied* unsatisfied) {
  return FunctionDeduction(s, templ, loc, reason, unsatisfied).for_call(explicit_args, args);
}

Function* deduce_for_type(Sema& s, Template& templ, TemplateArgs explicit_args, QualType function_type, SourceLoc loc) {
  return FunctionDeduction(s, templ, loc).for_type(explicit_args, function_type);
}

Function* deduce_for_conversion(Sema& s, Template& templ, QualType target, SourceLoc loc) {
  return FunctionDeduction(s, templ, loc).for_conversion(target);
}

void prepare_for_mangling(Sema& s, Function& function) {
  Instance* instance = function.instance;
  if (!instance || !instance->primary || instance->signature) return;
  instance->signature =
      Substituter::normalize(s, instance->primary->pattern->as<Function>().type, Substituter::Aliases::All);
}

}  // namespace quern
