// List-initialization ([dcl.init.list]). Aggregates are walked by sema/initializers.cpp, as in C.
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/eval/evaluator.h"
#include "front/sema/aggregate_builder.h"
#include "front/sema/classes/special_members.h"
#include "front/sema/cxx/deferred.h"
#include "front/sema/initializers.h"
#include "front/sema/overload/candidates.h"
#include "front/sema/overload/operations.h"
#include "front/sema/templates/templates.h"
#include "front/sema/types.h"

namespace quern {

namespace {

using Element = InitListExpr::Element;

constexpr std::string_view kInitializerList = "initializer_list";
constexpr u64 kMostSpelledOut = 4096;  // temporaries, in the elements that an array's list leaves out

enum class Narrowing : u8 { None, OfValue, OfConstant };

Narrowing judge_constant(bool is_constant, bool fits) {
  return !is_constant ? Narrowing::OfValue : fits ? Narrowing::None : Narrowing::OfConstant;
}

u32 width_of_values(const Enum& enumeration, bool is_signed) {
  u32 width = 1;
  for (const Enumerator* enumerator = enumeration.first; enumerator; enumerator = enumerator->next) {
    const u128 magnitude = enumerator->value < 0 ? ~enumerator->value : enumerator->value;
    width = std::max(width, significant_bits(magnitude) + (is_signed ? 1 : 0));
  }
  return width;
}

// The values that an integer expression can have.
IntegerFormat value_format(const Expr& value) {
  IntegerFormat format = integer_format(value.type);
  const Enum* enumeration = value.type.enumeration();
  if (enumeration && !enumeration->has_fixed_type) {
    if (!enumeration->value_width) enumeration->value_width = width_of_values(*enumeration, format.is_signed);
    format.width = enumeration->value_width;
  }
  if (value.type->is_bool()) format.width = 1;
  if (const Field* field = bit_field_of(&value)) format.width = std::min(format.width, field->bit_width);
  return format;
}

Narrowing integer_narrowing(Sema& s, const Expr& value, QualType to) {
  const IntegerFormat source = value_format(value);
  const IntegerFormat target = to->is_bool() ? IntegerFormat{1, false} : integer_format(to);
  if (to->is_integer() && !target.convert(source.min(), source).overflow &&
      !target.convert(source.max(), source).overflow) {
    return Narrowing::None;
  }
  const std::optional<i128> constant = s.evaluator->fold_integer(value);
  if (to->is_integer())
    return judge_constant(constant.has_value(), constant && !target.convert(*constant, source).overflow);
  RealStatus status;
  if (constant) Real::from_integer(s.types.float_format(to), *constant, source.is_signed, &status);
  return judge_constant(constant.has_value(), !status.inexact);
}

Narrowing find_narrowing(Sema& s, const Expr& value, QualType to) {
  if (value.type->is_integer()) return integer_narrowing(s, value, to);
  if (!value.type->is_floating())
    return value.type->is_nullptr() || !to->is_bool() ? Narrowing::None : Narrowing::OfValue;
  if (to->is_floating() && precision(s.types.float_format(to)) >= precision(s.types.float_format(value.type))) {
    return Narrowing::None;
  }
  const std::optional<Real> constant = s.evaluator->fold_real(value);
  if (to->is_integer()) return judge_constant(constant.has_value(), false);
  RealStatus status;
  if (constant) constant->convert(s.types.float_format(to), &status);
  return judge_constant(constant.has_value(), !status.overflow);
}

Expr* unless_narrowing(Sema& s, Expr* source, Expr* converted) {
  return check_narrowing(s, source, converted) ? converted : s.make_error(source->loc);
}

// The backing array is a temporary, and the object is filled in as if it were an aggregate.
Expr* make_initializer_list(Sema& s, QualType type, QualType element, const BracesExpr& braces) {
  const Record& record = *type.record();
  if (record.fields.size() != 2 || !record.bases.empty() || !record.fields[0]->type->is_pointer() ||
      !record.fields[1]->type->is_integer()) {
    return s.error(braces.loc, Diag::InitializerListMalformed, type);
  }
  if (braces.items.empty()) return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, record.type, braces.loc);
  const std::span<Element> items = s.nodes.make_array<Element>(braces.items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = {i, 1, initialize_element(s, element, braces.items[i])};
    if (items[i].value->is_error()) return items[i].value;
  }
  const QualType array = s.types.array_of(element.unqualified(), items.size());
  Expr* storage = materialize(
      s, s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, array, braces.loc, items, nullptr));
  if (storage->is_error()) return storage;
  storage->type = array.with(kConst);
  const Element members[] = {{0, 1, s.make_convert(Conversion::Decay, storage, record.fields[0]->type.unqualified())},
                             {1, 1, s.make_integer(record.fields[1]->type.unqualified(), items.size(), braces.loc)}};
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, record.type, braces.loc,
                                   s.nodes.copy(std::span(members)), nullptr);
}

