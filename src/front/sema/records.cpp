// Tags, and the members of structs and unions.
#include "diag/front_diags.h"
#include "front/layout/layout.h"
#include "front/sema/attributes.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

// C++ allows a width beyond the type's, as padding.
constexpr u64 kWidestCxxBitField = 1 << 20;

bool is_same_kind(const Tag& tag, DeclKind kind, RecordKey key) {
  return tag.kind == kind && (kind == DeclKind::Enum || tag.as<Record>().is_union() == (key == RecordKey::Union));
}

Tag& make_tag(Sema& s, DeclKind kind, RecordKey key, Name* name, SourceLoc loc) {
  Tag& tag = kind == DeclKind::Enum ? static_cast<Tag&>(s.make_decl<Enum>(name, loc, s.context()))
                                    : s.make_decl<Record>(name, loc, s.context());
  if (kind == DeclKind::Record) tag.as<Record>().key = key;
  s.types.make_type_of(tag);
  if (name) bind(s, *s.scope, tag);
  if (name && s.scope->kind == ScopeKind::Prototype) s.report(loc, Diag::TagInParameterList, tag.type);
  return tag;
}

void add_member(Sema& s, Record& record, Decl& member) {
  if (const Binding* earlier = find_in_table(record.members, member.name)) {
    if (s.report(member.loc, Diag::DuplicateMember, member.name))
      s.report(earlier->decl->loc, Diag::NotePreviousDefinition);
  }
  bind_member(s, record, member);
}

Field& add_field(Sema& s, RecordBody& body, Name* name, QualType type, SourceLoc loc) {
  Field& field = s.make_decl<Field>(name, loc, &body.record);
  field.type = type;
  field.index = body.fields.size();
  body.fields.push_back(&field);
  if (name) add_member(s, body.record, field);
  return field;
}

void check_flexible_array(Sema& s, const RecordBody& body, Field& field) {
  const bool has_named_member = std::any_of(body.fields.begin(), body.fields.begin() + field.index,
                                            [](const Field* other) { return other->name || !other->is_bit_field; });
  if (body.record.is_union()) {
    s.report(field.loc, Diag::BadFlexibleArray, "in a union");
  } else if (field.index + 1 != body.fields.size()) {
    s.report(field.loc, Diag::BadFlexibleArray, "before another member");
  } else if (!has_named_member) {
    s.report(field.loc, Diag::BadFlexibleArray, "in a struct with no other named member");
  } else {
    body.record.has_flexible_array = true;
    return;
  }
  field.type = s.types.error();
}

}  // namespace

void set_bit_width(Sema& s, Field& field, Expr* width) {
  if (field.is_templated) {
    field.is_bit_field = true;
    field.dependent_width = width;
    return;
  }
  // Left as it is, an unnamed one of class type would pass for an anonymous member.
  if (!field.type->is_integer() || field.type.is_atomic()) {
    field.type = field.type->traits & kHasError ? field.type : s.type_error(field.loc, Diag::BitFieldType, field.type);
    return;
  }
  const std::optional<i128> bits = require_integer_constant(s, width, "the width of a bit-field");
  if (!bits) return;
  if (*bits < 0 || (*bits == 0 && field.name)) {
    s.report(width->loc, Diag::BitFieldWidthNotPositive);
  } else if (*bits > (s.cxx ? kWidestCxxBitField : field.type->is_bool() ? 1 : field.type->size * 8)) {
    s.report(width->loc, Diag::BitFieldTooWide, field.type);
  } else {
    field.is_bit_field = true;
    field.bit_width = *bits;
  }
}

