#include "lower/itanium/class_tables.h"

namespace quern::lower {
namespace {

constexpr i64 kEntrySize = 8;
// The offset to the top and the type_info lie between the other offsets and the address point.
constexpr i64 kFirstOffsetSlot = -3;

constexpr i64 offset_slot(u64 index) { return (kFirstOffsetSlot - static_cast<i64>(index)) * kEntrySize; }

bool has_virtual_bases(const Record& record) { return !record.virtual_bases.empty(); }

// The offset of `base` in `derived`, by a path with no virtual step.
std::optional<u64> non_virtual_offset(const Record& derived, const Record& base) {
  if (&derived == &base) return 0;
  for (const Base& direct : derived.bases) {
    if (direct.is_virtual) continue;
    if (const std::optional<u64> inner = non_virtual_offset(direct.record(), base)) return direct.offset + *inner;
  }
  return std::nullopt;
}

}  // namespace

i64 VtableGroup::address_point(u64 subobject) const {
  for (const AddressPoint& point : address_points) {
    if (point.subobject == subobject) return point.offset;
  }
  QUERN_UNREACHABLE("a subobject without a vtable");
}

// Equal for two functions exactly when one would override the other.
struct ClassTables::Key {
  const Name* name;
  const Type* type;
  bool operator==(const Key&) const = default;
  bool operator<(const Key& other) const { return std::pair(name, type) < std::pair(other.name, other.type); }
};

struct ClassTables::Declared {
  Key key;
  const Function* function;
  u32 slot;
};

// A function entry of a primary vtable. `function` is the last one along the primary bases that is called through it.
struct ClassTables::Slot {
  Key key;
  const Function* function;
  Variant variant;
};

// An entry before the offset to the top: the offset of a virtual base, or a vcall offset.
struct ClassTables::Offset {
  const Record* virtual_base;
  Key key;
  const Subobject* declarer;
};

// Only dynamic classes have one.
struct ClassTables::Subobject {
  struct Link {
    Subobject* derived;
    const Link* next;
  };

  const Record* record;
  u64 offset;
  bool is_virtual;
  const Subobject* anchor = nullptr;  // the virtual base or the root that holds it with no virtual step between
  std::span<Subobject*> bases = {};
  const Subobject* primary = nullptr;
  const Link* derived = nullptr;
  u32 rank = 0;  // higher than that of any of its bases
  mutable u32 visit = 0;

  bool is_in_virtual_base() const { return anchor->is_virtual; }
  bool is_non_virtual_primary() const { return !is_virtual && derived && derived->derived->primary == this; }
};

struct ClassTables::Info {
  std::span<Declared> declared;  // sorted by key
  std::span<const Slot> slots;
  std::optional<std::span<const Offset>> offsets;  // as a virtual base; otherwise it has only the first ones
  std::span<const VtablePointer> pointers;
  const VtableGroup* vtable = nullptr;
  const Vtt* vtt = nullptr;
  const Hierarchy* hierarchy = nullptr;
};

// The subobjects of `record`, placed as they are when it lies at `offset` in an object of class `complete`.
class ClassTables::Hierarchy {
 public:
  Hierarchy(ClassTables& tables, const Record& record, u64 offset, const Record& complete)
      : tables_(tables), complete_(complete) {
    SmallVector<Subobject*, 16> all, shared;
    add(record, offset, false, nullptr, all, shared);
    all_ = tables.arena_.copy(all);
  }

  static const Hierarchy& of(ClassTables& tables, const Record& record) {
    Info& info = tables.info(record);
    if (!info.hierarchy) info.hierarchy = tables.arena_.make<Hierarchy>(tables, record, u64{0}, record);
    return *info.hierarchy;
  }

  // In inheritance graph order.
  std::span<Subobject* const> all() const { return all_; }
  const Subobject& root() const { return *all_[0]; }
  const Record& complete() const { return complete_; }

  // The most derived subobject around `start` that declares the function.
  std::pair<const Subobject*, const Function*> final_overrider(const Subobject& start, Key key) const {
    std::pair<const Subobject*, const Function*> best{};
    SmallVector<const Subobject*, 16> pending{&start};
    ++visit_;
    while (!pending.empty()) {
      const Subobject* next = pending.pop_back();
      if (std::exchange(next->visit, visit_) == visit_) continue;
      const Declared* declared =
          !best.first || next->rank > best.first->rank ? tables_.find_declared(*next->record, key) : nullptr;
      if (declared) best = {next, declared->function};
      for (const Subobject::Link* link = next->derived; link; link = link->next) pending.push_back(link->derived);
    }
    return best;
  }

