// Class layout. A C struct is the case with no bases, no vtable pointer and nothing empty.
#include "front/layout/layout.h"

#include <tsl/robin_set.h>

#include "ast/type_table.h"
#include "base/hash.h"
#include "base/small_vector.h"

namespace quern {
namespace {

constexpr u32 kPointerSize = 8;
constexpr u64 kNoLimit = ~u64{0};

constexpr u64 bytes_for(u64 bits) { return (bits + 7) / 8; }

u32 capped(u32 alignment, const Record& record) {
  return record.max_field_alignment ? std::min<u32>(alignment, record.max_field_alignment) : alignment;
}

bool is_wholly_packed(const Record& record);

// g++ leaves a member alone if it is not POD and was not itself packed.
bool resists_packing(const Field& field) {
  const Record* inner = field.type.base_element().record();
  return field.type->is_reference() || (inner && !inner->is_pod_for_layout && !is_wholly_packed(*inner));
}

bool is_wholly_packed(const Record& record) {
  return record.has(Attr::Packed) &&
         std::none_of(record.fields.begin(), record.fields.end(), [](Field* field) { return resists_packing(*field); });
}

bool is_packed(const Field& field) {
  return field.has(Attr::Packed) || (field.record().has(Attr::Packed) && !resists_packing(field));
}

u32 type_alignment(const Field& field) {
  return field.attr_values->alignment_is_exact ? field.attr_values->alignment : align_of(field.type);
}

// The class of a member that may share its storage.
const Record* overlapping_class(const Field& field) {
  return field.has(Attr::NoUniqueAddress) ? field.type.record() : nullptr;
}

u64 end_of_subobjects(const Record& empty) {
  u64 end = 0;
  for (const Base& base : empty.bases) end = std::max(end, base.offset + base.type->size);
  for (const Field* field : empty.fields) {
    if (!field->is_bit_field) end = std::max(end, field->offset + field->type->size);
  }
  return end;
}

// What g++ reserves for such a member: its data, and of an empty virtual base only the subobjects.
u64 occupied_size(const Record& record) {
  u64 end = std::max(record.data_size, record.non_virtual_size);
  for (const Base& base : record.virtual_bases) {
    if (base.record().is_empty) end = std::max(end, base.offset + end_of_subobjects(base.record()));
  }
  return end;
}

// g++ passes on an empty class's alignment only if an attribute asked for it. Where unnamed bit-fields align, one of
// width 0 may be all that did.
bool asks_for_alignment(const Record& empty) {
  const auto base_asks = [](const Base& base) { return asks_for_alignment(base.record()); };
  const auto field_asks = [](const Field* field) {
    return field->attr_values->own_alignment || (field->type.record() && asks_for_alignment(*field->type.record()));
  };
  return empty.type->alignment > 1 &&
         (empty.attr_values->alignment || std::any_of(empty.bases.begin(), empty.bases.end(), base_asks) ||
          std::any_of(empty.fields.begin(), empty.fields.end(), field_asks));
}

bool takes_no_storage(const Field& field) {
  if (field.is_bit_field) return field.bit_width == 0;
  const Record* overlapping = overlapping_class(field);
  return overlapping && overlapping->is_empty;
}

struct EmptySubobject {
  const Record* record;
  u64 offset;
  bool operator==(const EmptySubobject&) const = default;

  struct Hash {
    u64 operator()(EmptySubobject empty) const { return hash_words(empty.record, empty.offset); }
  };
};

// Lists the subobjects of empty class type that start below a limit.
struct EmptyCollector {
  void add_base(const Record& record, u64 offset) {
    if (offset >= limit || !record.has_empty_class) return;
    if (record.is_empty) found.push_back({&record, offset});
    for (const Base& base : record.bases) {
      if (!base.is_virtual) add_base(base.record(), offset + base.offset);
    }
    for (const Field* field : record.fields) add_object(field->type, offset + field->offset);
  }