Tag& declare_tag(Sema& s, DeclKind kind, RecordKey key, Name* name, TagUse use, SourceLoc loc) {
  const Binding* binding = !name                      ? nullptr
                           : use == TagUse::Reference ? find_visible(name, true)
                                                      : find_in_scope(*s.scope, name, true);
  Tag* tag = binding ? &binding->decl->as<Tag>() : nullptr;
  if (tag && !is_same_kind(*tag, kind, key)) {
    if (s.report(loc, Diag::WrongKindOfTag, name)) s.report(tag->loc, Diag::NoteDeclaredHere, tag);
    name = nullptr;
    tag = nullptr;
  }
  if (tag && use == TagUse::Definition) {
    const bool has_members = tag->is_complete && (kind == DeclKind::Record || tag->as<Enum>().first);
    if (tag->is_being_defined || has_members) {
      // C23 allows the same definition again; the two types are then compatible.
      const bool may_repeat = s.language.c_at_least(2023) && !tag->is_being_defined;
      if (!may_repeat && s.report(loc, Diag::Redefinition, tag->type)) s.report(tag->loc, Diag::NotePreviousDefinition);
      tag = nullptr;
    }
  }
  if (!tag && kind == DeclKind::Enum && use != TagUse::Definition)
    note_feature(s, loc, "an enumeration that is declared ahead of its enumerators", 2023);
  if (!tag) tag = &make_tag(s, kind, key, name, loc);
  if (use == TagUse::Definition) {
    tag->loc = loc;
    tag->is_being_defined = true;
  } else if (tag->attrs) {
    warn_if_deprecated(s, *tag, loc);
  }
  return *tag;
}

void check_repeated_tag(Sema& s, const Tag& tag) {
  if (!tag.name || !s.language.c_at_least(2023)) return;
  for (const Binding& binding : ScopeBindings(*s.scope, tag.name)) {
    if (!binding.is_tag() || binding.decl == &tag) continue;
    if (!are_compatible(s, binding.decl->as<Tag>().type, tag.type) && s.report(tag.loc, Diag::Redefinition, tag.type))
      s.report(binding.decl->loc, Diag::NotePreviousDefinition);
    return;
  }
}

Field* declare_field(Sema& s, RecordBody& body, const DeclSpec& spec, const Declarator& declarator, Expr* width) {
  QualType type = type_of_declarator(s, spec, declarator);
  if (type->is_function()) type = s.type_error(declarator.loc, Diag::MemberIsFunction, declarator.name);
  if (type->traits & kVariablyModified) type = s.type_error(declarator.loc, Diag::VariableLengthMember);
  if (type->traits & kHasAuto) type = s.type_error(declarator.loc, Diag::AutoNotAllowed);
  Field& field = add_field(s, body, declarator.name, type, declarator.loc);
  if (!has_unknown_bound(field.type) && !require_complete(s, type, field.loc, "the member"))
    field.type = s.types.error();
  apply_attributes(s, field, spec, declarator);
  if (width) set_bit_width(s, field, width);
  if (width && spec.attributes.has_alignas) s.report(field.loc, Diag::AlignasNotAllowed, "a bit-field");
  return &field;
}

void declare_anonymous_member(Sema& s, RecordBody& body, const DeclSpec& spec) {
  const Record* inner = spec.defines_tag && !spec.tag->name ? spec.tag->try_as<Record>() : nullptr;
  if (!inner) {
    if (!spec.defines_tag || spec.tag->is<Record>()) s.report(spec.loc, Diag::DeclaresNothing);
    return;
  }
  if (spec.type.record() != inner) return;
  Field& outer = add_field(s, body, nullptr, spec.type, spec.loc);
  apply_attributes(s, outer, spec.attributes);
  for (const MemberTable::Slot& slot : inner->members.all_slots()) {
    if (!slot.name) continue;
    IndirectField& member = s.make_decl<IndirectField>(slot.name, slot.bindings->decl->loc, &body.record);
    member.outer = &outer;
    member.inner = slot.bindings->decl;
    add_member(s, body.record, member);
  }
}

void complete_record(Sema& s, RecordBody& body) {
  Record& record = body.record;
  for (Field* field : body.fields) {
    if (has_unknown_bound(field->type)) check_flexible_array(s, body, *field);
    const QualType element = field->type.base_element();
    record.has_const_member |= element.is_const() || (element->is_record() && element.record()->has_const_member);
  }
  record.fields = s.arena.copy(body.fields);
  record.is_being_defined = false;
  if (s.is_pedantic) check_members(s, record);
  if (record.has(Attr::MayAlias)) allow_aliasing(record.type);
  lay_out_record(s, record);
}

}  // namespace quern