  // What precedes the offset to the top in the subobject's vtable, from the nearest entry on (2.5.3).
  void add_offsets(const Subobject& subobject, bool is_virtual, SmallVector<Offset, 16>& offsets) const {
    if (subobject.primary) add_offsets(*subobject.primary, subobject.primary->is_virtual, offsets);
    add_virtual_base_offsets(*subobject.record, offsets);
    if (is_virtual) add_call_offsets(subobject, offsets);
  }

 private:
  Subobject* add(const Record& record, u64 offset, bool is_virtual, const Subobject* anchor,
                 SmallVector<Subobject*, 16>& all, SmallVector<Subobject*, 16>& shared) {
    Arena& arena = tables_.arena_;
    Subobject* subobject = all.push_back(arena.make<Subobject>(&record, offset, is_virtual));
    subobject->anchor = anchor ? anchor : subobject;
    if (is_virtual) shared.push_back(subobject);
    const auto find_shared = [&](const Record* base) -> Subobject* {
      const auto found = std::find_if(shared.begin(), shared.end(), [&](Subobject* s) { return s->record == base; });
      return found == shared.end() ? nullptr : *found;
    };
    SmallVector<Subobject*> bases;
    for (const Base& base : record.bases) {
      const Record& inner = base.record();
      if (!inner.is_dynamic) continue;
      Subobject* child = base.is_virtual ? find_shared(&inner) : nullptr;
      if (!child) {
        child = base.is_virtual ? add(inner, virtual_base_offset(complete_, inner), true, nullptr, all, shared)
                                : add(inner, offset + base.offset, false, subobject->anchor, all, shared);
      }
      child->derived = arena.make<Subobject::Link>(subobject, child->derived);
      bases.push_back(child);
      if (!base.is_virtual && !record.primary_base_is_virtual && record.primary_base == &inner)
        subobject->primary = child;
    }
    if (record.primary_base_is_virtual) subobject->primary = find_shared(record.primary_base);
    subobject->bases = arena.copy(bases);
    subobject->rank = next_rank_++;
    return subobject;
  }

  static void add_virtual_base_offsets(const Record& record, SmallVector<Offset, 16>& offsets) {
    const auto is_listed = [&](const Base& base) {
      return std::any_of(offsets.begin(), offsets.end(),
                         [&](const Offset& entry) { return entry.virtual_base == &base.record(); });
    };
    if (std::all_of(record.virtual_bases.begin(), record.virtual_bases.end(), is_listed)) return;
    for (const Base& base : record.bases) {
      if (base.is_virtual && !is_listed(base)) offsets.push_back({&base.record()});
      add_virtual_base_offsets(base.record(), offsets);
    }
  }

  void add_call_offsets(const Subobject& subobject, SmallVector<Offset, 16>& offsets) const {
    if (subobject.primary && !subobject.primary->is_virtual) add_call_offsets(*subobject.primary, offsets);
    for (const Function* function : subobject.record->virtual_functions) {
      if (function->is_consteval) continue;
      const Key key = tables_.key_of(*function);
      const auto is_same = [&](const Offset& entry) { return !entry.virtual_base && entry.key == key; };
      if (std::none_of(offsets.begin(), offsets.end(), is_same)) offsets.push_back({nullptr, key, &subobject});
    }
    for (const Subobject* base : subobject.bases) {
      if (!base->is_virtual && base != subobject.primary) add_call_offsets(*base, offsets);
    }
  }

  ClassTables& tables_;
  const Record& complete_;
  std::span<Subobject*> all_;
  u32 next_rank_ = 0;
  mutable u32 visit_ = 0;
};

namespace {

// The subobject along the primary bases that declares the function.
template <class Subobject>
const Subobject& declarer_of(const Subobject& subobject, const Function& function) {
  const Subobject* declarer = &subobject;
  while (declarer->record != function.parent) declarer = declarer->primary;
  return *declarer;
}

}  // namespace

class ClassTables::GroupBuilder {
 public:
  GroupBuilder(ClassTables& tables, const Hierarchy& hierarchy)
      : tables_(tables), hierarchy_(hierarchy), is_construction_(hierarchy.root().record != &hierarchy.complete()) {}

  VtableGroup build() {
    const Subobject& root = hierarchy_.root();
    add_vtables(root, true);
    for (const Subobject* base : hierarchy_.all()) {
      if (base->is_virtual) add_vtables(*base, !shares_vtable(*base));
    }
    return {root.record, root.offset, tables_.arena_.copy(entries_), tables_.arena_.copy(address_points_)};
  }

