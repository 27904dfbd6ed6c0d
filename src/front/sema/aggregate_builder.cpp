#include "front/sema/aggregate_builder.h"

#include "front/eval/evaluator.h"
#include "front/sema/expressions.h"
#include "front/sema/overload/operations.h"
#include "front/sema/types.h"

namespace quern {

QualType part_type(QualType aggregate, u64 index) {
  const Record* record = aggregate.record();
  if (!record) return aggregate.element();
  return index < record->bases.size() ? record->bases[index].type : record->fields[index - record->bases.size()]->type;
}

Aggregate& AggregateBuilder::start(QualType type, SourceLoc loc, u32 expected_entries) {
  Aggregate& aggregate = *s_.nodes.make<Aggregate>(type, loc);
  aggregate.capacity = expected_entries;
  aggregate.entries = static_cast<Entry*>(s_.nodes.allocate(expected_entries * sizeof(Entry)));
  return aggregate;
}

void AggregateBuilder::add(Aggregate& aggregate, const Entry& entry) {
  if (aggregate.size == aggregate.capacity) {
    aggregate.capacity = std::max<u32>(2, aggregate.capacity * 2);
    auto* entries = static_cast<Entry*>(s_.nodes.allocate(aggregate.capacity * sizeof(Entry)));
    aggregate.entries = std::uninitialized_copy_n(aggregate.entries, aggregate.size, entries) - aggregate.size;
  }
  const Record* record = aggregate.type.record();
  if (record && record->is_union() && aggregate.size != 0 && aggregate.entries[0].index != entry.index) {
    aggregate.size = 0;
    aggregate.end = 0;
  }
  if (entry.index < aggregate.end) aggregate.is_ordered = false;
  aggregate.end = std::max(aggregate.end, entry.index + entry.count);
  aggregate.entries[aggregate.size++] = entry;
}

Aggregate& AggregateBuilder::clone(const Aggregate& aggregate) {
  Aggregate& copy = start(aggregate.type, aggregate.loc, aggregate.size + 1);
  for (const Entry& entry : std::span(aggregate.entries, aggregate.size)) add(copy, entry);
  return copy;
}

// A range's value is computed once, even if later designators cut the range in pieces.
void AggregateBuilder::evaluate_once(Entry& entry) {
  if (entry.parts) {
    for (Entry& part : std::span(entry.parts->entries, entry.parts->size)) evaluate_once(part);
  } else if (!entry.value->is_error() && has_side_effects(*entry.value)) {
    const QualType type = entry.value->type;
    Variable& saved = make_hidden_variable(s_, type, entry.value, entry.value->loc);
    shared_values_.push_back(&saved);
    entry.value = s_.make_convert(Conversion::Load, refer_to_variable(s_, saved, saved.loc), type);
  }
}

AggregateBuilder::Entry AggregateBuilder::slice(const Entry& entry, u64 index, u64 count) {
  Entry piece = entry;
  piece.index = index;
  piece.count = count;
  if (entry.is_run && count != entry.count) {
    const QualType element = entry.value->type.element();
    const std::string_view bytes = entry.value->as<BytesExpr>().bytes;
    const u64 skipped = std::min<u64>((index - entry.index) * element->size, bytes.size());
    piece.value = s_.make_expr<BytesExpr>(ExprKind::Bytes, Category::PRValue, s_.types.array_of(element, count),
                                          entry.value->loc, bytes.substr(skipped, count * element->size));
  }
  // Pieces and later values may each change their own copy.
  if (entry.parts) piece.parts = &clone(*entry.parts);
  return piece;
}

void AggregateBuilder::override_with(Entry& slot, const Entry& later, QualType element) {
  const bool adds_to_it = later.parts && !later.replaces;
  if (adds_to_it && slot.value && slot.value->kind == ExprKind::Bytes) {
    // Characters of a string are about to be changed.
    slot.parts = &start(element, slot.value->loc, 2);
    add(*slot.parts, {0, slot.value->type->as<ArrayType>().count, slot.value, nullptr, true, false});
    slot.value = nullptr;
  }
  if (!adds_to_it || !slot.parts) {
    slot = slice(later, slot.index, slot.count);
    return;
  }
  for (const Entry& entry : std::span(later.parts->entries, later.parts->size)) add(*slot.parts, entry);
}

// Cuts the indices at every entry's ends, and applies the entries to those pieces in the order written.
void AggregateBuilder::resolve_overlaps(Aggregate& aggregate) {
  const std::span<Entry> written(aggregate.entries, aggregate.size);
  FlatVector<u64> cuts;
  for (const Entry& entry : written) {
    cuts.push_back(entry.index);
    cuts.push_back(entry.index + entry.count);
  }
  sort_unique(cuts);

  const std::span<Entry> pieces = s_.nodes.make_array<Entry>(cuts.size() - 1);
  for (Entry& entry : written) {
    const u64 end = entry.index + entry.count;
    u64 i = std::lower_bound(cuts.begin(), cuts.end(), entry.index) - cuts.begin();
    if (cuts[i] < end && cuts[i + 1] < end) evaluate_once(entry);
    for (; cuts[i] < end; ++i) {
      pieces[i].index = cuts[i];
      pieces[i].count = cuts[i + 1] - cuts[i];
      override_with(pieces[i], entry, part_type(aggregate.type, entry.index));
    }
  }
  const auto end = std::remove_if(pieces.begin(), pieces.end(), [](const Entry& piece) { return piece.count == 0; });
  aggregate.entries = pieces.data();
  aggregate.capacity = aggregate.size = end - pieces.begin();
  aggregate.is_ordered = true;
}

Expr* AggregateBuilder::finish(Aggregate& aggregate) {
  Expr* value = finish_list(aggregate);
  while (!shared_values_.empty()) value = build_let(s_, *shared_values_.pop_back(), value);
  return value;
}

Expr* AggregateBuilder::finish_list(Aggregate& aggregate) {
  s_.check_stack(aggregate.loc);
  if (!aggregate.is_ordered) resolve_overlaps(aggregate);
  QualType type = aggregate.type;
  if (has_unknown_bound(type)) {
    type = build_array_type(s_, type.element(), aggregate.end, aggregate.loc);
  }
  bool is_valid = !type->is_error();
  const std::span<InitListExpr::Element> elements = s_.nodes.make_array<InitListExpr::Element>(aggregate.size);
  for (u32 i = 0; i < aggregate.size; ++i) {
    const Entry& entry = aggregate.entries[i];
    elements[i] = {entry.index, entry.count, entry.parts ? finish_list(*entry.parts) : entry.value};
    is_valid &= !elements[i].value->is_error();
  }
  if (!is_valid) return s_.make_error(aggregate.loc);
  auto* list = s_.make_expr<InitListExpr>(ExprKind::InitList, Category::PRValue, type.unqualified(), aggregate.loc,
                                          elements, nullptr);
  return !s_.cxx || initialize_omitted(s_, *list) ? list : s_.make_error(aggregate.loc);
}

}  // namespace quern
