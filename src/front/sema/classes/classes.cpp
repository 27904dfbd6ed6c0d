// Defining a class: its bases and members, and the facts that layout and calls need once it is complete.
#include "ast/type_printer.h"
#include "diag/classes_diags.h"
#include "diag/front_diags.h"
#include "front/layout/layout.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/cxx/statements.h"
#include "front/sema/expressions.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"

namespace quern {
namespace {

bool may_be_dependent(Sema& s, const Record& record, SourceLoc loc) {
  const ScopedValue depth(s.template_depth, record.is_templated);
  return check_substituted(s, kDependent, loc);
}

bool check_base(Sema& s, const Record& record, const Base& base, std::span<const Base> earlier) {
  if (base.type->is_error()) return false;
  if (record.is_union()) {
    s.report(base.loc, Diag::BaseOfUnion);
  } else if (base.type->kind != TypeKind::Expansion &&
             std::any_of(earlier.begin(), earlier.end(), [&](const Base& other) { return other.type == base.type; })) {
    s.report(base.loc, Diag::BaseIsRepeated, base.type);
  } else if (base.type->is_dependent()) {
    return may_be_dependent(s, record, base.loc);
  } else if (!base.type->is_record() || base.record().is_union()) {
    s.report(base.loc, Diag::BaseIsNotClass, base.type);
  } else if (require_complete(s, base.type, base.loc, "the base")) {
    if (base.record().is_final) s.report(base.loc, Diag::BaseIsFinal, base.type);
    return true;
  }
  return false;
}

void append_member(Sema& s, ClassInfo& info, Decl& member) {
  const std::size_t count = info.members.size();
  Decl** slots = info.members.data();
  if (count == info.member_capacity) {
    info.member_capacity = std::max<u32>(4, count * 2);
    slots = static_cast<Decl**>(s.arena.allocate(info.member_capacity * sizeof member.parent));
    std::copy(info.members.begin(), info.members.end(), slots);
  }
  slots[count] = &member;
  info.members = {slots, count + 1};
}

void expose_anonymous_members(Sema& s, Record& record, Field& outer) {
  Record& inner = *outer.type.record();
  inner.info->is_anonymous_member = true;
  for (const Decl* member : inner.info->members) {
    const bool is_data = member->is<Field>() ? member->access == Access::Public : !member->is<Variable>();
    if (!is_data || (function_of(const_cast<Decl*>(member)) && !member->is_implicit)) {
      s.report(member->loc, Diag::AnonymousMemberNotPlain);
    }
  }
  for (const MemberTable::Slot& slot : inner.members.all_slots()) {
    Decl* member = slot.name ? slot.bindings->decl : nullptr;
    if (!member || (!member->is<Field>() && !member->is<IndirectField>())) continue;
    if (const Binding* earlier = member_bindings(record, slot.name); earlier && !earlier->is_tag()) {
      if (s.report(member->loc, Diag::DuplicateMember, slot.name))
        s.report(earlier->decl->loc, Diag::NotePreviousDefinition);
    }
    IndirectField& indirect = s.make_decl<IndirectField>(slot.name, member->loc, &record);
    indirect.access = outer.access;
    indirect.is_templated = outer.is_templated;
    indirect.outer = &outer;
    indirect.inner = member;
    bind_member(s, record, indirect);
  }
}

bool check_field(Sema& s, const Record& record, const Field& field) {
  const QualType type = field.type;
  if (type->is_dependent()) return may_be_dependent(s, record, field.loc);
  if (type->is_error()) return true;
  if (type->is_function()) {
    s.report(field.loc, Diag::MemberIsFunction, field.name);
  } else if (type->traits & kVariablyModified) {
    s.report(field.loc, Diag::VariableLengthMember);
  } else if (field.is_bit_field && !type->is_integer()) {
    s.report(field.loc, Diag::BitFieldType, type);
  } else if (field.is_bit_field && field.name && field.bit_width == 0 && !field.dependent_width) {
    s.report(field.loc, Diag::BitFieldWidthNotPositive);
  } else if (type->is_reference()) {
    if (record.is_union()) s.report(field.loc, Diag::ReferenceInUnion, field.name);
    return true;
  } else {
    return require_complete(s, has_unknown_bound(field.type) ? type.element() : type, field.loc, "the member") &&
           require_not_abstract(s, type, field.loc);
  }
  return false;
}

void add_field(Sema& s, Record& record, Field& field) {
  field.index = record.info->field_count++;
  if (!check_field(s, record, field)) {
    field.type = s.types.error();
    field.is_bit_field = false;
  }
  if (is_anonymous_member(field)) expose_anonymous_members(s, record, field);
}

const ClassInfo* pattern_info(const Record& record) {
  const Decl* pattern = record.instance && record.info->lazy_members ? record.instance->pattern : nullptr;
  return pattern && pattern->is<Record>() ? pattern->as<Record>().info : nullptr;
}

void summarize_members(Sema& s, Record& record) {
  ClassInfo& info = *record.info;
  if (const ClassInfo* pattern = pattern_info(record)) {
    info.declares_constructor = pattern->declares_constructor;
    info.has_provided_or_explicit_constructor = pattern->has_provided_or_explicit_constructor;
  }
  record.fields = s.arena.make_array<Field*>(info.field_count);
  bool has_variant_initializer = false;
  for (Decl* member : info.members) {
    if (Field* field = member->try_as<Field>()) {
      record.fields[field->index] = field;
      info.has_non_public_field |= field->access != Access::Public && (field->name || !field->is_bit_field);
      const Record* anonymous = is_anonymous_member(*field) ? field->type.record() : nullptr;
      if (!has_member_initializer(*field) &&
          !(anonymous && anonymous->info && anonymous->info->has_member_initializers)) {
        continue;
      }
      info.has_member_initializers = true;
      if (record.is_union() && std::exchange(has_variant_initializer, true))
        s.report(field->loc, Diag::UnionHasTwoInitializers);
    } else if (const Function* function = function_of(member);
               function && function->function_kind == FunctionKind::Constructor) {
      info.declares_constructor = true;
      info.has_provided_or_explicit_constructor |= function->is_explicit || function->info->is_user_provided;
    }
  }
}

void check_flexible_arrays(Sema& s, Record& record) {
  for (Field* field : record.fields) {
    if (!has_unknown_bound(field->type)) continue;
    record.has_flexible_array = true;
    if (!record.is_union() && field == record.fields.back()) continue;
    s.report(field->loc, Diag::BadFlexibleArray, record.is_union() ? "in a union" : "before another member");
    field->type = s.types.error();
  }
}

// Folds in what a base or member of class type contributes.
void inherit_properties(Record& record, const Record& part, bool& is_plain_so_far) {
  record.has_trivial_destructor &= part.has_trivial_destructor;
  record.is_trivial_for_calls &= part.is_trivial_for_calls;
  record.is_pod_for_layout &= part.is_pod_for_layout;
  record.has_const_member |= part.has_const_member;
  is_plain_so_far &= is_plain(part);
}

// Whether the class's own constructors let it be passed in registers: none that copies or moves is user-provided, and
// not all are deleted.
bool copies_trivially(Sema& s, Record& record) {
  bool has_any = false;
  bool has_usable = false;
  if (record.info->declares_constructor) {
    for (Function* constructor : declared_special_members(s, record, s.cxx_state->constructor_name)) {
      if (!is_copy_or_move_constructor(*constructor)) continue;
      has_any = true;
      if (!is_eligible(s, *constructor)) continue;
      if (constructor->info->is_user_provided) return false;
      has_usable |= !constructor->is_deleted;
    }
  }
  if (has_any) return has_usable;
  const auto assignments = declared_special_members(s, record, operator_name(s, Operator::Assign));
  return std::none_of(assignments.begin(), assignments.end(), [](Function* f) { return is_move(special_kind(*f)); });
}

// The questions are asked in an order that spares most instances from declaring their constructors and assignments.
void derive_properties(Sema& s, Record& record) {
  ClassInfo& info = *record.info;
  bool is_dynamic = record.is_polymorphic;
  bool plain =
      !info.declares_constructor && !info.has_member_initializers && !info.lambda && info.constructor_sources.empty();
  for (const Base& base : record.bases) {
    inherit_properties(record, base.record(), plain);
    is_dynamic |= base.is_virtual || base.record().is_dynamic;
  }
  for (const Field* field : record.fields) {
    const QualType type = field->type.base_element();
    if (type->is_record()) inherit_properties(record, *type.record(), plain);
    record.has_const_member |= type.is_const();
    record.is_pod_for_layout &= !type->is_reference();
    plain &= !type->is_reference() && !type.is_const() && !(type->is_record() && type.is_volatile());
  }

  const auto destructors = declared_special_members(s, record, s.cxx_state->destructor_name);
  if (!destructors.empty()) {
    const auto eligible =
        std::find_if(destructors.begin(), destructors.end(), [&](Function* f) { return is_eligible(s, *f); });
    if (eligible == destructors.end()) s.report(record.loc, Diag::NoEligibleDestructor, record.type);
    record.destructor = eligible == destructors.end() ? destructors[0] : *eligible;
    record.has_trivial_destructor &= !record.destructor->info->is_user_provided && !record.destructor->is_virtual;
  } else if (!record.has_trivial_destructor) {
    ensure_destructor(s, record);
  }

  const bool is_old_aggregate =
      !(s.language.cxx_at_least(2020) ? info.declares_constructor : info.has_provided_or_explicit_constructor) &&
      !info.has_non_public_field && !info.has_member_initializers && !info.lambda && record.bases.empty();
  const bool is_simple = !is_dynamic && record.has_trivial_destructor;
  record.is_pod_for_layout &= is_old_aggregate && is_simple;
  plain &= is_simple && destructors.empty();
  if (record.is_pod_for_layout || plain) {
    Name* name = operator_name(s, Operator::Assign);
    for (const Function* assignment : declared_special_members(s, record, name)) {
      if (assignment->info->is_user_provided && !is_move(special_kind(*assignment))) record.is_pod_for_layout = false;
    }
    plain &= !member_bindings(record, name);
  }
  info.is_plain = plain;
  record.is_trivial_for_calls = record.is_trivial_for_calls && is_simple && (plain || copies_trivially(s, record));
}

}  // namespace

void begin_class(Sema& s, Record& record) {
  record.is_being_defined = true;
  if (record.name) bind_member(s, record, record).access = Access::Public;
}

void set_bases(Sema& s, Record& record, std::span<const Base> bases) {
  SmallVector<Base, 4> accepted;
  for (Base base : bases) {
    base.type = base.type.unqualified();
    if (!check_base(s, record, base, accepted)) {
      record.is_invalid = true;
      continue;
    }
    accepted.push_back(base);
    if (base.type->is_dependent()) {
      record.info->has_dependent_base = true;
    } else {
      record.is_polymorphic |= base.record().is_polymorphic;
      if (!base.is_virtual) record.base_count += base.record().base_count + 1;
      if (record.base_count > limits::kBaseCount)
        s.diags.fatal(base.loc, Diag::TooManyBases, qualified_name(record), limits::kBaseCount);
    }
  }
  record.bases = s.arena.copy(accepted);
}

void add_member(Sema& s, Record& record, Decl& member) {
  append_member(s, *record.info, member);
  const bool is_bound = !member.is<Friend>() && !(member.is<Using>() && member.name == s.cxx_state->constructor_name);
  if (member.name && is_bound) bind_member(s, record, member);
  if (Field* field = member.try_as<Field>()) {
    add_field(s, record, *field);
  } else if (member.is<Function>() && !record.is_templated && !record.is_complete) {
    Function& function = member.as<Function>();
    if (record.is_polymorphic) find_overridden(s, record, function);
    record.is_polymorphic |= function.is_virtual;
  }
}

void complete_class(Sema& s, Record& record) {
  summarize_members(s, record);
  if (!record.is_templated) {
    check_flexible_arrays(s, record);
    derive_properties(s, record);
    if (may_override(s, record, operator_name(s, Operator::Assign))) declare_assignments_early(s, record);
    SmallVector<Function*, 32> virtuals;
    for (Decl* member : record.info->members) {
      if (member->is<Function>() && member->as<Function>().is_virtual) virtuals.push_back(&member->as<Function>());
    }
    record.virtual_functions = s.arena.copy(virtuals);
    if (record.has(Attr::MayAlias)) allow_aliasing(record.type);
    if (s.is_pedantic && !record.instance && !record.call_operator) check_members(s, record);
    lay_out_record(s, record);
  }
  record.is_complete = true;
  record.is_being_defined = false;
  if (record.is_templated) return;
  check_virtual_functions(s, record);
  note_class_definition(s, record);
}

}  // namespace quern