Expr* construct_from_list(Sema& s, Record& record, BracesExpr& braces, bool is_direct, const InitTarget& target) {
  Expr* whole = &braces;
  CandidateSet set(s, {&whole, 1}, braces.loc);
  const bool takes_whole_list = set.add_list_constructors(record);
  Expr* only = lone_item(braces);
  if (!takes_whole_list && only && only->type.record() == &record) {
    return (is_direct ? direct_initialize : copy_initialize)(s, record.type, only, {.kind = target.kind});
  }
  Expr* value = construct_with_best(s, record, set, target, braces.loc);
  if (value->is_error()) return value;
  if (!is_direct && set.best().function->is_explicit) return s.error(braces.loc, Diag::ExplicitInCopyList, record.type);
  if (takes_whole_list || value->kind != ExprKind::Construct) return value;
  const std::size_t count = std::min(braces.items.size(), set.best().function->signature().params.size());
  for (std::size_t i = 0; i < count; ++i) {
    if (!check_narrowing(s, braces.items[i], value->as<ConstructExpr>().args[i])) return s.make_error(braces.loc);
  }
  return value;
}

Expr* bind_to_list(Sema& s, QualType reference, BracesExpr& braces, bool is_direct, const InitTarget& target) {
  QualType referred = reference.pointee();
  Expr* source = lone_item(braces);
  if (!source || !(referred->is_function() || is_reference_related(s, referred, source->type))) {
    Expr* whole = &braces;
    source =
        initialize_cxx(s, referred, {is_direct ? InitStyle::DirectList : InitStyle::Copy, {&whole, 1}, braces.loc});
    if (referred != reference.pointee()) reference = s.types.rvalue_reference_to(referred);
  }
  return copy_initialize(s, reference, source, {.purpose = target.purpose});
}

Expr* initialize_scalar(Sema& s, QualType type, const BracesExpr& braces, bool is_direct, const InitTarget& target) {
  if (braces.items.empty()) return value_initialize(s, type, target, braces.loc);
  if (type->is_complex() && braces.items.size() == 2) {
    QualType part = type.pointee();
    Expr *real = initialize_element(s, part, braces.items[0]),
         *imaginary = initialize_element(s, part, braces.items[1]);
    if (real->is_error() || imaginary->is_error()) return s.make_error(braces.loc);
    return s.make_binary(ExprKind::MakeComplex, Operator::None, type.unqualified(), braces.loc, real, imaginary);
  }
  if (braces.items.size() > 1) return s.error(braces.items[1]->loc, Diag::TooManyInitializers, type);
  Expr* item = braces.items[0];
  if (item->kind == ExprKind::Braces) return s.error(item->loc, Diag::BracesAroundScalar, type);
  const InitTarget inner{.purpose = target.purpose};
  if (!is_direct) return unless_narrowing(s, item, copy_initialize(s, type, item, inner));
  const Enum* enumeration = type.enumeration();
  if (enumeration && enumeration->has_fixed_type && item->type.type() != type.type() &&
      find_standard_sequence(s, *item, enumeration->underlying)) {
    Expr* number = unless_narrowing(s, item, copy_initialize(s, enumeration->underlying, item));
    return convert_scalar(s, number, type.unqualified());
  }
  return unless_narrowing(s, item, direct_initialize(s, type, item, inner));
}

// Null where zero-initialization does the same.
Expr* value_for_omitted(Sema& s, QualType type, SourceLoc loc) {
  if (type->is_reference()) return s.error(loc, Diag::ReferenceNeedsValue, type);
  const QualType element = type.base_element();
  if (!element->is_record() || size_of(type) == 0) return nullptr;
  Expr* value = initialize_element(s, type, make_empty_braces(s, loc));
  const bool is_empty_list = value->kind == ExprKind::InitList && value->as<InitListExpr>().elements.empty() &&
                             !value->as<InitListExpr>().filler;
  return value->kind == ExprKind::Zero || (is_empty_list && !element.record()->is_union()) ? nullptr : value;
}

