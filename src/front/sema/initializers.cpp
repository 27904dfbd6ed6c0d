// Walks a braced list and its object together, following designators and elided braces (C17 6.7.9).
#include "front/sema/initializers.h"

#include "base/bytes.h"
#include "diag/front_diags.h"
#include "diag/overload_diags.h"
#include "front/sema/aggregate_builder.h"
#include "front/sema/attributes.h"
#include "front/sema/classes/classes.h"
#include "front/sema/conversions.h"
#include "front/sema/declarations.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"
#include "front/warn/extensions.h"

namespace quern {

namespace {

// Shorter lists stay as separate values, which the optimizer can keep in registers.
constexpr std::size_t kShortestRun = 16;

bool has_parts(QualType type) { return type->between(TypeKind::Vector, TypeKind::Record); }
bool is_embedded_items(const Expr* item) { return item->kind == ExprKind::Bytes && !item->is_glvalue(); }

class ListWalker {
 public:
  ListWalker(Sema& s, AggregateBuilder& builder, const BracesExpr& braces)
      : s_(s), builder_(builder), braces_(braces) {}

  // Null after an error.
  Aggregate* walk(QualType type);

 private:
  // An aggregate that is being filled, and the position that the next value goes to.
  struct Cursor {
    Aggregate* aggregate;
    u64 index;
    u64 count;  // more than 1 after a range designator
    u64 limit;
  };

  void open(Aggregate& aggregate);
  void skip_padding(Cursor& cursor) const;
  bool find_room(const Expr* item);
  void store(Expr* value, Aggregate* parts, bool replaces);
  void descend(SourceLoc loc);
  bool designate(std::span<const BracesExpr::Designator> path);
  bool designate_field(const BracesExpr::Designator& step);
  bool designate_index(const BracesExpr::Designator& step);
  void place(Expr* item);
  void place_braces(QualType type, BracesExpr& braces);
  void place_embedded(const BytesExpr& items);
  bool extend_run(QualType type, const Expr* item);
  void end_run();