 private:
  bool shares_vtable(const Subobject& base) const {
    return std::any_of(hierarchy_.all().begin(), hierarchy_.all().end(),
                       [&](const Subobject* other) { return other->primary == &base && other->offset == base.offset; });
  }

  void add_vtables(const Subobject& subobject, bool has_own) {
    if (has_own) add_vtable(subobject);
    for (const Subobject* base : subobject.bases) {
      // Under construction, a base that no virtual base concerns keeps the vtable that it has in the class itself.
      if (base->is_virtual || (is_construction_ && !base->is_in_virtual_base() && !has_virtual_bases(*base->record)))
        continue;
      add_vtables(*base, base != subobject.primary);
    }
  }

  void add_number(i64 number) { entries_.push_back({.number = number}); }

  void add_vtable(const Subobject& subobject) {
    SmallVector<Offset, 16> offsets;
    hierarchy_.add_offsets(subobject, subobject.is_virtual, offsets);
    while (!offsets.empty()) {
      const Offset entry = offsets.pop_back();
      const u64 target = entry.virtual_base ? virtual_base_offset(hierarchy_.complete(), *entry.virtual_base)
                                            : hierarchy_.final_overrider(*entry.declarer, entry.key).first->offset;
      add_number(target - subobject.offset);
    }
    add_number(hierarchy_.root().offset - subobject.offset);
    entries_.push_back({VtableEntry::Kind::TypeInfo});
    address_points_.push_back({subobject.offset, entries_.size() * kEntrySize});
    for (u32 index = 0; index < tables_.info(*subobject.record).slots.size(); ++index) add_function(subobject, index);
  }

  void add_function(const Subobject& subobject, u32 index) {
    const Slot& slot = tables_.info(*subobject.record).slots[index];
    const auto [place, overrider] = hierarchy_.final_overrider(declarer_of(subobject, *slot.function), slot.key);
    const Subobject& declarer = tables_.called_through(subobject, index, *overrider);
    // No call goes through the entries of a primary base that lies elsewhere, or destroys an unfinished object.
    const bool is_unfinished = is_construction_ || hierarchy_.root().record->is_abstract;
    const bool is_destructor = overrider->function_kind == FunctionKind::Destructor;
    if (declarer.offset != subobject.offset || (is_destructor && is_unfinished && !overrider->is_pure))
      return add_number(0);
    Thunk thunk = tables_.thunk_for(declarer, slot, *place, *overrider);
    if (place->offset == declarer.offset && !thunk.result.is_needed()) thunk = {};
    entries_.push_back({VtableEntry::Kind::Function, slot.variant, 0, overrider, thunk});
  }

  ClassTables& tables_;
  const Hierarchy& hierarchy_;
  const bool is_construction_;
  SmallVector<VtableEntry, 16> entries_;
  SmallVector<VtableGroup::AddressPoint> address_points_;
};

namespace {

// Whether a subobject other than the root has an entry among the secondary virtual pointers of a VTT.
template <class Subobject>
bool is_in_vtt(const Subobject& subobject) {
  return (subobject.is_in_virtual_base() || has_virtual_bases(*subobject.record)) &&
         !subobject.is_non_virtual_primary();
}

}  // namespace

class ClassTables::VttBuilder {
 public:
  VttBuilder(ClassTables& tables, const Record& record) : tables_(tables), record_(record) {}

  Vtt build() {
    const Hierarchy& hierarchy = Hierarchy::of(tables_, record_);
    add_part(hierarchy, tables_.vtable(record_));
    for (const Subobject* base : hierarchy.all()) {
      if (base->is_virtual) add_base(*base, true);
    }
    Arena& arena = tables_.arena_;
    return {arena.copy(groups_), arena.copy(entries_), arena.copy(parts_)};
  }

 private:
  void add_base(const Subobject& base, bool is_listed) {
    if (!has_virtual_bases(*base.record)) return;
    if (is_listed) parts_.push_back({base.record, base.is_virtual, entries_.size()});
    const Hierarchy hierarchy(tables_, *base.record, base.offset, record_);
    add_part(hierarchy, GroupBuilder(tables_, hierarchy).build());
  }

  void add_part(const Hierarchy& hierarchy, const VtableGroup& group) {
    const u32 index = groups_.size();
    groups_.push_back(group);
    entries_.push_back({index, group.address_point(hierarchy.root().offset)});
    for (const Subobject* base : hierarchy.root().bases) {
      if (!base->is_virtual) add_base(*base, index == 0);
    }
    for (const Subobject* base : hierarchy.all().subspan(1)) {
      if (is_in_vtt(*base)) entries_.push_back({index, group.address_point(base->offset)});
    }
  }

