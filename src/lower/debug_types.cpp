#include "lower/debug_types.h"

#include "ast/type_printer.h"
#include "lower/debug_info.h"
#include "lower/unit.h"

namespace quern::lower {
namespace {

using debug::Attribute;
using debug::EntryId;
using debug::Key;
using Kind = Attribute::Kind;
using debug::flag;
using debug::number;
using debug::number_if;
using debug::reference;
using debug::text;

constexpr EntryId kRoot = debug::Unit::kRoot;

// DW_ATE_* and DW_CC_*
enum Encoding : u8 { kBoolean = 2, kComplex, kFloat, kSigned, kSignedChar, kUnsigned, kUnsignedChar, kUtf = 0x10 };
enum Passing : u8 { kByReference = 4, kByValue };

Encoding encoding_of(QualType type) {
  if (type->is_bool()) return kBoolean;
  if (type->is_complex()) return kComplex;
  if (type->is_floating()) return kFloat;
  if (type->between(TypeKind::Char8, TypeKind::Char32)) return kUtf;
  if (type->size == 1) return type->is_signed ? kSignedChar : kUnsignedChar;
  return type->is_signed ? kSigned : kUnsigned;
}

Attribute accessibility(const Unit& unit, Access access) {
  return number_if(unit.language.is_cxx(), Key::Accessibility, static_cast<u8>(access) + 1);
}

bool is_alias_of(const Typedef& alias, QualType type) {
  return type.type() == alias.type.type() && (alias.type.qualifiers() & ~type.qualifiers() & ~kRestrict) == 0;
}

// The typedef, or one that it was written with, that a declarator has made `type` from. Null if there is none to show.
const Typedef* fitting_typedef(QualType type, const Typedef* alias) {
  while (alias && (alias->is_templated || (alias->type->traits & (kVariablyModified | kDependent))))
    alias = alias->written_with;
  while (alias && !is_alias_of(*alias, type)) {
    if (type->is_array()) {
      type = type.element();
    } else if (type->is_function()) {
      type = type->as<FunctionType>().result;
    } else if (type->is_pointer() || type->is_member_pointer() || type->is_reference()) {
      type = type.pointee();
    } else {
      return nullptr;
    }
  }
  return alias;
}

}  // namespace

Attribute constant_value(QualType type, i128 value) {
  return {Key::ConstValue, type->is_signed ? Kind::Signed : Kind::Unsigned, 0, static_cast<u64>(value)};
}

EntryId add_automatic(debug::Unit& records, EntryId scope, debug::Tag tag,
                      std::initializer_list<Attribute> attributes) {
  const EntryId entry = records.add(scope, tag, attributes);
  records[entry].is_automatic = true;
  return entry;
}

DebugTypes::DebugTypes(DebugInfo& info, Unit& unit, DebugNames& names)
    : info_(info), unit_(unit), records_(*unit.module.debug), names_(names) {}

// A type that is local to a function goes to the top, since it may outlive the function's entry.
EntryId DebugTypes::scope_of(const Decl& decl) {
  const Context* parent = decl.parent;
  if (!unit_.language.is_cxx() || !parent || !parent->parent || parent->is<Function>()) return kRoot;
  if (parent->is<Tag>()) return type_entry(parent->as<Tag>().type);
  if (parent->lowered == 0) {
    const bool is_transparent = !parent->name || parent->as<Namespace>().is_inline;
    parent->lowered = records_
                          .add(scope_of(*parent), debug::Tag::Namespace,
                               {text(Key::Name, spelling_of(*parent)), flag(Key::ExportSymbols, is_transparent)})
                          .index;
  }
  return EntryId(parent->lowered);
}

DebugTypes::Forms& DebugTypes::forms_of(QualType type) {
  if (type->id >= form_indices_.size()) form_indices_.resize(type->id + 1);
  if (form_indices_[type->id] == 0) {
    forms_.push_back({});
    form_indices_[type->id] = forms_.size();
  }
  return forms_[form_indices_[type->id] - 1];
}

EntryId DebugTypes::type_entry(QualType type, const Typedef* alias) {
  check_nesting();
  type = type.without(kRestrict);
  alias = fitting_typedef(type, alias);
  if (alias && type == alias->type.without(kRestrict)) return typedef_entry(*alias);
  if (type->traits & kVariablyModified) return make_type_entry(type, alias);
  if (alias) {
    if (const auto known = spelled_types_.find({type, alias}); known != spelled_types_.end()) return known->second;
    const EntryId made = make_type_entry(type, alias);
    return spelled_types_[{type, alias}] = made;
  }
  if (type->is_void() && type.qualifiers() == 0) return {};
  const u32 form = type.is_const() | type.is_volatile() << 1 | type.is_atomic() << 2;
  if (const EntryId known = forms_of(type)[form]) return known;
  const EntryId made = make_type_entry(type, nullptr);
  return forms_of(type)[form] = made;
}

EntryId DebugTypes::typedef_entry(const Typedef& alias) {
  check_nesting();
  if (alias.lowered != 0) return EntryId(alias.lowered);
  EntryId entry = type_entry(alias.type, alias.written_with);
  // In C++, `typedef struct S S` adds no name.
  const Tag* tag = alias.type->is_enum() ? static_cast<const Tag*>(alias.type.enumeration()) : alias.type.record();
  if (!unit_.language.is_cxx() || !tag || tag->parent != alias.parent || names_.name_of(*tag) != spelling_of(alias)) {
    const ir::Location place = info_.locate(alias.loc);
    entry = records_.add(scope_of(alias), debug::Tag::Typedef,
                         {text(Key::Name, spelling_of(alias)), reference(Key::Type, entry),
                          number_if(place.line, Key::File, place.file), number_if(place.line, Key::Line, place.line)});
  }
  alias.lowered = entry.index;
  return entry;
}

// A type that needs a variable of a function is written only with that function.
EntryId DebugTypes::home_of(QualType type) const { return type->traits & kVariablyModified ? function_ : kRoot; }

EntryId DebugTypes::make_type_entry(QualType type, const Typedef* alias) {
  const auto wrap = [&](debug::Tag tag, QualType inner, bool is_pointer = false) {
    return records_.add(
        home_of(type), tag,
        {reference(Key::Type, type_entry(inner, alias)), number_if(is_pointer, Key::ByteSize, kPointerSize)});
  };
  const bool is_alias = alias && is_alias_of(*alias, type);
  const Qualifiers added = type.qualifiers() & ~(is_alias ? alias->type.qualifiers() : 0);
  if (type->is_array() && !is_alias) return add_array(type, alias);
  if (added & kConst) return wrap(debug::Tag::Const, type.without(kConst));
  if (added & kVolatile) return wrap(debug::Tag::Volatile, type.without(kVolatile));
  if (added & kAtomic) return wrap(debug::Tag::Atomic, type.without(kAtomic));
  switch (type->kind) {
  case TypeKind::Pointer: return wrap(debug::Tag::Pointer, type.pointee(), true);
  case TypeKind::LValueRef: return wrap(debug::Tag::Reference, type.pointee(), true);
  case TypeKind::RValueRef: return wrap(debug::Tag::RValueReference, type.pointee(), true);
  case TypeKind::Vector: return add_array(type, nullptr);
  case TypeKind::Function: return add_function_type(type->as<FunctionType>(), alias);
  case TypeKind::Enum: return add_enumeration(*type.enumeration());
  case TypeKind::MemberPointer: {
    const QualType owner = type->as<MemberPointerType>().owner;
    const auto* method = type.pointee()->try_as<FunctionType>();
    const EntryId member = method ? add_function_type(*method, alias, owner) : type_entry(type.pointee(), alias);
    return records_.add(kRoot, debug::Tag::MemberPointer,
                        {reference(Key::Type, member), reference(Key::ContainingType, type_entry(owner))});
  }
  case TypeKind::Record: {
    const Record& record = *undescribed_.push_back(type.record());
    constexpr debug::Tag kTags[] = {debug::Tag::Struct, debug::Tag::Class, debug::Tag::Union};
    return records_.add(scope_of(record), kTags[static_cast<u8>(record.key)]);
  }
  default: {
    const Attribute name =
        text(Key::Name, type->is_nullptr() ? "decltype(nullptr)" : keep(type_to_string(type, unit_.language.is_cxx())));
    if (!type->is_arithmetic()) return records_.add(kRoot, debug::Tag::Unspecified, {name});
    return records_.add(kRoot, debug::Tag::BaseType,
                        {name, number(Key::ByteSize, type->size), number(Key::Encoding, encoding_of(type))});
  }
  }
}

EntryId DebugTypes::add_array(QualType type, const Typedef* alias) {
  const auto& array = type->as<ArrayType>();
  const EntryId entry =
      records_.add(home_of(type), debug::Tag::Array,
                   {reference(Key::Type, type_entry(type.element(), alias)), flag(Key::Vector, type->is_vector())});
  const Attribute count = array.count_variable && home_of(type) != kRoot
                              ? reference(Key::Count, bound_entry(*array.count_variable))
                              : number_if(array.bound == ArrayBound::Fixed, Key::Count, array.count);
  records_.add(entry, debug::Tag::Subrange, {count});
  return entry;
}

// It has no name, so that a debugger does not list it.
EntryId DebugTypes::bound_entry(const Variable& variable) {
  const auto* known = std::ranges::find(bounds_, &variable, &Bound::variable);
  if (known != bounds_.end()) return known->entry;
  const EntryId entry = add_automatic(records_, function_, debug::Tag::Variable,
                                      {reference(Key::Type, type_entry(variable.type)), flag(Key::Artificial)});
  return bounds_.push_back({&variable, entry}).entry;
}

EntryId DebugTypes::add_function_type(const FunctionType& type, const Typedef* alias, QualType owner) {
  const EntryId entry = records_.add(
      home_of(&type), debug::Tag::FunctionType,
      {reference(Key::Type, type_entry(type.result, alias)), flag(Key::Prototyped, type.flags.has_prototype)});
  add_parameter_types(entry, type, owner);
  return entry;
}

void DebugTypes::add_parameter_types(EntryId entry, const FunctionType& type, QualType owner) {
  if (owner) {
    const QualType self = unit_.type_table().pointer_to(owner.with(type.flags.this_qualifiers));
    records_.add(entry, debug::Tag::Parameter, {reference(Key::Type, type_entry(self)), flag(Key::Artificial)});
  }
  // The bounds among the parameters belong to another function.
  const ScopedValue outside(function_, kRoot);
  for (const QualType param : type.params)
    records_.add(entry, debug::Tag::Parameter, {reference(Key::Type, type_entry(param))});
  if (type.flags.is_variadic) records_.add(entry, debug::Tag::MoreParameters);
}

EntryId DebugTypes::add_enumeration(const Enum& enumeration) {
  const EntryId underlying = enumeration.underlying ? type_entry(enumeration.underlying) : EntryId();
  const EntryId entry =
      records_.add(scope_of(enumeration), debug::Tag::Enumeration,
                   {text(Key::Name, names_.name_of(enumeration)), reference(Key::Type, underlying),
                    number(Key::ByteSize, enumeration.type->size), flag(Key::EnumClass, enumeration.is_scoped)});
  for (const Enumerator* item = enumeration.first; item; item = item->next) {
    records_.add(entry, debug::Tag::Enumerator,
                 {text(Key::Name, spelling_of(*item)), constant_value(enumeration.type, item->value)});
  }
  return entry;
}

void DebugTypes::describe_records(Demand& demand) {
  while (!undescribed_.empty()) describe_record(*undescribed_.pop_back(), demand);
}

void DebugTypes::describe_record(Record& record, Demand& demand) {
  const EntryId entry = type_entry(record.type);
  const Attribute name = text(Key::Name, names_.name_of(record));
  if (!record.is_complete) return records_.describe(entry, {name, flag(Key::Declaration)});
  const ir::Location place = info_.locate(record.loc);
  const Record* vtable_owner = &record;
  while (vtable_owner->primary_base) vtable_owner = vtable_owner->primary_base;
  records_.describe(entry,
                    {name, number(Key::ByteSize, record.type->size), number_if(place.line, Key::File, place.file),
                     number_if(place.line, Key::Line, place.line),
                     number_if(unit_.language.is_cxx(), Key::CallingConvention,
                               record.is_trivial_for_calls ? kByValue : kByReference),
                     reference(Key::ContainingType, record.is_dynamic ? type_entry(vtable_owner->type) : EntryId())});
  for (const Base& base : record.bases) {
    Attribute location = number(Key::MemberLocation, base.offset);
    if (base.is_virtual) {
      location = {Key::MemberLocation, Kind::VirtualBase, 0,
                  static_cast<u64>(-unit_.class_tables().virtual_base_slot(record, base.record()))};
    }
    records_.add(entry, debug::Tag::Inheritance,
                 {reference(Key::Type, type_entry(base.type)), location, accessibility(unit_, base.access),
                  number_if(base.is_virtual, Key::Virtuality, 1)});
  }
  if (record.is_dynamic && !record.primary_base) {
    TypeTable& types = unit_.type_table();
    const EntryId table = type_entry(types.pointer_to(types.pointer_to(types.function(types.int_type(), {}))));
    records_.add(entry, debug::Tag::Member,
                 {text(Key::Name, keep("_vptr." + std::string(spelling_of(record)))), reference(Key::Type, table),
                  number(Key::MemberLocation, 0), flag(Key::Artificial)});
  }
  std::span<const Typedef* const> typedefs;
  if (unit_.language.is_cxx()) typedefs = demand.member_typedefs(record);
  for (const Typedef* alias : typedefs) type_entry(alias->type, alias);
  for (const Field* field : record.fields) {
    if (field->name || !field->is_bit_field) add_field(entry, *field, typedefs);
  }
  for (const Function* function : record.virtual_functions) {
    if (function->overridden.empty() && !function->is_consteval) declare_virtual_function(entry, *function);
  }
  add_template_arguments(entry, record.instance);
}

// These tell a debugger that the class has a dynamic type.
void DebugTypes::declare_virtual_function(EntryId owner, const Function& function) {
  const FunctionType& type = function.signature();
  const u64 slot = unit_.class_tables().slot_offset(function, Variant::Complete) / kPointerSize;
  const EntryId entry = records_.add(owner, debug::Tag::Function,
                                     {text(Key::Name, keep(function_name(function))),
                                      reference(Key::Type, type_entry(type.result)),
                                      number(Key::Virtuality, 1),
                                      {Key::VtableSlot, Kind::Constant, 0, slot},
                                      reference(Key::ContainingType, owner),
                                      flag(Key::Declaration),
                                      flag(Key::External)});
  add_parameter_types(entry, type, function.owner()->type);
}

void DebugTypes::add_field(EntryId owner, const Field& field, std::span<const Typedef* const> typedefs) {
  // A capture is named `__name.number`. Under its own name, a debugger finds it as a member of `this`.
  std::string_view name = spelling_of(field);
  if (field.record().call_operator && name.starts_with("__")) {
    name = name.substr(0, name.find('.'));
    if (name != "__this") name.remove_prefix(2);
  }
  const Typedef* alias = field.written_with;
  if (alias && alias->is_templated) {
    const auto own = std::ranges::find(typedefs, alias->loc, &Typedef::loc);
    if (own != typedefs.end()) alias = *own;
  }
  const Attribute location = field.is_bit_field ? number(Key::BitOffset, field.offset * 8 + field.bit_offset)
                                                : number(Key::MemberLocation, field.offset);
  records_.add(owner, debug::Tag::Member,
               {text(Key::Name, name), reference(Key::Type, type_entry(field.type, alias)), location,
                accessibility(unit_, field.access),
                number_if(field.is_bit_field, Key::BitSize, std::min<u64>(field.bit_width, field.type->size * 8))});
}

void DebugTypes::add_template_arguments(EntryId owner, const Instance* instance) {
  if (!instance || !instance->primary) return;
  for_each_argument(*instance, [&](TemplateArg argument, std::string_view name) {
    if (const auto* value = argument->try_as<ValueType>()) {
      const Attribute known =
          value->type->is_integer() ? constant_value(value->type, value->value) : Attribute{Key::ConstValue};
      records_.add(owner, debug::Tag::TemplateValue,
                   {text(Key::Name, name), reference(Key::Type, type_entry(value->type)), known});
    } else if (argument->kind <= TypeKind::RValueRef) {
      records_.add(owner, debug::Tag::TemplateType,
                   {text(Key::Name, name), reference(Key::Type, type_entry(argument))});
    }
  });
}

}  // namespace quern::lower