  Sema& s_;
  AggregateBuilder& builder_;
  const BracesExpr& braces_;
  SmallVector<Cursor, 4> cursors_;
  u64 last_designated_ = 0;
  // Consecutive integer constants of one array, as bytes.
  SmallVector<char, 64> run_;
  Aggregate* run_array_ = nullptr;
  u64 run_start_ = 0;
  bool has_reported_excess_ = false;
  bool is_valid_ = true;
};

void ListWalker::open(Aggregate& aggregate) {
  const Record* record = aggregate.type.record();
  u64 limit = ~u64{0};
  if (record) {
    limit = record->bases.size() + record->fields.size();
  } else if (aggregate.type->as<ArrayType>().bound == ArrayBound::Fixed) {
    limit = aggregate.type->as<ArrayType>().count;
  }
  skip_padding(cursors_.push_back({&aggregate, 0, 1, limit}));
}

void ListWalker::skip_padding(Cursor& cursor) const {
  const Record* record = cursor.aggregate->type.record();
  if (!record) return;
  for (; cursor.index < cursor.limit && cursor.index >= record->bases.size(); ++cursor.index) {
    const Field& field = *record->fields[cursor.index - record->bases.size()];
    if (field.name || !field.is_bit_field) break;
  }
}

// Leaves the aggregates that are full. False if the whole object is.
bool ListWalker::find_room(const Expr* item) {
  while (cursors_.back().index >= cursors_.back().limit) {
    if (cursors_.size() == 1) {
      if (!std::exchange(has_reported_excess_, true)) {
        s_.report(item->loc, s_.cxx ? Diag::TooManyInitializers : Diag::ExcessInitializers,
                  cursors_[0].aggregate->type);
      }
      is_valid_ &= !s_.cxx;
      return false;
    }
    cursors_.pop_back();
  }
  return true;
}

void ListWalker::store(Expr* value, Aggregate* parts, bool replaces) {
  end_run();
  Cursor& cursor = cursors_.back();
  builder_.add(*cursor.aggregate, {cursor.index, cursor.count, value, parts, false, replaces});
  const Record* record = cursor.aggregate->type.record();
  cursor.index = record && record->is_union() ? cursor.limit : cursor.index + cursor.count;
  cursor.count = 1;
  skip_padding(cursor);
}

void ListWalker::descend(SourceLoc loc) {
  Aggregate& inner = builder_.start(part_type(cursors_.back().aggregate->type, cursors_.back().index), loc, 2);
  store(nullptr, &inner, false);
  open(inner);
}

bool ListWalker::designate_field(const BracesExpr::Designator& step) {
  const QualType type = cursors_.back().aggregate->type;
  if (!type->is_record()) return s_.report(step.loc, Diag::FieldDesignatorNotInRecord, step.field, type), false;
  const Binding* binding = member_bindings(*type.record(), step.field);
  const Decl* member = binding ? binding->decl : nullptr;
  if (!member || !(member->is<Field>() || member->is<IndirectField>())) {
    return s_.report(step.loc, Diag::NoSuchMember, type.unqualified(), step.field), false;
  }
  for (;; member = member->as<IndirectField>().inner) {
    const Field& field = (member->is<Field>() ? member : member->as<IndirectField>().outer)->as<Field>();
    cursors_.back().index = field.record().bases.size() + field.index;
    if (member->is<Field>()) return true;
    descend(step.loc);
  }
}

bool ListWalker::designate_index(const BracesExpr::Designator& step) {
  Cursor& cursor = cursors_.back();
  const QualType type = cursor.aggregate->type;
  if (!type->is_array()) return s_.report(step.loc, Diag::IndexDesignatorNotInArray, type), false;
  if (step.last >= cursor.limit) return s_.report(step.loc, Diag::DesignatorOutOfBounds, step.last, type), false;
  cursor.index = step.first;
  cursor.count = step.last - step.first + 1;
  return true;
}

bool ListWalker::designate(std::span<const BracesExpr::Designator> path) {
  cursors_.truncate(1);
  for (const BracesExpr::Designator& step : path) {
    if (&step != path.data()) {
      const QualType type = part_type(cursors_.back().aggregate->type, cursors_.back().index);
      if (!has_parts(type)) return s_.report(step.loc, Diag::DesignatorInScalar, type), false;
      descend(step.loc);
    }
    if (!(step.field ? designate_field(step) : designate_index(step))) return false;
  }
  const Cursor& outermost = cursors_[0];
  if (s_.cxx && path[0].field && outermost.index < std::exchange(last_designated_, outermost.index) &&
      !outermost.aggregate->type.record()->is_union()) {
    return s_.report(path[0].loc, Diag::DesignatorOutOfOrder, path[0].field, outermost.aggregate->type.unqualified()),
           false;
  }
  return true;
}

bool ListWalker::extend_run(QualType type, const Expr* item) {
  Cursor& cursor = cursors_.back();
  const bool is_plain_integer = type->between(TypeKind::Char, TypeKind::ULongLong) && item->kind == ExprKind::Integer &&
                                item->type->between(TypeKind::Bool, TypeKind::ULongLong);
  if (!is_plain_integer || cursor.count != 1 || !cursor.aggregate->type->is_array()) return false;
  const IntegerExpr& integer = item->as<IntegerExpr>();
  // C++ has to report narrowing.
  if (s_.cxx && integer_format(type).convert(integer.value(), integer_format(item->type)).overflow) return false;
  if (run_array_ != cursor.aggregate || run_start_ + run_.size() / type->size != cursor.index) {
    end_run();
    run_array_ = cursor.aggregate;
    run_start_ = cursor.index;
  }
  std::memcpy(run_.extend(type->size), &integer.low, type->size);
  ++cursor.index;
  return true;
}

void ListWalker::end_run() {
  if (!run_array_) return;
  const QualType element = run_array_->type.element().unqualified();
  const u64 count = run_.size() / element->size;
  const std::string_view bytes(s_.nodes.copy(run_).data(), run_.size());
  Expr* run = s_.make_expr<BytesExpr>(ExprKind::Bytes, Category::PRValue, s_.types.array_of(element, count),
                                      braces_.loc, bytes);
  builder_.add(*std::exchange(run_array_, nullptr), {run_start_, count, run, nullptr, true, false});
  run_.clear();
}

void ListWalker::place_braces(QualType type, BracesExpr& braces) {
  const bool is_braced_string =
      braces.items.size() == 1 && braces.designators.empty() && is_string_for(s_, type, braces.items[0]);
  if (!has_parts(type) || is_braced_string || (s_.cxx && !type->is_array()))
    return store(initialize(s_, type, &braces), nullptr, false);
  Aggregate* inner = ListWalker(s_, builder_, braces).walk(type);
  is_valid_ &= inner != nullptr;
  store(inner ? nullptr : s_.make_error(braces.loc), inner, true);
}

void ListWalker::place(Expr* item) {
  while (find_room(item)) {
    QualType type = part_type(cursors_.back().aggregate->type, cursors_.back().index);
    if (s_.is_pedantic && has_unknown_bound(type))
      note_extension(s_, item->loc, "initializing a flexible array member");
    if (item->kind == ExprKind::Braces) return place_braces(type, item->as<BracesExpr>());
    if (braces_.items.size() >= kShortestRun && extend_run(type, item)) return;
    const bool fills_whole_part =
        !has_parts(type) ||
        (s_.cxx && type->is_record() && (!is_aggregate(s_, type) || is_implicitly_convertible(s_, item, type))) ||
        item->is_error() || is_string_for(s_, type, item) ||
        (!type->is_array() && has_parts(item->type) && !item->type->is_array() &&
         (type->is_vector() || are_compatible(s_, type.unqualified(), item->type.unqualified())));
    if (fills_whole_part) return store(initialize(s_, type, item), nullptr, false);
    descend(item->loc);
    if (cursors_.back().index >= cursors_.back().limit) {
      // An empty aggregate takes the value, as with gcc.
      s_.report(item->loc, s_.cxx ? Diag::TooManyInitializers : Diag::ExcessInitializers, type);
      return;
    }
  }
}

void ListWalker::place_embedded(const BytesExpr& items) {
  IntegerExpr byte = s_.make_integer(s_.types.int_type(), 0, items.loc)->as<IntegerExpr>();
  for (std::string_view bytes = items.bytes; !bytes.empty() && find_room(&items);) {
    Cursor& cursor = cursors_.back();
    const QualType array = cursor.aggregate->type;
    if (!array->is_array() || !is_character(array.element())) {
      byte.low = static_cast<u8>(bytes[0]);
      if (!array->is_array() || !extend_run(array.element(), &byte))
        place(s_.make_integer(s_.types.int_type(), static_cast<u8>(bytes[0]), items.loc));
      bytes.remove_prefix(1);
      continue;
    }
    end_run();
    const u64 count = std::min<u64>(bytes.size(), cursor.limit - cursor.index);
    const QualType type = s_.types.array_of(array.element().unqualified(), count);
    Expr* run = s_.make_expr<BytesExpr>(ExprKind::Bytes, Category::PRValue, type, items.loc, bytes.substr(0, count));
    builder_.add(*cursor.aggregate, {cursor.index, count, run, nullptr, true, false});
    cursor.index += count;
    bytes.remove_prefix(count);
  }
}

Aggregate* ListWalker::walk(QualType type) {
  s_.check_stack(braces_.loc);
  const bool may_make_runs = type->is_array() && type.element()->is_integer() && braces_.items.size() >= kShortestRun;
  Aggregate& whole = builder_.start(type, braces_.loc, may_make_runs ? 1 : braces_.items.size());
  open(whole);
  for (std::size_t i = 0; i < braces_.items.size(); ++i) {
    Expr* item = braces_.items[i];
    if (!braces_.designators.empty() && !braces_.designators[i].empty() && !designate(braces_.designators[i])) {
      is_valid_ = false;
    } else if (is_embedded_items(item)) {
      place_embedded(item->as<BytesExpr>());
    } else {
      place(item);
    }
  }
  end_run();
  return is_valid_ ? &whole : nullptr;
}

Expr* initialize_scalar_from_braces(Sema& s, QualType type, const BracesExpr& braces) {
  if (braces.items.empty()) return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, type.unqualified(), braces.loc);
  if (!braces.designators.empty()) return s.error(braces.loc, Diag::DesignatorInScalar, type);
  if (braces.items.size() > 1) s.report(braces.items[1]->loc, Diag::ExcessInitializers, type);
  s.check_stack(braces.loc);
  return initialize(s, type, braces.items[0]);
}

}  // namespace