  ClassTables& tables_;
  const Record& record_;
  SmallVector<VtableGroup> groups_;
  SmallVector<Vtt::Entry, 16> entries_;
  SmallVector<Vtt::Part> parts_;
};

ClassTables::Key ClassTables::key_of(const Function& function) {
  if (function.function_kind == FunctionKind::Destructor) return {};
  const FunctionType& type = function.signature();
  FunctionFlags flags = type.flags;
  flags.is_noexcept = false;
  flags.this_qualifiers &= ~kRestrict;
  const bool is_conversion = function.function_kind == FunctionKind::Conversion;
  return {is_conversion ? nullptr : function.name,
          types_.function(is_conversion ? type.result : types_.void_type(), type.params, flags).type()};
}

ClassTables::Info& ClassTables::info(const Record& record) {
  if (record.lowered != 0) return *infos_[record.lowered - 1];
  Info& info = *infos_.push_back(arena_.make<Info>());
  record.lowered = infos_.size();
  assign_slots(record, info);
  return info;
}

// A function takes over the slot of the one that it overrides in the primary base, unless its result needs adjusting.
void ClassTables::assign_slots(const Record& record, Info& own) {
  SmallVector<Slot, 32> slots;
  if (record.primary_base) slots.append(info(*record.primary_base).slots);
  SmallVector<Declared, 32> declared;
  for (const Function* function : record.virtual_functions) {
    if (function->is_consteval) continue;  // it is never called at run time
    const Key key = key_of(*function);
    const Declared* overridden = nullptr;
    for (const Record* base = record.primary_base; base && !overridden; base = base->primary_base) {
      overridden = find_declared(*base, key);
    }
    const bool shares = overridden && !result_adjustment(*function, *overridden->function).is_needed();
    const u32 slot = shares ? overridden->slot : slots.size();
    const bool is_destructor = function->function_kind == FunctionKind::Destructor;
    if (!shares) slots.extend(is_destructor ? 2 : 1);
    slots[slot] = {key, function, Variant::Complete};
    if (is_destructor) slots[slot + 1] = {key, function, Variant::Deleting};
    declared.push_back({key, function, slot});
  }
  std::sort(declared.begin(), declared.end(), [](const Declared& a, const Declared& b) { return a.key < b.key; });
  own.declared = arena_.copy(declared);
  own.slots = arena_.copy(slots);
}

const ClassTables::Declared* ClassTables::find_declared(const Record& record, Key key) {
  const std::span<const Declared> declared = info(record).declared;
  const auto found = std::lower_bound(declared.begin(), declared.end(), key,
                                      [](const Declared& entry, Key sought) { return entry.key < sought; });
  return found != declared.end() && found->key == key ? &*found : nullptr;
}

std::span<const ClassTables::Offset> ClassTables::offsets(const Record& record) {
  Info& own = info(record);
  if (!own.offsets) {
    const Hierarchy& hierarchy = Hierarchy::of(*this, record);
    SmallVector<Offset, 16> offsets;
    hierarchy.add_offsets(hierarchy.root(), true, offsets);
    own.offsets = arena_.copy(offsets);
  }
  return *own.offsets;
}

i64 ClassTables::slot_offset(const Function& function, Variant variant) {
  return (find_declared(*function.owner(), key_of(function))->slot + (variant == Variant::Deleting)) * kEntrySize;
}

i64 ClassTables::virtual_base_slot(const Record& record, const Record& base) {
  const std::span<const Offset> entries = offsets(record);
  const auto found =
      std::find_if(entries.begin(), entries.end(), [&](const Offset& entry) { return entry.virtual_base == &base; });
  return offset_slot(found - entries.begin());
}

Adjustment ClassTables::result_adjustment(const Function& overrider, const Function& overridden) {
  const QualType given = overrider.signature().result, wanted = overridden.signature().result;
  if (given == wanted || !(given->is_pointer() || given->is_reference())) return {};
  const Record& derived = *given.pointee().record();
  const Record& base = *wanted.pointee().record();
  if (const std::optional<u64> offset = non_virtual_offset(derived, base)) return {static_cast<i64>(*offset)};
  for (const Base& shared : derived.virtual_bases) {
    if (const std::optional<u64> offset = non_virtual_offset(shared.record(), base)) {
      return {static_cast<i64>(*offset), virtual_base_slot(derived, shared.record())};
    }
  }
  QUERN_UNREACHABLE("a result that is not covariant");
}

// The subobject that `this` is taken to point to when a call goes through the slot. Where the result needs adjusting,
// g++ takes the first primary base that does not adjust it there itself, and the name of the thunk depends on that.
const ClassTables::Subobject& ClassTables::called_through(const Subobject& subobject, u32 index,
                                                          const Function& overrider) {
  const Slot& slot = info(*subobject.record).slots[index];
  if (!result_adjustment(overrider, *slot.function).is_needed()) return declarer_of(subobject, *slot.function);
  const auto adjusts = [&](const Record& record) {
    const Hierarchy& own = Hierarchy::of(*this, record);
    const Function& used = *own.final_overrider(declarer_of(own.root(), *slot.function), slot.key).second;
    return result_adjustment(used, *slot.function).is_needed();
  };
  const Subobject* base = &subobject;
  while (!find_declared(*base->record, slot.key)) base = base->primary;
  while (adjusts(*base->record)) base = base->primary;
  return *base;
}

// Past a virtual base the distance depends on the complete object, and is read from that base's vtable.
Thunk ClassTables::thunk_for(const Subobject& from, const Slot& slot, const Subobject& to, const Function& overrider) {
  Thunk thunk{{}, result_adjustment(overrider, *slot.function)};
  if (from.anchor == to.anchor) {
    thunk.self.fixed = to.offset - from.offset;
    return thunk;
  }
  const std::span<const Offset> entries = offsets(*from.anchor->record);
  const auto found = std::find_if(entries.begin(), entries.end(),
                                  [&](const Offset& entry) { return !entry.virtual_base && entry.key == slot.key; });
  thunk.self = {static_cast<i64>(from.anchor->offset - from.offset), offset_slot(found - entries.begin())};
  return thunk;
}

SmallVector<Thunk, 4> ClassTables::thunks(const Function& function) {
  SmallVector<Thunk, 4> thunks;
  const Record& record = *function.owner();
  if (record.bases.empty()) return thunks;
  const Hierarchy& hierarchy = Hierarchy::of(*this, record);
  const Key key = key_of(function);
  for (const Subobject* subobject : hierarchy.all()) {
    if (subobject->is_non_virtual_primary()) continue;
    const std::span<const Slot> slots = info(*subobject->record).slots;
    for (u32 index = 0; index < slots.size(); ++index) {
      if (slots[index].key != key) continue;
      const Thunk thunk =
          thunk_for(called_through(*subobject, index, function), slots[index], hierarchy.root(), function);
      // g++ also defines the one that only adjusts the result.
      for (const Thunk wanted : {thunk, Thunk{{}, thunk.result}}) {
        if (wanted.is_needed() && !contains(thunks, wanted)) thunks.push_back(wanted);
      }
    }
  }
  return thunks;
}

const VtableGroup& ClassTables::vtable(const Record& record) {
  Info& own = info(record);
  if (!own.vtable) own.vtable = arena_.make<VtableGroup>(GroupBuilder(*this, Hierarchy::of(*this, record)).build());
  return *own.vtable;
}

const Vtt& ClassTables::vtt(const Record& record) {
  Info& own = info(record);
  if (!own.vtt) own.vtt = arena_.make<Vtt>(VttBuilder(*this, record).build());
  return *own.vtt;
}

std::span<const VtablePointer> ClassTables::vtable_pointers(const Record& record) {
  Info& own = info(record);
  if (!own.pointers.empty()) return own.pointers;
  const Hierarchy& hierarchy = Hierarchy::of(*this, record);
  u32 vtt_index = 0;
  if (has_virtual_bases(record)) {
    // The secondary virtual pointers are the last entries of the class's own group.
    const std::span<const Vtt::Entry> entries = vtt(record).entries;
    const auto secondary = std::find_if(entries.begin() + 1, entries.end(), [](Vtt::Entry e) { return e.group == 0; });
    vtt_index = secondary - entries.begin();
  }
  SmallVector<VtablePointer> pointers{{0, nullptr, 0, 0}};
  for (const Subobject* base : hierarchy.all().subspan(1)) {
    if (base->is_non_virtual_primary()) continue;
    pointers.push_back({base->offset, base->is_in_virtual_base() ? base->anchor->record : nullptr,
                        base->offset - base->anchor->offset,
                        is_in_vtt(*base) ? vtt_index++ : VtablePointer::kNotInVtt});
  }
  return own.pointers = arena_.copy(pointers);
}

}  // namespace quern::lower
