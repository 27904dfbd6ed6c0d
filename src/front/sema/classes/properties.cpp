// The categories that the standard sorts types into ([basic.types], [class.prop]).
#include "base/pointer_set.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/overload/overloads.h"
#include "front/sema/types.h"

namespace quern {
namespace {

template <class Test>
bool all_subobjects(const Record& record, Test test) {
  return std::all_of(record.bases.begin(), record.bases.end(), [&](const Base& base) { return test(base.type); }) &&
         std::all_of(record.fields.begin(), record.fields.end(),
                     [&](const Field* field) { return field->type->is_reference() || test(field->type); });
}

// The class of the type's elements, if it is one and can be completed.
Record* complete_class_of(Sema& s, QualType type) {
  Record* record = type.base_element().record();
  return record && is_complete(s, record->type) && !record->is_templated ? record : nullptr;
}

bool is_simple_value(QualType type) {
  type = type.base_element();
  return type->is_scalar() || type->is_vector() || type->is_error();
}

bool provides_copy_or_move(Sema& s, Record& record) {
  for (Name* name : {s.cxx_state->constructor_name, operator_name(s, Operator::Assign)}) {
    for (Function* function : declared_special_members(s, record, name)) {
      if (function->info->is_user_provided && special_kind(*function) != Special::DefaultConstructor &&
          is_eligible(s, *function))
        return true;
    }
  }
  return false;
}

bool has_constexpr_constructor(Sema& s, Record& record) {
  for (const Binding* binding = class_bindings(s, record, s.cxx_state->constructor_name); binding;
       binding = binding->next) {
    const Function* constructor = function_of(binding->decl);
    if (constructor && (constructor->is_constexpr || constructor->is_trivial) &&
        !is_copy_or_move_constructor(*constructor)) {
      return true;
    }
  }
  return false;
}

void collect_bases(const Record& record, SmallVector<const Record*>& bases) {
  for (const Base& base : record.bases) {
    bases.push_back(&base.record());
    collect_bases(base.record(), bases);
  }
}

// Whether a member that lies at the start of `record` has one of these classes.
bool starts_with_any(const Record& record, std::span<const Record* const> classes, PointerSet& searched) {
  for (const Field* field : record.fields) {
    const Record* member = field->type.base_element().record();
    if (member && searched.add(member) && (contains(classes, member) || starts_with_any(*member, classes, searched))) {
      return true;
    }
    if (!record.is_union()) break;
  }
  return false;
}

}  // namespace

bool is_aggregate(Sema& s, QualType type) {
  if (type->is_array() || type->is_vector()) return true;
  const Record* record = type->is_record() ? complete_class_of(s, type) : nullptr;
  if (!record || !record->info) return record != nullptr;
  const ClassInfo& info = *record->info;
  const u16 year = s.language.year;
  const auto is_open = [&](const Base& base) { return year >= 2017 && base.access == Access::Public; };
  return !(year >= 2020 ? info.declares_constructor : info.has_provided_or_explicit_constructor) &&
         info.constructor_sources.empty() && !info.has_non_public_field && !info.lambda && !record->is_dynamic &&
         (year >= 2014 || !info.has_member_initializers) &&
         std::all_of(record->bases.begin(), record->bases.end(), is_open);
}

bool is_literal_type(Sema& s, QualType type) {
  if (is_simple_value(type) || type->is_reference() || type->is_void()) return true;
  Record* record = complete_class_of(s, type);
  if (!record || is_plain(*record)) return record != nullptr;
  ClassInfo& info = *record->info;
  if (!info.is_literal) {
    const auto is_literal = [&](QualType part) { return !part.is_volatile() && is_literal_type(s, part); };
    const bool has_literal_parts =
        record->is_union()
            ? record->fields.empty() || !all_subobjects(*record, [&](QualType part) { return !is_literal(part); })
            : all_subobjects(*record, is_literal);
    info.is_literal = has_literal_parts && record->virtual_bases.empty() &&
                      (record->has_trivial_destructor || destructor_of(s, *record).is_constexpr) &&
                      (info.lambda ? s.language.cxx_at_least(2017)
                                   : is_aggregate(s, record->type) || has_constexpr_constructor(s, *record));
  }
  return *info.is_literal;
}

bool is_trivially_copyable(Sema& s, QualType type) {
  if (is_simple_value(type)) return true;
  Record* record = complete_class_of(s, type);
  if (!record || is_plain(*record)) return record != nullptr;
  ClassInfo& info = *record->info;
  if (!info.is_trivially_copyable) {
    info.is_trivially_copyable =
        !record->is_dynamic && record->has_trivial_destructor &&
        all_subobjects(*record, [&](QualType part) { return is_trivially_copyable(s, part); }) &&
        !provides_copy_or_move(s, *record);
  }
  return *info.is_trivially_copyable;
}

// As gcc has it, one that is deleted may still be trivial. Here and below, a class that is met again has passed.
static bool has_trivial_default_constructor(Sema& s, QualType type, PointerSet& checked) {
  if (is_simple_value(type)) return true;
  Record* record = complete_class_of(s, type);
  if (!record || is_plain(*record) || !checked.add(record)) return record != nullptr;
  const auto constructors = special_members(s, *record, Special::DefaultConstructor);
  return !constructors.empty() && !record->is_dynamic && !record->info->has_member_initializers &&
         std::none_of(constructors.begin(), constructors.end(),
                      [](Function* f) { return f->info->is_user_provided; }) &&
         all_subobjects(*record, [&](QualType part) { return has_trivial_default_constructor(s, part, checked); });
}

bool has_trivial_default_constructor(Sema& s, QualType type) {
  PointerSet checked;
  return has_trivial_default_constructor(s, type, checked);
}

bool is_trivial(Sema& s, QualType type) {
  return is_trivially_copyable(s, type) && has_trivial_default_constructor(s, type);
}

static bool is_standard_layout(Sema& s, QualType type, PointerSet& checked) {
  if (is_simple_value(type)) return true;
  const Record* record = complete_class_of(s, type);
  if (!record || !checked.add(record)) return record != nullptr;
  if (record->is_dynamic ||
      !all_subobjects(*record, [&](QualType part) { return is_standard_layout(s, part, checked); })) {
    return false;
  }
  for (const Field* field : record->fields) {
    if (field->type->is_reference() || field->access != record->fields[0]->access) return false;
  }
  SmallVector<const Record*> bases;
  collect_bases(*record, bases);
  PointerSet searched;
  const auto holders =
      std::count_if(bases.begin(), bases.end(), [](const Record* base) { return !base->fields.empty(); });
  std::sort(bases.begin(), bases.end());
  return holders + !record->fields.empty() <= 1 && std::adjacent_find(bases.begin(), bases.end()) == bases.end() &&
         !starts_with_any(*record, bases, searched);
}

bool is_standard_layout(Sema& s, QualType type) {
  PointerSet checked;
  return is_standard_layout(s, type, checked);
}

bool has_user_provided_default_constructor(Sema& s, Record& record) {
  if (is_plain(record)) return false;
  const Selection chosen = select_constructor(s, record, {}, record.loc);
  return chosen.outcome == Selection::Outcome::Chosen && chosen.function->info->is_user_provided &&
         chosen.function->owner() == &record;
}

static bool is_const_default_constructible(Sema& s, QualType type, PointerSet& checked) {
  Record* record = complete_class_of(s, type);
  if (!record) return type->is_error();
  if (!checked.add(record) || has_user_provided_default_constructor(s, *record)) return true;
  if (record->is_union()) return record->fields.empty() || record->info->has_member_initializers;
  return std::all_of(record->bases.begin(), record->bases.end(),
                     [&](const Base& base) { return is_const_default_constructible(s, base.type, checked); }) &&
         std::all_of(record->fields.begin(), record->fields.end(), [&](const Field* field) {
           return has_member_initializer(*field) || (field->is_bit_field && !field->name) ||
                  is_const_default_constructible(s, field->type, checked);
         });
}

bool is_const_default_constructible(Sema& s, QualType type) {
  PointerSet checked;
  return is_const_default_constructible(s, type, checked);
}

}  // namespace quern
