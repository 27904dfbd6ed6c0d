// The contents of variables with static storage, of string literals and of other constant objects.
#include "base/bytes.h"
#include "base/limits.h"
#include "lower/function_lowering.h"

namespace quern::lower {
namespace {

bool has_mutable_member(QualType type) {
  const Record* record = type.base_element().record();
  return record && record->has_mutable_member;
}

bool is_read_only(QualType type) {
  return type->is_reference() ||
         (type.is_const() && !type.is_volatile() && !type.is_atomic() && !has_mutable_member(type));
}

// Whether the only null character is the last, so that the linker may merge the string with others.
bool is_plain_string(std::string_view bytes, u32 unit_size) {
  if (unit_size == 1) return !bytes.empty() && bytes.find('\0') == bytes.size() - 1;
  const std::string_view null("\0\0\0\0", unit_size);
  u64 offset = 0;
  while (offset < bytes.size() && bytes.substr(offset, unit_size) != null) offset += unit_size;
  return offset + unit_size == bytes.size();
}

// A null pointer to a data member is all ones. `bytes` grows as far as the last of them.
void set_null_member_pointers(QualType type, u64 offset, bool is_complete, std::string& bytes) {
  if (!has_data_member_pointer(type)) return;
  if (type->is_member_pointer()) {
    bytes.resize(std::max<u64>(bytes.size(), offset + kPointerSize));
    std::fill_n(bytes.begin() + offset, kPointerSize, '\xff');
  } else if (type->is_array()) {
    const QualType element = type.base_element();
    for (u64 done = 0; done < size_of(type); done += element->size)
      set_null_member_pointers(element, offset + done, true, bytes);
  } else {
    for_each_zeroed_part(*type.record(), is_complete, [&](QualType part, u64 at, bool is_base) {
      set_null_member_pointers(part, offset + at, !is_base, bytes);
    });
  }
}

}  // namespace

std::optional<u128> constant_bits(const Variable& variable) {
  const QualType type = variable.type;
  if (!type.is_const() || type.is_volatile() || shape_of(type) != Shape::Scalar || variable.has(Attr::Weak) ||
      !variable.value->relocations.empty()) {
    return std::nullopt;
  }
  u128 bits = 0;
  const std::string_view bytes = variable.value->bytes;
  std::copy(bytes.begin(), bytes.end(), reinterpret_cast<char*>(&bits));
  return bits;
}

GlobalId Unit::string(std::string_view bytes, u32 unit_size) {
  GlobalTable::Entry& entry = strings_[std::countr_zero(unit_size)].find(bytes);
  if (entry.global) return entry.global;
  entry.key = keep(bytes);
  entry.global =
      module.add_global({.linkage = ir::Linkage::Private,
                         .string_char_size = static_cast<u8>(is_plain_string(bytes, unit_size) ? unit_size : 0),
                         .attributes = ir::kAttrConstant,
                         .alignment = unit_size,
                         .size = bytes.size()});
  output.define_variable(entry.global, {as_bytes(bytes)});
  return entry.global;
}

GlobalId Unit::constant_object(const Variable& variable) {
  // Constants outlive the unit's lowering, so their addresses identify them. No symbol starts with a null.
  char key[1 + sizeof(variable.value)] = {};
  std::memcpy(key + 1, &variable.value, sizeof(variable.value));
  GlobalTable::Entry& entry = named_.find({key, sizeof(key)});
  if (entry.global) return entry.global;
  entry.key = keep(entry.key);
  const GlobalId global = entry.global = module.add_global({.linkage = ir::Linkage::Private,
                                                            .attributes = ir::kAttrConstant,
                                                            .alignment = align_of(variable, variable.type),
                                                            .size = variable.value->size});
  define_data(global, *variable.value);
  return global;
}

void Unit::define_storage(const Variable& variable, GlobalId id) {
  ir::Global& global = module[id];
  global.size = variable.value ? variable.value->size : size_of(variable.type);
  global.alignment = variable_alignment(variable, global.size);
  const bool is_common = variable.is_tentative && global.linkage == ir::Linkage::External &&
                         variable.storage == Storage::Static && global.section.empty() &&
                         (variable.has(Attr::Common) || (options.common && !variable.has(Attr::NoCommon)));
  if (is_common) {
    global.linkage = ir::Linkage::Common;
  } else if (is_read_only(variable.type) && !needs_dynamic_initialization(variable)) {
    global.attributes |= ir::kAttrConstant;
  }
  if (variable.value) return define_data(id, *variable.value);
  std::string zeroed;
  if (language.is_cxx() && size_of(variable.type) > limits::kConstantBytes && has_data_member_pointer(variable.type))
    return refuse(variable.loc, "a static object of over 1 GiB with pointers to members");
  if (language.is_cxx()) set_null_member_pointers(variable.type, 0, true, zeroed);
  define_data(id, {zeroed});
}

void Unit::define_data(GlobalId global, const Constant& value) {
  SmallVector<ir::DataReference, 16> references;
  std::string patched;
  for (const Relocation& relocation : value.relocations) {
    ir::DataReference reference{relocation.offset, {}, {}, relocation.addend, relocation.size};
    switch (relocation.kind) {
    case Relocation::Kind::Variable: reference.target = global_of(*relocation.variable); break;
    case Relocation::Kind::Function: reference.target = global_of(*relocation.function); break;
    case Relocation::Kind::String:
    case Relocation::Kind::Temporary: reference.target = static_object(*relocation.object); break;
    case Relocation::Kind::LabelDifference: reference.minus = label_address(*relocation.subtracted); [[fallthrough]];
    case Relocation::Kind::Label: reference.target = label_address(*relocation.label); break;
    case Relocation::Kind::TypeInfo: reference.target = type_info(relocation.type); break;
    case Relocation::Kind::Vtable:
      reference.target = vtable(*relocation.record);
      reference.addend = class_tables_->address_point(*relocation.record, relocation.addend);
      break;
    case Relocation::Kind::VirtualMember: {
      if (patched.empty()) patched = value.bytes;
      patched.resize(std::max<u64>(patched.size(), relocation.offset + 2 * kPointerSize));
      const i64 word = class_tables_->slot_offset(*relocation.function, Variant::Complete);
      std::memcpy(patched.data() + relocation.offset, &word, sizeof(word));
      patched[relocation.offset + (has_arm_cxx_abi(module) ? kPointerSize : 0)] |= 1;
      break;
    }
    }
    if (reference.target) references.push_back(reference);
  }
  output.define_variable(global, {as_bytes(patched.empty() ? value.bytes : patched), references});
}

void Unit::define_words(GlobalId id, const Words& words) {
  ir::Global& global = module[id];
  global.size = words.values.size() * kPointerSize;
  global.alignment = kPointerSize;
  global.attributes |= ir::kAttrConstant;
  output.define_variable(id, {{reinterpret_cast<const u8*>(words.values.data()), global.size}, words.references});
}

GlobalId Unit::static_object(const StaticObject& object) {
  if (object.lowered != 0) return GlobalId(object.lowered - 1);
  if (!object.extended_by) {
    std::string bytes(object.value.bytes);
    bytes.resize(object.value.size);
    const GlobalId global = string(bytes, object.type.base_element()->size);
    object.lowered = global.index + 1;
    return global;
  }
  const GlobalId global = static_temporary(*object.extended_by, object.index, object.type);
  object.lowered = global.index + 1;
  if (is_read_only(object.type)) module[global].attributes |= ir::kAttrConstant;
  define_data(global, object.value);
  return global;
}

GlobalId Unit::label_address(const Label& label) {
  if (lowering_->is_lowering(label.function)) return lowering_->label_address(label);
  refuse(label.loc, "using the address of a label outside its function");
  return {};
}

}  // namespace quern::lower
