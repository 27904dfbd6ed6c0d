// Finding builtins by name, in a table that is hashed while Quern is built, and making their types.
#include "ast/builtins.h"

#include "ast/expr.h"
#include "ast/type_table.h"

namespace quern {
namespace {

struct Table : BuiltinInfo {  // for the names of the flags
  static constexpr BuiltinInfo kRows[] = {
      {"", "", Builtin::None, BuiltinKind::Operation, 0, TypeKind::Void},
#define BUILTIN(id, name, kind, signature, flags, operation, real) \
  {name, signature, Builtin::operation, BuiltinKind::kind, flags, TypeKind::real},
#include "ast/builtins.def"
  };
};

constexpr std::string_view kPrefix = "__builtin_";
constexpr u32 kSlotBits = 11;
constexpr u32 kSlotMask = (1 << kSlotBits) - 1;
static_assert(std::size(Table::kRows) < kSlotMask / 2);

constexpr u32 hash_of(std::string_view name) {
  u32 hash = 0;
  for (const char c : name) hash = hash * 31 + static_cast<u8>(c);
  return hash * 0x9e3779b1;
}

// With a check of its own in each slot, a name that is no builtin never touches the rows.
struct Slot {
  u16 row;
  u16 check;
};

constexpr auto kSlots = [] {
  std::array<Slot, kSlotMask + 1> slots{};
  for (u16 row = 0; row < std::size(Table::kRows); ++row) {
    if (Table::kRows[row].kind == BuiltinKind::Operation) continue;
    const u32 hash = hash_of(Table::kRows[row].name);
    u32 slot = hash >> (32 - kSlotBits);
    while (slots[slot].row) slot = (slot + 1) & kSlotMask;
    slots[slot] = {row, static_cast<u16>(hash)};
  }
  return slots;
}();

Builtin find_row(std::string_view name, bool is_library) {
  const u32 hash = hash_of(name);
  for (u32 slot = hash >> (32 - kSlotBits); kSlots[slot].row; slot = (slot + 1) & kSlotMask) {
    if (kSlots[slot].check != static_cast<u16>(hash)) continue;
    const BuiltinInfo& info = Table::kRows[kSlots[slot].row];
    if (name == info.name && (info.kind == BuiltinKind::Library) == is_library) return Builtin{kSlots[slot].row};
  }
  return Builtin::None;
}

// The size in `__atomic_load_4` adds nothing to what the pointer's type says.
Builtin find_sized_atomic(std::string_view name) {
  if (!name.starts_with("__sync_") && !name.starts_with("__atomic_")) return Builtin::None;
  const std::size_t separator = name.rfind('_');
  const std::string_view size = name.substr(separator + 1);
  if (size != "1" && size != "2" && size != "4" && size != "8" && size != "16") return Builtin::None;
  const std::string stem(name.substr(0, separator));
  const Builtin by_value = find_row(stem + "_n", false);
  return by_value != Builtin::None ? by_value : find_row(stem, false);
}

QualType type_of_letter(char letter, TypeKind real, TypeTable& types, QualType va_list) {
  switch (letter) {
  case 'v': return types.void_type();
  case 'b': return types.bool_type();
  case 'h': return types.basic(TypeKind::UShort);
  case 'i': return types.int_type();
  case 'u': return types.basic(TypeKind::UInt);
  case 'l': return types.basic(TypeKind::Long);
  case 'z': return types.size_type();
  case 'q': return types.basic(TypeKind::LongLong);
  case 'Q': return types.basic(TypeKind::ULongLong);
  case 'X': return types.basic(TypeKind::UInt128);
  case 'w': return types.character(TypeKind::WChar);
  case 'p': return types.pointer_to(types.void_type());
  case 'P': return types.pointer_to(types.void_type().with(kConst));
  case 'V': return types.pointer_to(types.void_type().with(kConst | kVolatile));
  case 's': return types.pointer_to(types.char_type());
  case 'S': return types.pointer_to(types.char_type().with(kConst));
  case 'W': return types.pointer_to(types.character(TypeKind::WChar).with(kConst));
  case 'a': return types.decay(va_list);
  case 'd': return types.basic(TypeKind::Double);
  case 'e': return types.basic(TypeKind::LongDouble);
  case 'T': return types.basic(real);
  case 'C': return types.complex_of(types.basic(real));
  default: QUERN_UNREACHABLE("unknown letter in the signature of a builtin");
  }
}

}  // namespace

const BuiltinInfo& builtin_info(Builtin builtin) { return Table::kRows[static_cast<u16>(builtin)]; }

Builtin find_builtin(std::string_view name) {
  if (!name.starts_with("__")) return Builtin::None;
  if (const Builtin found = find_row(name, false); found != Builtin::None) return found;
  return name.starts_with(kPrefix) ? find_row(name.substr(kPrefix.size()), true) : find_sized_atomic(name);
}

Builtin find_library_function(std::string_view name) { return find_row(name, true); }

QualType builtin_type(Builtin builtin, TypeTable& types, QualType va_list) {
  const BuiltinInfo& info = builtin_info(builtin);
  SmallVector<QualType> parts;
  FunctionFlags flags;
  for (const char letter : std::string_view(info.signature)) {
    if (letter == '.') {
      flags.is_variadic = true;
    } else if (letter == '*') {
      parts.back() = types.pointer_to(parts.back());
    } else {
      parts.push_back(type_of_letter(letter, info.real, types, va_list));
    }
  }
  return types.function(parts.front(), {parts.begin() + 1, parts.end()}, flags);
}

bool matches_signature(Builtin builtin, const CallExpr& call, TypeTable& types) {
  const auto& expected = builtin_type(builtin, types, types.pointer_to(types.void_type()))->as<FunctionType>();
  const auto fits = [](QualType wanted, const Expr* given) {
    return !given->is_glvalue() &&
           (wanted->is_pointer() ? given->type->is_pointer() : wanted == given->type.unqualified());
  };
  const std::size_t count = expected.params.size();
  return (expected.flags.is_variadic ? call.args.size() >= count : call.args.size() == count) &&
         fits(expected.result, &call) &&
         std::equal(expected.params.begin(), expected.params.end(), call.args.begin(), fits);
}

}  // namespace quern