Expr* value_for_omitted_part(Sema& s, const Record& record, u64 index, SourceLoc loc) {
  if (index < record.bases.size()) return value_for_omitted(s, record.bases[index].type, loc);
  Field& field = *record.fields[index - record.bases.size()];
  if (!has_member_initializer(field)) return value_for_omitted(s, field.type, loc);
  Expr* value = member_initializer(s, field, loc);
  if (count_extendable_temporaries(s, value) != 0) {
    // Each variable marks the temporaries that it keeps alive, so it needs a tree of its own.
    const ScopedValue shared(field.initializer, nullptr);
    value = member_initializer(s, field, loc);
  }
  if (value->is_error() || !use_destructor(s, field.type, loc)) return s.make_error(loc);
  return s.make_unary(ExprKind::DefaultMemberInit, value->category, value->type, loc, value);
}

bool initialize_omitted_members(Sema& s, const Record& record, InitListExpr& list) {
  u64 first = 0, end = record.bases.size() + record.fields.size();
  if (record.is_union()) {
    if (!list.elements.empty() || record.fields.empty()) return true;
    for (const Field* field : record.fields) {
      if (has_member_initializer(*field)) first = field->index;
    }
    end = first + 1;
  }
  SmallVector<Element, 16> all;
  std::span<Element> written = list.elements;
  for (u64 index = first; index < end; ++index) {
    if (!written.empty() && written.front().index == index) {
      all.push_back(written.front());
      written = written.subspan(1);
    } else if (Expr* value = value_for_omitted_part(s, record, index, list.loc)) {
      if (value->is_error()) return false;
      all.push_back({index, 1, value});
    }
  }
  if (all.size() != list.elements.size()) list.elements = s.nodes.copy(all);
  return true;
}

}  // namespace

BracesExpr* make_empty_braces(Sema& s, SourceLoc loc) {
  return s.make_expr<BracesExpr>(ExprKind::Braces, Category::PRValue, s.types.basic(TypeKind::Overloads), loc);
}

QualType initializer_list_element(Sema& /*s*/, QualType type) {
  const Template* templ = nullptr;
  TemplateArgs args = nullptr;
  if (const Record* record = type.record(); record && record->instance) {
    templ = record->instance->primary;
    args = record->instance->args;
  } else if (const auto* dependent = type->try_as<SpecializationType>()) {
    if (const auto* name = dependent->name->try_as<TemplateNameType>()) templ = name->decl;
    args = dependent->args;
  }
  const bool matches =
      templ && templ->name->text() == kInitializerList && args->elements.size() == 1 && is_in_std(*templ);
  const QualType element = matches ? args->elements[0] : QualType();
  const bool is_object = element && !element->is_void() && !element->between(TypeKind::Function, TypeKind::Pack);
  return is_object ? element : QualType();
}

QualType initializer_list_of(Sema& s, QualType element, SourceLoc loc) {
  Decl* templ = find_in_std(s, kInitializerList);
  if (!templ || !templ->is<Template>()) return s.type_error(loc, Diag::InitializerListUndeclared);
  return specialize_type(s, s.types.template_name(&templ->as<Template>()), s.types.pack({&element, 1}), loc);
}

bool check_narrowing(Sema& s, Expr* source, const Expr* converted) {
  if (converted->kind == ExprKind::Temporary) converted = converted->as<UnaryExpr>().operand;
  const QualType to = converted->type.unqualified();
  if (!to->is_real() || to == source->type.unqualified() || !s.language.cxx_at_least(2011)) return true;
  if (is_trying_aggregate(s)) return true;
  const Expr* value = nullptr;
  if (source->type->is_scalar()) {
    value = rvalue(s, source);
  } else if (source->type->is_record() && converted->kind == ExprKind::Convert) {
    value = converted->as<ConvertExpr>().operand;
  }
  const Narrowing narrowing =
      value && value->type.unqualified() != to ? find_narrowing(s, *value, to) : Narrowing::None;
  if (narrowing == Narrowing::None) return true;
  // As with gcc, whatever silences the warning silences the error too.
  if (!s.trap && !s.diags.is_enabled(Diag::NarrowingValue, source->loc)) return true;
  const bool is_error = narrowing == Narrowing::OfConstant || s.trap;
  s.report(source->loc, is_error ? Diag::NarrowingConstant : Diag::NarrowingValue, value->type, to);
  return !s.trap;
}