  void add_object(QualType type, u64 offset) {
    const Record* record = type.base_element().record();
    if (!record || record->type->size == 0 || !record->has_empty_class) return;
    for (const u64 end = std::min(limit, offset + size_of(type)); offset < end; offset += record->type->size) {
      add_base(*record, offset);
      for (const Base& base : record->virtual_bases) add_base(base.record(), offset + base.offset);
    }
  }

  u64 limit;
  SmallVector<EmptySubobject> found;
};

// It has a vtable pointer and no other data, apart from that of virtual bases.
bool is_nearly_empty(const Record& record) {
  u32 dynamic_bases = 0;
  for (const Base& base : record.bases) {
    if (base.is_virtual) continue;
    if (!base.record().is_empty) {
      if (!is_nearly_empty(base.record()) || ++dynamic_bases > 1) return false;
      continue;
    }
    EmptyCollector empties{kNoLimit};
    empties.add_base(base.record(), base.offset);
    if (std::any_of(empties.found.begin(), empties.found.end(), [](EmptySubobject e) { return e.offset != 0; }))
      return false;
  }
  return record.is_dynamic &&
         std::all_of(record.fields.begin(), record.fields.end(), [](Field* f) { return takes_no_storage(*f); });
}

class Layout {
 public:
  Layout(Record& record, bool is_cxx, const Target& target) : record_(record), is_cxx_(is_cxx), target_(target) {}

  bool run(Arena& arena);

 private:
  // A virtual base that is the primary base of another base, and so lies `offset` bytes into `host`.
  struct Claim {
    Base* base;
    const Base* host;
    u64 offset;
  };

  void collect_virtual_bases(Arena& arena);
  Base& virtual_base(const Record& record) const;
  void survey(const Record& record, const Base& host, u64 offset);
  void survey_virtual(const Record& record);
  bool is_claimed(const Base& base) const;
  Base* choose_primary_base();
  void place_bases();
  void place_base(Base& base);
  void set_offset(Base& base, u64 offset);
  void collect_empties(EmptyCollector& empties, const Base& base, u64 offset) const;
  template <class Collect>
  u64 find_room(bool is_empty, u64 first_free, u32 alignment, u32 step, Collect collect);
  void note_empties(const EmptyCollector& placed);
  void note_own_primaries(const Base& base);
  void place_field(Field& field);
  void place_bit_field(Field& field);
  void occupy(u64 offset, u64 size);
  void extend_to(u64 end);

  Record& record_;
  const bool is_cxx_;
  const Target& target_;
  u64 data_bits_ = 0;
  u64 size_ = 0;
  u32 alignment_ = 1;
  bool is_too_large_ = false;

