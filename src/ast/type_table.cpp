#include "ast/type_table.h"

#include "ast/dependent_expr.h"
#include "ast/template_decl.h"
#include "base/hash.h"

namespace quern {

namespace {

constexpr u32 kFirstCapacity = 1024;
constexpr u32 kPointerSize = 8;

struct BasicFacts {
  TypeKind kind;
  u8 size;
  bool is_signed;
};

constexpr BasicFacts kBasicFacts[] = {
    {TypeKind::Error, 1, false},     {TypeKind::Void, 1, false},        {TypeKind::NullPtr, 8, false},
    {TypeKind::Bool, 1, false},      {TypeKind::Char, 1, true},         {TypeKind::SChar, 1, true},
    {TypeKind::UChar, 1, false},     {TypeKind::Char8, 1, false},       {TypeKind::Char16, 2, false},
    {TypeKind::Char32, 4, false},    {TypeKind::WChar, 4, true},        {TypeKind::Short, 2, true},
    {TypeKind::UShort, 2, false},    {TypeKind::Int, 4, true},          {TypeKind::UInt, 4, false},
    {TypeKind::Long, 8, true},       {TypeKind::ULong, 8, false},       {TypeKind::LongLong, 8, true},
    {TypeKind::ULongLong, 8, false}, {TypeKind::Int128, 16, true},      {TypeKind::UInt128, 16, false},
    {TypeKind::Float16, 2, false},   {TypeKind::Float, 4, false},       {TypeKind::Float32, 4, false},
    {TypeKind::Float32x, 8, false},  {TypeKind::Double, 8, false},      {TypeKind::Float64, 8, false},
    {TypeKind::Float64x, 16, false}, {TypeKind::LongDouble, 16, false}, {TypeKind::Float128, 16, false},
    {TypeKind::Overloads, 1, false}, {TypeKind::Unknown, 1, false},
};

u64 hash_list(u64 hash, std::span<const QualType> types) {
  for (QualType type : types) hash = hash_combine(hash, type.bits());
  return hash;
}

Traits traits_of(QualType type) { return type ? type->traits : 0; }

Traits traits_of(std::span<const QualType> types) {
  Traits traits = 0;
  for (QualType type : types) traits |= type->traits;
  return traits;
}

bool same_list(std::span<const QualType> a, std::span<const QualType> b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end());
}

void set_storage(Type& type, u64 size, u32 alignment) {
  type.size = size;
  type.alignment = alignment;
}

}  // namespace

TypeTable::TypeTable(Arena& arena, const TypeModel& model) : arena_(arena), model_(model), basic_{} {
  for (const BasicFacts& facts : kBasicFacts) {
    const u32 index = static_cast<u8>(facts.kind);
    basic_[index] = {
        .kind = facts.kind, .is_signed = facts.is_signed, .alignment = facts.size, .size = facts.size, .id = index};
  }
  basic_[static_cast<u8>(TypeKind::Char)].is_signed = model.char_is_signed;
  basic_[static_cast<u8>(TypeKind::WChar)].is_signed = model.wchar_is_signed;
  set_storage(basic_[static_cast<u8>(TypeKind::WChar)], model.wchar_size, model.wchar_size);
  for (const TypeKind kind : {TypeKind::LongDouble, TypeKind::Float64x})
    basic_[static_cast<u8>(kind)].is_binary128 = model.long_double_format == FloatFormat::Quad;
  basic_[static_cast<u8>(TypeKind::Error)].traits = kHasError;
  basic_[static_cast<u8>(TypeKind::Unknown)].traits = kDependent;
  slots_.assign(kFirstCapacity, nullptr);
}

template <class T, class Matches, class Fill>
const T* TypeTable::intern(TypeKind kind, u64 key_hash, Matches matches, Fill fill) {
  const u32 hash = hash_combine(key_hash, static_cast<u64>(kind)) >> 32;
  const u32 mask = slots_.size() - 1;
  u32 slot = hash & mask;
  for (; const Type* candidate = slots_[slot]; slot = (slot + 1) & mask) {
    if (candidate->hash == hash && candidate->kind == kind && matches(static_cast<const T&>(*candidate))) {
      return static_cast<const T*>(candidate);
    }
  }
  T* type = arena_.make<T>();
  type->kind = kind;
  type->hash = hash;
  type->id = next_id_++;
  set_storage(*type, 1, 1);
  fill(*type);
  slots_[slot] = type;
  if (++interned_ * 2 > slots_.size()) grow();
  return type;
}

