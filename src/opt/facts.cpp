// Facts that come from declarations, and their use at calls.
#include "opt/facts.h"

namespace quern::opt {
namespace {

struct LibraryRow {
  std::string_view symbol;
  std::string_view signature;
  u32 attributes;
};

constexpr LibraryRow kLibrary[] = {
    {},
#define QUERN_LIBRARY(name, symbol, signature, attributes) {symbol, signature, attributes},
#include "opt/library.def"
};

const LibraryRow& row_of(Library library) { return kLibrary[static_cast<u8>(library)]; }

Library find_library(std::string_view symbol) {
  const LibraryRow* row = std::ranges::find(kLibrary, symbol, &LibraryRow::symbol);
  return row == std::end(kLibrary) ? Library::None : static_cast<Library>(row - kLibrary);
}

Type signature_type(char letter) {
  return letter == 'i' ? Type::I32 : letter == 'l' ? Type::I64 : letter == 'f' ? Type::F32 : Type::F64;
}

Effects declared_effects(u32 attributes) {
  Effects effects;
  if (attributes & (kAttrConst | kAttrPure)) {
    effects.reads = attributes & kAttrConst ? 0 : kAllClasses;
    effects.writes = 0;
    effects.may_stall = false;
  }
  effects.may_unwind = !(attributes & kAttrNoUnwind);
  effects.may_return = !(attributes & kAttrNoReturn);
  return effects;
}

}  // namespace

void Facts::read_declarations() {
  globals_.clear();
  for (u32 index = 0; index < module.global_count(); ++index) {
    const Global& global = module[GlobalId(index)];
    GlobalFacts& facts = globals_.push_back({.target = GlobalId(index)});
    u32 attributes = global.attributes;
    if (const Library library = find_library(global.name); library != Library::None) {
      const bool is_other = global.kind != GlobalKind::Function || global.is_local() ||
                            global.linkage == Linkage::LinkOnce || global.has(kAttrWeakRef);
      is_name_taken_[static_cast<u8>(library)] |= is_other;
      if (!is_other && global.linkage != Linkage::InlineOnly && (global.is_defined || global.alias_of))
        library_definitions_.push_back(GlobalId(index));
      if (!is_other && global.has(kAttrBuiltin)) facts.library = library;
      if (facts.library == library && !global.is_defined) attributes |= row_of(library).attributes;
    }
    facts.effects = declared_effects(attributes);
  }
}

GlobalId Facts::add_table(std::span<const u8> bytes, u32 alignment) {
  const GlobalId id = module.add_global({.linkage = Linkage::Private,
                                         .attributes = kAttrConstant,
                                         .alignment = alignment,
                                         .size = bytes.size(),
                                         .is_defined = true});
  globals_.push_back({.target = id, .contents = arena_.make<Data>(arena_.copy(bytes))});
  return tables_.push_back(id);
}

GlobalId Facts::add_label() {
  const GlobalId id = module.add_global({.kind = GlobalKind::Label, .linkage = Linkage::Private, .is_defined = true});
  globals_.push_back({.target = id});
  return id;
}

// Globals of one name are one symbol, so the module's own declaration need not be found.
GlobalId Facts::declare(Library library) {
  GlobalId& id = declared_[static_cast<u8>(library)];
  if (id || is_name_taken_[static_cast<u8>(library)]) return id;
  const LibraryRow& row = row_of(library);
  id = module.add_global({.name = row.symbol, .kind = GlobalKind::Function, .attributes = row.attributes});
  globals_.push_back({.target = id, .effects = declared_effects(row.attributes), .library = library});
  return id;
}

SignatureId Facts::signature_of(Library library) const {
  SmallVector<AbiType> types;
  for (const char letter : row_of(library).signature) types.push_back(AbiType::scalar(signature_type(letter)));
  return module.intern_signature(types[0], std::span<const AbiType>(types).subspan(1));
}

Effects Facts::effects(const Inst& call) const {
  Effects effects = call.args[0].is_global() ? (*this)[call.args[0].global()].effects : Effects();
  effects.may_unwind &= !call.has(kNoUnwind);
  effects.may_return &= !call.has(kNoReturn);
  if (effects.reads == kAllClasses && effects.writes == kAllClasses) return effects;
  // Even a const function reads the arguments that it is passed in memory, and writes such a result.
  const Signature& signature = module[call.signature()];
  if (signature.has_result_pointer()) effects.writes = kAllClasses;
  for (const AbiValue& operand : signature.operands) {
    if (operand.place == AbiValue::Place::StackCopy) effects.reads = kAllClasses;
    if (operand.points_to_copy) effects.reads = effects.writes = kAllClasses;
  }
  return effects;
}

Library Facts::named_library(const Inst& call) const {
  const Library library = call.args[0].is_global() ? (*this)[call.args[0].global()].library : Library::None;
  if (library == Library::None) return library;
  std::string_view letters = row_of(library).signature;
  const Signature& signature = module[call.signature()];
  std::span<const AbiType> params = signature.params;
  if (letters.ends_with('.')) {
    letters.remove_suffix(1);
    params = params.first(signature.fixed_count);
  }
  const auto matches = [](const AbiType& type, char letter) {
    return type.kind == AbiType::Kind::Scalar && type.parts[0] == signature_type(letter);
  };
  return matches(signature.result, letters[0]) && std::ranges::equal(params, letters.substr(1), matches)
             ? library
             : Library::None;
}

}  // namespace quern::opt
