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
    // A body, such as a fortified wrapper, says more than the name.
    const bool is_library = global.has(kAttrBuiltin) && !global.is_defined;
    for (u32 row = 1; is_library && row < std::size(kLibrary); ++row) {
      if (kLibrary[row].symbol != global.name) continue;
      facts.library = static_cast<Library>(row);
      attributes |= kLibrary[row].attributes | kAttrNoUnwind;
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

Library Facts::library(const Inst& call) const {
  const Library library = call.args[0].is_global() ? (*this)[call.args[0].global()].library : Library::None;
  if (library == Library::None) return library;
  const std::string_view letters = kLibrary[static_cast<u8>(library)].signature;
  const Signature& signature = module[call.signature()];
  const auto matches = [](const AbiType& type, char letter) {
    return type.kind == AbiType::Kind::Scalar && type.parts[0] == signature_type(letter);
  };
  return matches(signature.result, letters[0]) && std::ranges::equal(signature.params, letters.substr(1), matches)
             ? library
             : Library::None;
}

}  // namespace quern::opt