void TypeTable::grow() {
  const FlatVector<const Type*> old = std::move(slots_);
  slots_.assign(old.size() * 4, nullptr);
  const u32 mask = slots_.size() - 1;
  for (const Type* type : old) {
    if (!type) continue;
    u32 slot = type->hash & mask;
    while (slots_[slot]) slot = (slot + 1) & mask;
    slots_[slot] = type;
  }
}

QualType TypeTable::character(TypeKind kind) const {
  if (model_.is_cxx || kind < TypeKind::Char8) return basic(kind);
  return integer_of_size(basic(kind)->size, basic(kind)->is_signed);
}

QualType TypeTable::integer_of_size(u64 size, bool is_signed) const {
  switch (size) {
  case 1: return basic(is_signed ? TypeKind::SChar : TypeKind::UChar);
  case 2: return basic(is_signed ? TypeKind::Short : TypeKind::UShort);
  case 4: return basic(is_signed ? TypeKind::Int : TypeKind::UInt);
  case 8: return basic(is_signed ? TypeKind::Long : TypeKind::ULong);
  case 16: return basic(is_signed ? TypeKind::Int128 : TypeKind::UInt128);
  default: return {};
  }
}

FloatFormat TypeTable::float_format(QualType floating) const {
  if (floating->kind == TypeKind::Float128) return FloatFormat::Quad;
  switch (floating->size) {
  case 2: return FloatFormat::Half;
  case 4: return FloatFormat::Single;
  case 8: return FloatFormat::Double;
  default: return model_.long_double_format;
  }
}

QualType TypeTable::wrap(TypeKind kind, QualType inner) {
  return intern<WrapperType>(
      kind, inner.bits(), [&](const WrapperType& type) { return type.inner == inner; },
      [&](WrapperType& type) {
        type.inner = inner;
        type.traits = inner->traits;
        if (kind == TypeKind::Expansion) type.traits = (type.traits & ~kUnexpandedPack) | kDependent;
        if (kind == TypeKind::Complex) return set_storage(type, inner->size * 2, inner->alignment);
        set_storage(type, kPointerSize, kPointerSize);
      });
}

QualType TypeTable::make_pointer(QualType pointee) {
  const QualType pointer = wrap(TypeKind::Pointer, pointee);
  if (pointee.qualifiers() == 0) pointee->pointer = pointer.type();
  return pointer;
}

QualType TypeTable::lvalue_reference_to(QualType type) { return wrap(TypeKind::LValueRef, type.non_reference()); }

QualType TypeTable::rvalue_reference_to(QualType type) {
  return type->is_reference() ? type.unqualified() : wrap(TypeKind::RValueRef, type);
}

QualType TypeTable::member_pointer(QualType pointee, QualType owner) {
  return intern<MemberPointerType>(
      TypeKind::MemberPointer, hash_words(pointee.bits(), owner.bits()),
      [&](const MemberPointerType& type) { return type.inner == pointee && type.owner == owner; },
      [&](MemberPointerType& type) {
        type.inner = pointee;
        type.owner = owner;
        type.traits = pointee->traits | owner->traits;
        set_storage(type, pointee->is_function() ? 2 * kPointerSize : kPointerSize, kPointerSize);
      });
}

