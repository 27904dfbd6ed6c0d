// The names of entities: scopes, substitutions and ABI tags.
#include "lower/itanium/mangler.h"

#include <charconv>

#include "ast/operators.h"
#include "base/name.h"

namespace quern::lower {
namespace {

// What g++ calls a constructor or destructor when no variant is meant, and the group of all of them.
constexpr char kUnifiedVariant = '4', kGroupVariant = '5';

constexpr char variant_code(Variant variant) { return "120"[static_cast<u8>(variant)]; }

bool is_global_scope(const Decl* scope) { return !scope || (!scope->parent && scope->is<Namespace>()); }

bool is_std(const Decl* scope) {
  return scope && scope->is<Namespace>() && scope->name && is_global_scope(scope->parent) &&
         scope->name->text() == "std";
}

// A closure in the initializer of a variable or field is named as if it were a member of that.
const Decl* scope_of(const Decl& decl) {
  const Record* record = decl.try_as<Record>();
  return record && record->closure_context ? record->closure_context : decl.parent;
}

// The scope of a closure in a default argument.
bool is_parameter(const Decl* scope) {
  return scope->is<Variable>() && scope->as<Variable>().storage == Storage::Parameter;
}

const Template* primary_of(const Decl& decl) {
  const Instance* instance = instance_of(decl);
  return instance ? instance->primary : nullptr;
}

bool is_main(const Function& function) {
  return is_global_scope(function.parent) && function.name && function.name->text() == "main";
}

// The type of a function template's instance is written as it was declared.
const FunctionType& declared_type(const Function& function) {
  const QualType declared = primary_of(function) ? instance_of(function)->signature : QualType();
  return declared ? declared->as<FunctionType>() : function.signature();
}

bool has_mangled_result(const Function& function) {
  const FunctionKind kind = function.function_kind;
  return primary_of(function) && kind != FunctionKind::Constructor && kind != FunctionKind::Conversion;
}

// The arguments of `std::name<char, ...>`, or none.
std::span<const TemplateArg> char_specialization(QualType type, std::string_view name) {
  const Record* record = type.record();
  if (!record || type.qualifiers() != 0 || !is_std(record->parent) || !primary_of(*record)) return {};
  const std::span<const TemplateArg> args = record->instance->args->elements;
  const bool is_char = !args.empty() && args[0]->kind == TypeKind::Char && args[0].qualifiers() == 0;
  return is_char && record->name->text() == name ? args : std::span<const TemplateArg>();
}

std::span<const std::string_view> written_tags(const Decl& decl) {
  const Template* primary = decl.is<Template>() ? &decl.as<Template>() : primary_of(decl);
  const bool is_inherited = primary && primary->pattern && !primary->pattern->attr_values->abi_tags.empty();
  return (is_inherited ? *primary->pattern : decl).attr_values->abi_tags;
}

}  // namespace

void Mangler::start(std::string_view code) {
  out_.clear();
  substitutions_.clear();
  put("_Z");
  put(code);
}

std::string_view Mangler::function(const Function& function, Variant variant) {
  if (is_main(function)) return function.name->text();
  start("");
  put_encoding(function, variant_code(variant));
  return result();
}

std::string_view Mangler::variable(const Variable& variable) {
  if (variable.is_parameter_object) {
    start("TAX");
    put_parameter_object(variable);
    put('E');
    return result();
  }
  const bool is_plain = is_global_scope(variable.parent) && variable.linkage != Linkage::Internal && variable.name &&
                        !variable.is_decomposed && !primary_of(variable) && written_tags(variable).empty() &&
                        implied_tags(variable).empty();
  return is_plain ? variable.name->text() : special("", variable);
}

std::string_view Mangler::structor_group(const Function& function) {
  start("");
  put_encoding(function, kGroupVariant);
  return result();
}

std::string_view Mangler::special(std::string_view code, QualType type) {
  start(code);
  put_type(type);
  return result();
}

std::string_view Mangler::special(std::string_view code, const Variable& variable) {
  start(code);
  put_name(variable);
  return result();
}

std::string_view Mangler::temporary(const Variable& variable, u32 index) {
  special("GR", variable);
  put_sequence(index);
  return result();
}

std::string_view Mangler::construction_vtable(const Record& complete, u64 offset, const Record& base) {
  special("TC", complete.type);
  put_number(offset);
  put('_');
  put_type(base.type);
  return result();
}

std::string_view Mangler::thunk(const Function& function, Variant variant, const Thunk& thunk) {
  start(thunk.result.is_needed() ? "Tc" : "T");
  put_call_offset(thunk.self);
  if (thunk.result.is_needed()) put_call_offset(thunk.result);
  put_encoding(function, variant_code(variant));
  return result();
}

void Mangler::put_call_offset(const Adjustment& adjustment) {
  put(adjustment.virtual_offset != 0 ? 'v' : 'h');
  put_signed(adjustment.fixed);
  put('_');
  if (adjustment.virtual_offset == 0) return;
  put_signed(adjustment.virtual_offset);
  put('_');
}

void Mangler::put_number(u64 number) {
  char digits[20];
  put({digits, std::to_chars(std::begin(digits), std::end(digits), number).ptr});
}

void Mangler::put_signed(i64 number) {
  if (number < 0) put('n');
  put_number(number < 0 ? -static_cast<u64>(number) : number);
}

// `_`, `0_`, `1_` and so on, in decimal.
void Mangler::put_index(u32 index) {
  if (index != 0) put_number(index - 1);
  put('_');
}

// The same in base 36.
void Mangler::put_sequence(u32 index) {
  constexpr std::string_view kDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  const u32 first = out_.size();
  for (u32 rest = index - 1; index != 0 && (rest != 0 || out_.size() == first); rest /= kDigits.size()) {
    put(kDigits[rest % kDigits.size()]);
  }
  std::reverse(out_.begin() + first, out_.end());
  put('_');
}

void Mangler::put_source_name(std::string_view name) {
  put_number(name.size());
  put(name);
}

bool Mangler::substitute(std::uintptr_t key) {
  const auto* found = std::find(substitutions_.begin(), substitutions_.end(), key);
  if (found == substitutions_.end()) return false;
  put('S');
  put_sequence(found - substitutions_.begin());
  return true;
}

bool Mangler::abbreviate(const Tag& tag) {
  if (!tag.instance || !is_std(tag.parent)) return false;
  constexpr std::pair<std::string_view, std::string_view> kClasses[] = {
      {"basic_string", "Ss"}, {"basic_istream", "Si"}, {"basic_ostream", "So"}, {"basic_iostream", "Sd"}};
  for (const auto& [name, code] : kClasses) {
    const std::span<const TemplateArg> args = char_specialization(tag.type, name);
    if (args.size() != (code == "Ss" ? 3 : 2) || char_specialization(args[1], "char_traits").size() != 1) continue;
    if (args.size() == 3 && char_specialization(args[2], "allocator").size() != 1) continue;
    put(code);
    return true;
  }
  return false;
}

bool Mangler::abbreviate(const Template& primary) {
  if (!is_std(primary.parent) || !primary.name) return false;
  const std::string_view name = primary.name->text();
  if (name != "allocator" && name != "basic_string") return false;
  put(name == "allocator" ? "Sa" : "Sb");
  return true;
}

void Mangler::put_encoding(const Decl& decl, char variant) {
  const Function* function = decl.try_as<Function>();
  if (function && (function->has_c_linkage || is_main(*function))) return put_source_name(function->name->text());
  put_name(decl, variant);
  if (!function) return;
  const ScopedValue functions(function_depth_, 0), parameters(parameter_depth_, 0);
  const ScopedValue current(template_, primary_of(*function));
  put_signature(declared_type(*function), has_mangled_result(*function));
}

void Mangler::put_name(const Decl& decl, char variant) {
  const Decl* outermost = &decl;
  while (scope_of(*outermost) && !scope_of(*outermost)->is<Function>()) outermost = scope_of(*outermost);
  const Decl* function = scope_of(*outermost);
  if (function) {
    put('Z');
    put_encoding(*function, kUnifiedVariant);
    put('E');
  }
  if (outermost != &decl && is_parameter(outermost)) {
    put('d');
    put_index(function->as<Function>().signature().params.size() - 1 - outermost->as<Variable>().discriminator);
  }

  const Decl* scope = scope_of(decl);
  const bool is_nested = !is_global_scope(scope) && !is_std(scope) && scope != function && !is_parameter(scope);
  if (is_nested) put('N');
  if (const Function* member = decl.try_as<Function>(); member && is_nested) {
    const FunctionFlags flags = member->signature().flags;
    put_qualifiers(flags.this_qualifiers & ~kRestrict);
    if (flags.ref_qualifier != RefQualifier::None) put(flags.ref_qualifier == RefQualifier::LValue ? 'R' : 'O');
  }
  put_components(decl, variant);
  if (is_nested) put('E');
  if (!function || is_parameter(outermost)) return;

  u32 discriminator = outermost->is<Variable>() ? outermost->as<Variable>().discriminator : 0;
  if (const Tag* tag = outermost->try_as<Tag>(); tag && (tag->name || tag->typedef_name))
    discriminator = tag->discriminator;
  if (discriminator == 0) return;
  const bool is_long = discriminator > 10;
  put(is_long ? "__" : "_");
  put_number(discriminator - 1);
  if (is_long) put('_');
}

void Mangler::put_components(const Decl& decl, char variant) {
  if (const Template* primary = primary_of(decl)) {
    put_template_prefix(*primary, decl, variant);
    return put_arguments(instance_of(decl)->args);
  }
  put_prefix(scope_of(decl));
  put_unqualified_name(decl, variant);
}

void Mangler::put_prefix(const Decl* scope) {
  if (is_global_scope(scope) || scope->is<Function>() || is_parameter(scope)) return;
  if (is_std(scope)) return put("St");
  if (scope->is<Variable>() || scope->is<Field>()) {
    put_components(*scope, 0);
    return put('M');
  }
  const Tag* tag = scope->try_as<Tag>();
  const std::uintptr_t key = tag ? tag->type.bits() : reinterpret_cast<std::uintptr_t>(scope);
  if (substitute(key) || (tag && abbreviate(*tag))) return;
  put_components(*scope, 0);
  remember(key);
}

// `named` is the template itself or one of its instances.
void Mangler::put_template_prefix(const Template& primary, const Decl& named, char variant) {
  if (substitute(primary) || abbreviate(primary)) return;
  put_prefix(scope_of(named));
  put_unqualified_name(named, variant);
  remember(primary);
}

void Mangler::put_unqualified_name(const Decl& decl, char variant) {
  if (decl.is<Namespace>()) return put_source_name(decl.name ? decl.name->text() : "_GLOBAL__N_1");
  const Function* function = decl.try_as<Function>();
  const Variable* variable = decl.try_as<Variable>();
  const Linkage linkage = function ? function->linkage : variable ? variable->linkage : Linkage::None;
  const bool is_static = linkage == Linkage::Internal && decl.parent && decl.parent->is<Namespace>() &&
                         (decl.parent->name || !decl.parent->parent) && !primary_of(decl);
  if (function && function->function_kind != FunctionKind::Ordinary) {
    put_function_name(*function, variant);
  } else if (variable && variable->is_decomposed) {
    put("DC");
    put_source_name(decl.name->text());
    put('E');
  } else if (decl.name) {
    if (is_static) put('L');
    put_source_name(decl.name->text());
  } else if (decl.is<Tag>()) {
    put_unnamed_type(decl.as<Tag>());
  } else {
    // An anonymous union goes by its first member.
    const Record* record = variable ? variable->type.record() : nullptr;
    const Name* member = record && !record->fields.empty() ? record->fields[0]->name : nullptr;
    put_source_name(member ? member->text() : "__unnamed");
  }
  put_tags(decl);
}

void Mangler::put_function_name(const Function& function, char variant) {
  switch (function.function_kind) {
  case FunctionKind::Constructor:
    put(function.inherited_constructor ? "CI" : "C");
    put(variant);
    if (const Function* inherited = function.inherited_constructor) {
      while (inherited->inherited_constructor) inherited = inherited->inherited_constructor;
      put_type(inherited->owner()->type);
    }
    return;
  case FunctionKind::Destructor: put('D'); return put(variant);
  case FunctionKind::Conversion: put("cv"); return put_type(declared_type(function).result);
  case FunctionKind::LiteralOperator: {
    const std::string_view name = function.name->text();
    put("li");
    return put_source_name(name.substr(name.find_last_of("\" ") + 1));
  }
  default: return put_operator(function.op);
  }
}

void Mangler::put_unnamed_type(const Tag& tag) {
  if (tag.typedef_name) return put_source_name(tag.typedef_name->text());
  const Function* call = tag.is<Record>() ? tag.as<Record>().call_operator : nullptr;
  put(call ? "Ul" : "Ut");
  if (call) {
    put_signature(call->signature(), false);
    put('E');
  }
  put_index(tag.discriminator);
}

void Mangler::put_tags(const Decl& decl) {
  const Tags written = written_tags(decl), implied = implied_tags(decl);
  if (written.empty() && implied.empty()) return;
  for (const std::string_view tag : merge(merge({}, written), implied)) {
    put('B');
    put_source_name(tag);
  }
}

// `a` is sorted.
Mangler::Tags Mangler::merge(Tags a, Tags b) {
  const auto is_new = [&](std::string_view tag) { return !std::binary_search(a.begin(), a.end(), tag); };
  if (std::none_of(b.begin(), b.end(), is_new)) return a;
  SmallVector<std::string_view> all(a);
  all.append(b);
  sort_unique(all);
  return arena_.copy(all);
}

// The tags that the name of the declaration shows, with its scopes, arguments and parameters.
Mangler::Tags Mangler::scope_tags(const Decl* decl) {
  if (is_global_scope(decl)) return {};
  const Decl* scope = decl->parent;
  Tags tags = scope && scope->is<Tag>() ? type_tags(scope->as<Tag>().type) : scope_tags(scope);
  if (scope && scope->is<Function>()) tags = merge(tags, implied_tags(*scope));
  tags = merge(tags, written_tags(*decl));
  if (primary_of(*decl)) tags = merge(tags, type_tags(instance_of(*decl)->args));
  if (const Function* function = decl->try_as<Function>()) {
    for (const QualType param : function->signature().params) tags = merge(tags, type_tags(param));
  }
  return tags;
}

// A function or variable takes on the tags of a type that its name would otherwise not show.
Mangler::Tags Mangler::implied_tags(const Decl& decl) {
  QualType type;
  if (const Function* function = decl.try_as<Function>()) {
    if (has_mangled_result(*function) || function->function_kind == FunctionKind::Conversion) return {};
    if (function->linkage != Linkage::Internal) type = function->signature().result;
  } else if (const Variable* variable = decl.try_as<Variable>(); variable && variable->linkage > Linkage::Internal) {
    type = variable->type;
  }
  const Tags wanted = type ? type_tags(type) : Tags();
  if (wanted.empty()) return {};
  const Tags shown = scope_tags(&decl);
  SmallVector<std::string_view> missing;
  std::set_difference(wanted.begin(), wanted.end(), shown.begin(), shown.end(), std::back_inserter(missing));
  return arena_.copy(missing);
}

Mangler::Tags Mangler::type_tags(QualType type) {
  if (type->kind < TypeKind::Enum) return {};
  if (type->id >= type_tags_.size()) type_tags_.resize(type->id + 1);
  if (const std::optional<Tags> known = type_tags_[type->id]) return *known;
  // The result type of a function may be a class local to it.
  type_tags_[type->id] = Tags();
  Tags tags;
  const auto add = [&](QualType part) { tags = merge(tags, type_tags(part)); };
  if (const auto* wrapper = type->try_as<WrapperType>()) add(wrapper->inner);
  if (const auto* member = type->try_as<MemberPointerType>()) add(member->owner);
  if (const auto* function = type->try_as<FunctionType>()) {
    add(function->result);
    std::for_each(function->params.begin(), function->params.end(), add);
  }
  if (const auto* pack = type->try_as<PackType>()) std::for_each(pack->elements.begin(), pack->elements.end(), add);
  if (type->is_record()) tags = scope_tags(type.record());
  if (type->is_enum()) tags = scope_tags(type.enumeration());
  type_tags_[type->id] = tags;
  return tags;
}

}  // namespace quern::lower