  // Two empty subobjects of one type may not share an address. Those inside data matter only below `largest_empty_`,
  // since nothing but an empty class at offset 0 is ever put on top of data.
  tsl::robin_set<EmptySubobject, EmptySubobject::Hash> empties_;
  u64 empties_end_ = 0;
  u64 largest_empty_ = 0;
  SmallVector<Base*> graph_order_;  // the virtual bases, in inheritance graph order
  SmallVector<Claim> claims_;
};

bool Layout::run(Arena& arena) {
  bool is_pod = record_.is_pod_for_layout;
  if (is_cxx_) {
    for (const Field* field : record_.fields) {
      const Record* overlapping = overlapping_class(*field);
      if (field->has(Attr::NoUniqueAddress)) is_pod = false;
      if (overlapping && overlapping->is_empty) largest_empty_ = std::max(largest_empty_, overlapping->type->size);
    }
    collect_virtual_bases(arena);
    place_bases();
    record_.is_pod_for_layout = is_pod;
    record_.is_empty = !record_.is_dynamic && std::all_of(record_.bases.begin(), record_.bases.end(), [](Base& base) {
      return base.record().is_empty;
    }) && std::all_of(record_.fields.begin(), record_.fields.end(), [](Field* f) { return takes_no_storage(*f); });
  }
  for (Field* field : record_.fields) {
    if (record_.is_union()) data_bits_ = 0;
    field->is_bit_field ? place_bit_field(*field) : place_field(*field);
  }
  if (record_.is_union()) data_bits_ = size_ * 8;

  alignment_ = std::max(alignment_, record_.attr_values->alignment);
  record_.non_virtual_alignment = alignment_;
  record_.non_virtual_size = size_;
  for (Base* base : graph_order_) {
    if (!is_claimed(*base)) place_base(*base);
  }
  record_.data_size = bytes_for(data_bits_);

  size_ = align_up(std::max<u64>(size_, record_.is_empty), alignment_);
  if (record_.is_empty) {
    record_.non_virtual_size = record_.data_size = 0;
  } else if (is_pod) {
    record_.non_virtual_size = record_.data_size = size_;
  }
  TypeTable::complete(record_, size_, alignment_);
  return !is_too_large_;
}

void Layout::collect_virtual_bases(Arena& arena) {
  SmallVector<Base> bases;
  const auto add = [&](const Base& base) {
    if (std::none_of(bases.begin(), bases.end(), [&](const Base& known) { return known.type == base.type; })) {
      bases.push_back(base);
    }
  };
  for (const Base& base : record_.bases) {
    for (const Base& inherited : base.record().virtual_bases) add(inherited);
    if (base.is_virtual) add(base);
  }
  if (!bases.empty()) record_.virtual_bases = arena.copy(bases);
}

Base& Layout::virtual_base(const Record& record) const {
  return *std::find_if(record_.virtual_bases.begin(), record_.virtual_bases.end(),
                       [&](const Base& base) { return &base.record() == &record; });
}

// Walks the inheritance graph below a subobject, to order the virtual bases and find those that are primary.
void Layout::survey(const Record& record, const Base& host, u64 offset) {
  if (record.virtual_bases.empty()) return;
  if (record.primary_base_is_virtual) {
    Base& primary = virtual_base(*record.primary_base);
    if (!is_claimed(primary)) claims_.push_back({&primary, &host, offset});
  }
  for (const Base& base : record.bases) {
    base.is_virtual ? survey_virtual(base.record()) : survey(base.record(), host, offset + base.offset);
  }
}

void Layout::survey_virtual(const Record& record) {
  Base& base = virtual_base(record);
  if (contains(graph_order_, &base)) return;
  graph_order_.push_back(&base);
  survey(record, base, 0);
}

bool Layout::is_claimed(const Base& base) const {
  return std::any_of(claims_.begin(), claims_.end(), [&](const Claim& claim) { return claim.base == &base; });
}

Base* Layout::choose_primary_base() {
  for (Base& base : record_.bases) {
    if (!base.is_virtual && base.record().is_dynamic) return &base;
  }
  Base* chosen = nullptr;
  for (Base* base : graph_order_) {
    if (is_nearly_empty(base->record()) && (!chosen || (is_claimed(*chosen) && !is_claimed(*base)))) chosen = base;
  }
  if (!chosen) return nullptr;
  // The class's own claim overrides that of any base.
  for (Claim& claim : claims_) {
    if (claim.base == chosen) claim.host = nullptr;
  }
  claims_.push_back({chosen, nullptr, 0});
  return chosen;
}

void Layout::place_bases() {
  record_.is_dynamic = !record_.virtual_functions.empty() || !record_.virtual_bases.empty();
  for (const std::span<Base> bases : {record_.bases, record_.virtual_bases}) {
    for (const Base& base : bases) {
      record_.is_dynamic |= base.record().is_dynamic;
      if (base.record().is_empty) largest_empty_ = std::max(largest_empty_, base.type->size);
    }
  }
  for (const Base& base : record_.bases)
    base.is_virtual ? survey_virtual(base.record()) : survey(base.record(), base, 0);

  Base* primary = choose_primary_base();
  if (primary) {
    record_.primary_base = &primary->record();
    record_.primary_base_is_virtual = primary->is_virtual;
    place_base(*primary);
  } else if (record_.is_dynamic) {
    alignment_ = capped(is_wholly_packed(record_) ? 1 : kPointerSize, record_);
    occupy(0, kPointerSize);
  }
  for (Base& base : record_.bases) {
    if (!base.is_virtual && &base != primary) place_base(base);
  }
}

void Layout::place_base(Base& base) {
  const Record& record = base.record();
  const u32 alignment = record.is_empty ? record.non_virtual_alignment : capped(record.non_virtual_alignment, record_);
  set_offset(base, find_room(record.is_empty, bytes_for(data_bits_), alignment, record.non_virtual_alignment,
                             [&](EmptyCollector& empties, u64 offset) { collect_empties(empties, base, offset); }));
  note_own_primaries(base);
  if (!record.is_empty || asks_for_alignment(record)) alignment_ = std::max(alignment_, alignment);
  record.is_empty ? extend_to(base.offset + base.type->size) : occupy(base.offset, record.non_virtual_size);
}

void Layout::set_offset(Base& base, u64 offset) {
  base.offset = offset;
  for (Base& direct : record_.bases) {
    if (base.is_virtual && direct.is_virtual && direct.type == base.type) direct.offset = offset;
  }
  for (const Claim& claim : claims_) {
    if (claim.host == &base) set_offset(*claim.base, offset + claim.offset);
  }
}

void Layout::collect_empties(EmptyCollector& empties, const Base& base, u64 offset) const {
  empties.add_base(base.record(), offset);
  for (const Claim& claim : claims_) {
    if (claim.host == &base) collect_empties(empties, *claim.base, offset + claim.offset);
  }
}

// The first offset at which a component's empty subobjects, listed by `collect`, meet none of their own type.
template <class Collect>
u64 Layout::find_room(bool is_empty, u64 first_free, u32 alignment, u32 step, Collect collect) {
  const u64 after_data = align_up(first_free, alignment);
  if (largest_empty_ == 0 || record_.is_union()) return after_data;
  EmptyCollector own{empties_end_};
  collect(own, 0);
  const auto conflicts = [&](u64 offset) {
    return std::any_of(own.found.begin(), own.found.end(), [&](EmptySubobject empty) {
      return empties_.contains({empty.record, empty.offset + offset});
    });
  };
  u64 offset = 0;
  if (!is_empty || conflicts(0)) {
    for (offset = after_data; conflicts(offset);)
      offset = is_empty ? offset + step : align_up(offset + step, alignment);
  }
  EmptyCollector placed{is_empty ? kNoLimit : largest_empty_};
  collect(placed, offset);
  note_empties(placed);
  return offset;
}

void Layout::note_empties(const EmptyCollector& placed) {
  for (const EmptySubobject& empty : placed.found) empties_end_ = std::max(empties_end_, empty.offset + 1);
  empties_.insert(placed.found.begin(), placed.found.end());
}

// g++ keeps clear of the primary virtual bases that the base has when it stands alone, even if it has lost them here.
void Layout::note_own_primaries(const Base& base) {
  EmptyCollector placed{largest_empty_};
  for (const Base& inner : base.record().virtual_bases) {
    if (inner.record().is_dynamic && inner.offset < base.record().non_virtual_size)
      placed.add_base(inner.record(), base.offset + inner.offset);
  }
  note_empties(placed);
}

void Layout::place_field(Field& field) {
  const bool is_empty = takes_no_storage(field);
  // g++ places an empty member as it would a base. Its own attributes say only how far it moves from a conflict.
  const u32 alignment = is_empty ? field.type->alignment : field_alignment(field);
  const u32 requested = is_empty ? field.attr_values->own_alignment : 0;
  const u32 step = !requested ? align_of(field.type) : is_packed(field) ? requested : align_of(field, field.type);
  // It may also share the byte in which a bit-field ends.
  const u64 first_free = is_empty ? data_bits_ / 8 : bytes_for(data_bits_);
  field.offset = find_room(is_empty, first_free, alignment, step,
                           [&](EmptyCollector& empties, u64 offset) { empties.add_object(field.type, offset); });
  if (!is_empty || requested || asks_for_alignment(*field.type.record()))
    alignment_ = std::max({alignment_, alignment, requested, field_alignment(field)});
  if (is_empty) return extend_to(field.offset + field.type->size);
  const Record* overlapping = overlapping_class(field);
  occupy(field.offset, overlapping ? occupied_size(*overlapping) : size_of(field.type));
}

void Layout::place_bit_field(Field& field) {
  constexpr u32 kWidestInteger = 128;
  const u64 type_bits = field.type->size * 8;
  const u64 unit = u64{type_alignment(field)} * 8;
  const u32 requested = field.attr_values->own_alignment;
  const bool packed = is_packed(field);
  u64 position = data_bits_;
  if (field.bit_width == 0) {
    position = align_up(position, std::max(unit, u64{requested} * 8));
    if (target_.unnamed_bit_fields_align) alignment_ = std::max({alignment_, type_alignment(field), requested});
  } else if (field.bit_width > type_bits) {
    // C++ lays it out as the widest integer that fits in it, followed by padding.
    const u32 natural = std::bit_floor(std::min(field.bit_width, kWidestInteger)) / 8;
    const u32 alignment = capped(std::max(packed ? 1 : natural, requested), record_);
    position = align_up(position, u64{alignment} * 8);
    alignment_ = std::max(alignment_, alignment);
  } else {
    if (requested) position = align_up(position, u64{capped(requested, record_)} * 8);
    const bool straddles = (position % unit + field.bit_width + unit - 1) / unit > type_bits / unit;
    if (straddles && !packed && !record_.max_field_alignment) position = align_up(position, unit);
    const u32 natural = packed && !record_.max_field_alignment ? 1 : type_alignment(field);
    if (field.name || target_.unnamed_bit_fields_align)
      alignment_ = std::max(alignment_, capped(std::max(natural, requested), record_));
  }
  field.offset = position / 8;
  field.bit_offset = position % 8;
  data_bits_ = position + field.bit_width;
  extend_to(bytes_for(data_bits_));
}

void Layout::occupy(u64 offset, u64 size) {
  const u64 end = offset + std::min(size, kMaxRecordSize + 1);
  data_bits_ = std::min(end, kMaxRecordSize) * 8;
  extend_to(end);
}

void Layout::extend_to(u64 end) {
  is_too_large_ |= end > kMaxRecordSize;
  size_ = std::max(size_, std::min(end, kMaxRecordSize));
}

void summarize_parts(Record& record) {
  const auto take_in = [&](const Record& part) {
    record.has_mutable_member |= part.has_mutable_member;
    record.has_data_member_pointer |= part.has_data_member_pointer;
    record.has_empty_class |= part.has_empty_class;
    record.has_array |= part.has_array;
    record.has_buffer |= part.has_buffer;
    record.depth = std::max(record.depth, part.depth + 1);
  };
  record.has_empty_class = record.is_empty;
  for (const Base& base : record.bases) take_in(base.record());
  for (const Field* field : record.fields) {
    record.has_mutable_member |= field->is_mutable;
    if (field->type->is_real()) continue;
    record.has_data_member_pointer |= has_data_member_pointer(field->type);
    record.has_array |= field->type->is_array();
    record.has_buffer |= is_buffer(field->type);
    if (const Record* part = field->type.base_element().record()) take_in(*part);
  }
}

}  // namespace

bool lay_out(Record& record, Arena& arena, bool is_cxx, const Target& target) {
  const bool fits = Layout(record, is_cxx, target).run(arena);
  summarize_parts(record);
  return fits;
}

u32 field_alignment(const Field& field) {
  const u32 alignment = is_packed(field) ? field.attr_values->own_alignment : align_of(field, field.type);
  return capped(std::max<u32>(alignment, 1), field.record());
}

}  // namespace quern