QualType TypeTable::make_array(TypeKind kind, QualType element, ArrayBound bound, u64 count, Variable* variable,
                               TemplateArg argument) {
  const QualType inner = element.unqualified();
  const ArrayType* array = intern<ArrayType>(
      kind, hash_words(inner.bits(), count, variable, argument.bits()),
      [&](const ArrayType& type) {
        return type.inner == inner && type.bound == bound && type.count == count && type.count_variable == variable &&
               type.count_argument == argument;
      },
      [&](ArrayType& type) {
        type.inner = inner;
        type.bound = bound;
        type.count = count;
        const ArrayType* const row = inner->is_array() ? &inner->as<ArrayType>() : nullptr;
        type.has_unknown_bound = bound == ArrayBound::Unknown || (row && row->has_unknown_bound);
        type.has_variable_bound = bound == ArrayBound::Variable || is_variable_length(inner);
        type.base_element = inner.base_element().type();
        type.base_count = row ? count * row->base_count : count;
        type.count_variable = variable;
        type.count_argument = argument;
        type.traits = inner->traits | traits_of(argument) | (bound == ArrayBound::Variable ? kVariablyModified : 0);
        if (kind == TypeKind::Vector && count != 0)
          set_storage(type, inner->size * count, std::min<u64>(inner->size * count, model_.largest_vector_alignment));
      });
  return {array, element.qualifiers()};
}

QualType TypeTable::array_of(QualType element, u64 count) {
  return make_array(TypeKind::Array, element, ArrayBound::Fixed, count, nullptr, {});
}

QualType TypeTable::unbounded_array_of(QualType element) {
  return make_array(TypeKind::Array, element, ArrayBound::Unknown, 0, nullptr, {});
}

QualType TypeTable::variable_array_of(QualType element, Variable* count) {
  return make_array(TypeKind::Array, element, ArrayBound::Variable, 0, count, {});
}

QualType TypeTable::vector_of(QualType element, u64 count) {
  return make_array(TypeKind::Vector, element, ArrayBound::Fixed, count, nullptr, {});
}

QualType TypeTable::dependent_array_of(TypeKind kind, QualType element, TemplateArg count) {
  return make_array(kind, element, ArrayBound::Dependent, 0, nullptr, count);
}

QualType TypeTable::rebuild_array(const ArrayType& array, QualType element) {
  return make_array(array.kind, element, array.bound, array.count, array.count_variable, array.count_argument);
}

QualType TypeTable::function(QualType result, std::span<const QualType> params, FunctionFlags flags,
                             TemplateArg noexcept_argument) {
  const u64 flag_bits = flags.is_variadic | flags.this_qualifiers << 1 | static_cast<u32>(flags.ref_qualifier) << 5;
  return intern<FunctionType>(
      TypeKind::Function, hash_list(hash_combine(result.bits(), flag_bits), params),
      [&](const FunctionType& type) {
        return type.result == result && type.flags == flags && type.noexcept_argument == noexcept_argument &&
               same_list(type.params, params);
      },
      [&](FunctionType& type) {
        type.result = result;
        type.params = arena_.copy(params);
        type.flags = flags;
        type.noexcept_argument = noexcept_argument;
        type.traits = result->traits | traits_of(noexcept_argument) | (traits_of(params) & ~kVariablyModified);
      });
}

QualType TypeTable::decay(QualType type) {
  if (type->is_array()) return pointer_to(type.element());
  return type->is_function() ? pointer_to(type) : type;
}

void TypeTable::make_type_of(Tag& tag) {
  Type* type = nullptr;
  if (Record* record = tag.try_as<Record>()) {
    type = arena_.make<RecordType>(Type{TypeKind::Record}, record);
  } else {
    type = arena_.make<EnumType>(Type{TypeKind::Enum}, &tag.as<Enum>());
  }
  type->id = next_id_++;
  if (tag.is_templated) type->traits = kDependent;
  tag.type = type;
}

void TypeTable::complete(Tag& tag, u64 size, u32 alignment, bool is_signed) {
  // The type of a tag is the one kind that changes after it is made.
  Type& type = const_cast<Type&>(*tag.type.type());
  set_storage(type, size, alignment);
  type.is_signed = is_signed;
  tag.is_complete = true;
}

TemplateArg TypeTable::value(QualType value_type, i128 value, Decl* decl) {
  return intern<ValueType>(
      TypeKind::Value, hash_words(value_type.bits(), static_cast<u64>(value), decl),
      [&](const ValueType& type) { return type.type == value_type && type.value == value && type.decl == decl; },
      [&](ValueType& type) {
        type.type = value_type;
        type.value = value;
        type.decl = decl;
      });
}