bool is_string_for(Sema& s, QualType array, const Expr* init) {
  if (init->kind != ExprKind::Bytes || !init->is_glvalue() || !array->is_array()) return false;
  const QualType element = array.element().unqualified(), unit = init->type.element().unqualified();
  if (is_character(unit))
    return is_character(element) || (unit->kind == TypeKind::Char && element->kind == TypeKind::Char8);
  return are_compatible(s, element, unit) || (unit->kind == TypeKind::Char8 && is_character(element));
}

Expr* initialize_from_string(Sema& s, QualType& array, const BytesExpr& string) {
  const u64 length = string.type->as<ArrayType>().count;
  if (has_unknown_bound(array)) array = s.types.array_of(array.element(), length);
  const u64 room = array->as<ArrayType>().count;
  // C lets the terminator be left out.
  if (s.cxx && length > room) return s.error(string.loc, Diag::StringDoesNotFit, array);
  if (length - 1 > room) s.report(string.loc, Diag::StringTooLong, array);
  return s.make_expr<BytesExpr>(ExprKind::Bytes, Category::PRValue, array.unqualified(), string.loc, string.bytes);
}

Expr* initialize_aggregate(Sema& s, QualType& type, const BracesExpr& braces) {
  if (braces.items.size() == 1 && braces.designators.empty() && is_string_for(s, type, braces.items[0])) {
    return initialize_from_string(s, type, braces.items[0]->as<BytesExpr>());
  }
  if (is_variable_length(type) && !s.cxx) {
    if (!braces.items.empty()) return s.error(braces.loc, Diag::InitializingVariableLength);
    return s.make_expr<Expr>(ExprKind::Zero, Category::PRValue, type.unqualified(), braces.loc);
  }
  AggregateBuilder builder(s);
  Aggregate* aggregate = ListWalker(s, builder, braces).walk(type);
  Expr* value = aggregate ? builder.finish(*aggregate) : s.make_error(braces.loc);
  if (has_unknown_bound(type)) type = value->type.with(value->is_error() ? 0 : type.qualifiers());
  return value;
}