Expr* initialize_element(Sema& s, QualType& type, Expr* item) {
  Expr* value = unless_narrowing(s, item, initialize_cxx(s, type, {InitStyle::Copy, {&item, 1}, item->loc}));
  return value->is_error() || !type->is_record() || use_destructor(s, type, item->loc) ? value
                                                                                       : s.make_error(item->loc);
}

Expr* initialize_aggregate_from_parentheses(Sema& s, QualType& type, std::span<Expr*> args, SourceLoc loc) {
  const Record* record = type.record();
  if (!record && type->as<ArrayType>().bound == ArrayBound::Unknown)
    type = s.types.array_of(type.element(), args.size());
  const u64 count = record ? record->bases.size() + record->fields.size() : type->as<ArrayType>().count;
  SmallVector<Element, 8> elements;
  for (u64 index = 0; index < count && elements.size() < args.size(); ++index) {
    const bool is_base = record && index < record->bases.size();
    const Field* field = record && !is_base ? record->fields[index - record->bases.size()] : nullptr;
    if (field && field->is_bit_field && !field->name) continue;
    const QualType part = field ? field->type : is_base ? record->bases[index].type : type.element();
    Expr* value = copy_initialize(s, part, args[elements.size()]);
    if (value->is_error() || !use_destructor(s, part, loc)) return s.make_error(loc);
    elements.push_back({index, 1, value});
    if (record && record->is_union()) break;
  }
  if (elements.size() < args.size()) return s.error(args[elements.size()]->loc, Diag::TooManyInitializers, type);
  auto* list = s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, type.unqualified(), loc,
                                         s.nodes.copy(elements), nullptr);
  list->op = Operator::Call;  // like a call, it keeps no temporary alive
  return initialize_omitted(s, *list) ? list : s.make_error(loc);
}

bool initialize_omitted(Sema& s, InitListExpr& list) {
  if (const Record* record = list.type.record()) {
    return is_plain(*record) || initialize_omitted_members(s, *record, list);
  }
  u64 count = 0;
  for (const Element& element : list.elements) count += element.count;
  if (count >= list.type->as<ArrayType>().count && !is_variable_length(list.type)) return true;
  list.filler = value_for_omitted(s, list.type.element(), list.loc);
  // A filler's temporaries end with its element, so one that may have to outlive that is spelled out.
  const u64 bound = list.type->as<ArrayType>().count;
  const bool has_gaps = count != listed_count(list, list.type.element());
  const u64 each = is_trying_aggregate(s) ? 0 : count_extendable_temporaries(s, list.filler);
  if (each != 0 && !has_gaps && count < bound && bound - count <= kMostSpelledOut / each) {
    SmallVector<Element, 16> all(list.elements);
    for (; count < bound; ++count) {
      if (all.push_back({count, 1, value_for_omitted(s, list.type.element(), list.loc)}).value->is_error())
        return false;
    }
    list.elements = s.nodes.copy(all);
    list.filler = nullptr;
  }
  return !list.filler || !list.filler->is_error();
}

Expr* list_initialize(Sema& s, QualType& type, BracesExpr& braces, bool is_direct, const InitTarget& target) {
  s.check_stack(braces.loc);
  if (type->is_reference()) return bind_to_list(s, type, braces, is_direct, target);
  if (type->is_array() || type->is_vector() || (type->is_record() && is_aggregate(s, type))) {
    Expr* only = lone_item(braces);
    if (only && !type->is_array() && is_reference_related(s, type, only->type)) {
      return (is_direct ? direct_initialize : copy_initialize)(s, type, only, {.kind = target.kind});
    }
    Expr* value = initialize_aggregate(s, type, braces);
    return value->is_error() || !type->is_array() || use_destructor(s, type, braces.loc) ? value
                                                                                         : s.make_error(braces.loc);
  }
  if (!braces.designators.empty()) return s.error(braces.loc, Diag::DesignatorsNeedAggregate, type);
  if (!type->is_record()) return initialize_scalar(s, type, braces, is_direct, target);
  if (const QualType element = initializer_list_element(s, type)) {
    Expr* only = lone_item(braces);
    const bool is_copy = only && only->type.type() == type.type() && !find_sequence(s, only, element);
    return is_copy ? copy_initialize(s, type, only) : make_initializer_list(s, type, element, braces);
  }
  return construct_from_list(s, *type.record(), braces, is_direct, target);
}

}  // namespace quern