TemplateArg TypeTable::template_name(Template* decl) {
  return intern<TemplateNameType>(
      TypeKind::TemplateName, hash_words(decl), [&](const TemplateNameType& type) { return type.decl == decl; },
      [&](TemplateNameType& type) {
        type.decl = decl;
        if (decl->is_templated) type.traits = kDependent;
      });
}

TemplateArgs TypeTable::pack(std::span<const TemplateArg> elements) {
  return intern<PackType>(
      TypeKind::Pack, hash_list(0, elements), [&](const PackType& type) { return same_list(type.elements, elements); },
      [&](PackType& type) {
        type.elements = arena_.copy(elements);
        type.traits = traits_of(elements);
      });
}

QualType TypeTable::auto_type(bool is_decltype, TemplateArg deduced_template, QualType constraint) {
  return intern<AutoType>(
      TypeKind::Auto, deduced_template.bits() + constraint.bits(),
      [&](const AutoType& type) {
        return type.is_decltype == is_decltype && type.deduced_template == deduced_template &&
               type.constraint == constraint;
      },
      [&](AutoType& type) {
        type.is_decltype = is_decltype;
        type.deduced_template = deduced_template;
        type.constraint = constraint;
        type.traits = kHasAuto | traits_of(deduced_template);
        if (constraint) type.traits |= constraint->as<SpecializationType>().args->traits;
      });
}

TemplateArg TypeTable::parameter(ParameterKind kind, u32 depth, u32 index, bool is_pack) {
  return intern<ParameterType>(
      TypeKind::Parameter, hash_words(u64{depth}, u64{index}),
      [&](const ParameterType& type) {
        return type.parameter_kind == kind && type.depth == depth && type.index == index && type.is_pack == is_pack;
      },
      [&](ParameterType& type) {
        type.parameter_kind = kind;
        type.depth = depth;
        type.index = index;
        type.is_pack = is_pack;
        type.traits = kDependent | (is_pack ? kUnexpandedPack : 0);
      });
}

TemplateArg TypeTable::bound_pack(TemplateArgs pack) {
  return intern<BoundPackType>(
      TypeKind::BoundPack, hash_words(pack), [&](const BoundPackType& type) { return type.pack == pack; },
      [&](BoundPackType& type) {
        type.pack = pack;
        type.traits = kDependent | kUnexpandedPack | (pack->traits & kHasSugar);
      });
}

QualType TypeTable::specialization(TemplateArg name, TemplateArgs args, bool is_converted) {
  return intern<SpecializationType>(
      TypeKind::Specialization, hash_words(name.bits(), args),
      [&](const SpecializationType& type) {
        return type.name == name && type.args == args && type.is_converted == is_converted;
      },
      [&](SpecializationType& type) {
        type.name = name;
        type.args = args;
        type.is_converted = is_converted;
        const auto* known = name->try_as<TemplateNameType>();
        const bool is_alias = known && known->decl->pattern && known->decl->pattern->is<Typedef>();
        type.traits = kDependent | name->traits | args->traits | (is_alias ? kHasSugar : 0);
      });
}

QualType TypeTable::dependent_name(QualType qualifier, Name* name, bool is_template) {
  return intern<DependentNameType>(
      TypeKind::DependentName, hash_words(qualifier.bits(), name),
      [&](const DependentNameType& type) {
        return type.qualifier == qualifier && type.name == name && type.is_template == is_template;
      },
      [&](DependentNameType& type) {
        type.qualifier = qualifier;
        type.name = name;
        type.is_template = is_template;
        type.traits = kDependent | qualifier->traits;
      });
}

QualType TypeTable::of_expression(TypeKind kind, Expr* dependent) {
  return intern<ExpressionType>(
      kind, hash_expression(dependent),
      [&](const ExpressionType& type) { return equal_expressions(type.expr, dependent); },
      [&](ExpressionType& type) {
        type.expr = dependent;
        type.traits = dependent->traits | (dependent->type->traits & kHasError);
      });
}

}  // namespace quern