Expr* initialize(Sema& s, QualType& type, Expr* init) {
  if (init->is_error() || type->is_error()) return s.make_error(init->loc);
  if (s.cxx) return initialize_element(s, type, init);
  if (init->kind == ExprKind::Braces) {
    const BracesExpr& braces = init->as<BracesExpr>();
    return has_parts(type) ? initialize_aggregate(s, type, braces) : initialize_scalar_from_braces(s, type, braces);
  }
  if (!type->is_array()) return convert_implicitly(s, init, type);
  if (is_variable_length(type)) return s.error(init->loc, Diag::InitializingVariableLength);
  if (is_string_for(s, type, init)) return initialize_from_string(s, type, init->as<BytesExpr>());
  if (init->kind == ExprKind::CompoundLiteral && are_compatible(s, type.unqualified(), init->type.unqualified())) {
    type = init->type.with(type.qualifiers());
    return s.make_convert(Conversion::Load, init, type.unqualified());
  }
  return s.error(init->loc, Diag::BadArrayInitializer, type, init->type);
}

Expr* build_union_value(Sema& s, const Field& field, Expr* value) {
  const std::span<InitListExpr::Element> elements = s.nodes.make_array<InitListExpr::Element>(1);
  elements[0] = {field.index, 1, value};
  return s.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, field.record().type, value->loc, elements,
                                   nullptr);
}

Expr* build_compound_literal(Sema& s, QualType type, u32 alignment, Expr* braces, Storage storage, SourceLoc loc) {
  // In C++ it is a prvalue, but an array keeps C's meaning so that a pointer into it stays good.
  if (s.cxx && (!type->is_array() || type->is_dependent() || braces->is_dependent())) {
    return build_construction(s, type, {InitStyle::DirectList, {&braces, 1}, loc}, loc);
  }
  if (type->is_function() || is_variable_length(type)) return s.error(loc, Diag::BadCompoundLiteral, type);
  if (!has_unknown_bound(type) && !require_complete(s, type, loc, "the compound literal")) return s.make_error(loc);
  Expr* value = initialize(s, type, braces);
  if (value->is_error()) return value;
  // In the initializer of a static local, gcc takes a literal for its value; it stays automatic here, and folds.
  const bool is_automatic =
      storage == Storage::Automatic && (s.function || s.is_unevaluated || s.scope->kind == ScopeKind::Prototype);
  Variable& variable = is_automatic
                           ? make_hidden_variable(s, type, value, loc)
                           : define_unnamed_static(s, type, value, loc, alignment, std::max(storage, Storage::Static));
  if (is_automatic && alignment) edit_values(s, variable).alignment = alignment;
  return s.make_expr<VariableExpr>(ExprKind::CompoundLiteral, Category::LValue, type, loc, &variable);
}

Expr* make_embedded_items(Sema& s, std::span<const u8> bytes, SourceLoc loc) {
  const std::string_view text = as_text(bytes);
  return s.make_expr<BytesExpr>(ExprKind::Bytes, Category::PRValue, s.types.basic(TypeKind::Overloads), loc, text);
}

}  // namespace quern
