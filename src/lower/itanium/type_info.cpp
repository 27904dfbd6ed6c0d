// The std::type_info objects of types (Itanium C++ ABI, 2.9).
#include "lower/unit.h"

namespace quern::lower {
namespace {

// __pbase_type_info::__flags
enum PointeeFlag : u32 {
  kPointeeIncomplete = 0x8,
  kOwnerIncomplete = 0x10,
  kPointeeNoexcept = 0x40,
};

// __vmi_class_type_info::__flags
enum ClassFlag : u32 { kHasRepeatedBase = 1, kIsDiamond = 2 };

// __base_class_type_info::__offset_flags
enum BaseFlag : i64 { kVirtualBase = 1, kPublicBase = 2, kBaseOffsetUnit = 256 };

// libstdc++ has those of the fundamental types, and of pointers to them and to them as const.
bool is_in_library(QualType type) {
  if (type->is_pointer() && (type.pointee().qualifiers() & ~kConst) == 0) type = type.pointee();
  if (type->is_enum() || type->kind == TypeKind::Float16) return false;
  return type->between(TypeKind::Void, TypeKind::Float128);
}

bool leads_to_incomplete_class(QualType type) {
  for (;; type = type.pointee()) {
    if (const Record* record = type.record()) return !record->is_complete;
    if (type->is_member_pointer() && leads_to_incomplete_class(type->as<MemberPointerType>().owner)) return true;
    if (!type->is_pointer() && !type->is_member_pointer()) return false;
  }
}

class RepeatedBases {
 public:
  u32 flags = 0;

  void visit(const Record& record) {
    for (const Base& base : record.bases) {
      const Record* inner = &base.record();
      const auto holds = [&](const auto& list) { return contains(list, inner); };
      if (base.is_virtual && holds(shared_)) {
        flags |= kIsDiamond;
        continue;
      }
      const bool was_plain = holds(plain_);
      if (was_plain || holds(shared_)) flags |= kHasRepeatedBase;
      if (base.is_virtual || !was_plain) (base.is_virtual ? shared_ : plain_).push_back(inner);
      // Another walk through a repeated base can find only that its virtual bases are shared.
      if (was_plain && !inner->virtual_bases.empty()) flags |= kIsDiamond;
      if (!was_plain) visit(*inner);
    }
  }

 private:
  SmallVector<const Record*, 16> plain_;
  SmallVector<const Record*, 16> shared_;
};

std::string_view class_vtable(QualType type) {
  switch (type->kind) {
  case TypeKind::Pointer: return "_ZTVN10__cxxabiv119__pointer_type_infoE";
  case TypeKind::MemberPointer: return "_ZTVN10__cxxabiv129__pointer_to_member_type_infoE";
  case TypeKind::Array: return "_ZTVN10__cxxabiv117__array_type_infoE";
  case TypeKind::Function: return "_ZTVN10__cxxabiv120__function_type_infoE";
  case TypeKind::Enum: return "_ZTVN10__cxxabiv116__enum_type_infoE";
  case TypeKind::Record: return "_ZTVN10__cxxabiv117__class_type_infoE";
  default: return "_ZTVN10__cxxabiv123__fundamental_type_infoE";
  }
}

constexpr i64 kAddressPoint = 2 * kPointerSize;

}  // namespace

// The definition waits for the end of the file, where it is known whether a class is complete, and dynamic.
GlobalId Unit::type_info(QualType type) {
  if (!type->is_array()) type = type.unqualified();
  const u32 known = module.global_count();
  const GlobalId global = named_global(mangler_.special("TI", type));
  if (global.index >= known && !is_in_library(type)) pending_type_info_.push_back(type);
  return global;
}

void Unit::define_pending_type_info() {
  while (!pending_type_info_.empty()) {
    const QualType type = pending_type_info_.pop_back();
    Record* record = type.record();
    if (record && record->is_complete && record->is_dynamic && language.rtti) {
      demand_->need_vtable(*record);
    } else {
      define_type_info(type, leads_to_incomplete_class(type) ? Linkage::Internal : Linkage::Vague);
    }
  }
}

void Unit::define_type_info(QualType type, Linkage linkage) {
  const GlobalId global = named_global(mangler_.special("TI", type));
  const GlobalId name = named_global(mangler_.special("TS", type));
  share_linkage(global, type, linkage);
  share_linkage(name, type, linkage);
  // libstdc++ compares a name that starts with `*` by its address.
  std::string text = visibilities_.is_private(type) ? "*" : "";
  text += module[name].name.substr(std::string_view("_ZTS").size());
  module[name].size = text.size() + 1;
  module[name].attributes |= ir::kAttrConstant;
  define_data(name, {text});

  Words words;
  const Record* record = type.record();
  if (record && record->is_complete && !record->bases.empty()) {
    describe_class(*record, words, name);
    return define_words(global, words);
  }
  words.add(named_global(class_vtable(type)), kAddressPoint);
  words.add(name);
  if (type->is_pointer() || type->is_member_pointer()) {
    QualType pointee = type.pointee();
    i64 flags = pointee.qualifiers() & (kConst | kVolatile | kRestrict);
    if (leads_to_incomplete_class(pointee)) flags |= kPointeeIncomplete;
    if (const auto* function = pointee->try_as<FunctionType>(); function && function->flags.is_noexcept) {
      FunctionFlags plain = function->flags;
      plain.is_noexcept = false;
      pointee = type_table_->function(function->result, function->params, plain);
      flags |= kPointeeNoexcept;
    }
    const QualType owner = type->is_member_pointer() ? type->as<MemberPointerType>().owner : QualType();
    if (owner && leads_to_incomplete_class(owner)) flags |= kOwnerIncomplete;
    words.add(flags);
    words.add(type_info(pointee.unqualified()));
    if (owner) words.add(type_info(owner));
  }
  define_words(global, words);
}

void Unit::describe_class(const Record& record, Words& words, GlobalId name) {
  const Base& first = record.bases[0];
  const bool is_single =
      record.bases.size() == 1 && !first.is_virtual && first.access == Access::Public && first.offset == 0;
  words.add(named_global(is_single ? "_ZTVN10__cxxabiv120__si_class_type_infoE"
                                   : "_ZTVN10__cxxabiv121__vmi_class_type_infoE"),
            kAddressPoint);
  words.add(name);
  if (is_single) return words.add(type_info(first.type));
  RepeatedBases repeated;
  repeated.visit(record);
  words.add(static_cast<i64>(record.bases.size() << 32 | repeated.flags));
  for (const Base& base : record.bases) {
    const i64 offset = base.is_virtual ? class_tables_->virtual_base_slot(record, base.record()) : base.offset;
    words.add(type_info(base.type));
    words.add(offset * kBaseOffsetUnit | (base.is_virtual ? kVirtualBase : i64{0}) |
              (base.access == Access::Public ? kPublicBase : i64{0}));
  }
}

}  // namespace quern::lower
