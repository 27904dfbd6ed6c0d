// One list of register names, for printing and for parsing.
#include "mc/x86_64/registers.h"

#include "mc/text.h"

namespace quern::mc::x86_64 {
namespace {

// A name of up to seven characters, first character lowest.
using PackedName = u64;

constexpr PackedName pack(std::string_view text, PackedName suffix = 0) {
  for (std::size_t i = text.size(); i-- > 0;) suffix = suffix << 8 | static_cast<u8>(to_lower(text[i]));
  return suffix;
}

constexpr PackedName numbered(std::string_view stem, u32 number, std::string_view suffix = "") {
  PackedName name = pack(suffix) << 8 | ('0' + number % 10);
  if (number >= 10) name = name << 8 | ('0' + number / 10);
  return pack(stem, name);
}

constexpr PackedName packed_name(Reg reg, Size size) {
  constexpr std::string_view kWords[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
  constexpr std::string_view kBytes[] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
  constexpr std::string_view kHighBytes[] = {"ah", "ch", "dh", "bh"};
  constexpr std::string_view kSegments[] = {"es", "cs", "ss", "ds", "fs", "gs"};
  const u32 number = number_of(reg);
  if (reg < Reg::R8) {
    if (size == Size::B8) return pack(kBytes[number]);
    return pack(size == Size::B16 ? "" : size == Size::B32 ? "e" : "r", pack(kWords[number]));
  }
  if (is_gpr(reg))
    return numbered("r", number, size == Size::B8 ? "b" : size == Size::B16 ? "w" : size == Size::B32 ? "d" : "");
  if (reg <= Reg::Bh) return pack(kHighBytes[number - 4]);
  if (is_vector(reg)) return numbered(size == Size::B512 ? "zmm" : size == Size::B256 ? "ymm" : "xmm", number);
  if (reg <= Reg::St7) return number == 0 ? pack("st") : numbered("st(", number, ")");
  if (reg < Reg::K0) return numbered("mm", number);
  if (reg < Reg::Es) return numbered("k", number);
  if (reg < Reg::Cr0) return pack(kSegments[number]);
  if (reg < Reg::Rip) return numbered(reg < Reg::Dr0 ? "cr" : "dr", number);
  return pack(size == Size::B32 ? "eip" : "rip");
}

class RegisterIndex {
 public:
  constexpr RegisterIndex() {
    for (const Size size : {Size::B8, Size::B16, Size::B32, Size::B64}) add(Reg::Rax, 16, size);
    for (const Size size : {Size::B128, Size::B256, Size::B512}) add(Reg::Xmm0, 32, size);
    add(Reg::Ah, 4, Size::B8), add(Reg::Rip, 1, Size::B64), add(Reg::Rip, 1, Size::B32);
    add(Reg::St0, 1), add(Reg::Mm0, 8), add(Reg::K0, 8), add(Reg::Es, 6), add(Reg::Cr0, 16), add(Reg::Dr0, 16);
  }

  constexpr SizedReg find(PackedName name) const { return registers_[slot_of(name)]; }

 private:
  static constexpr u32 kSlotBits = 9;

  constexpr u32 slot_of(PackedName name) const {
    u32 slot = name * 0x9e3779b97f4a7c15 >> (64 - kSlotBits);
    while (names_[slot] != name && names_[slot] != 0) slot = (slot + 1) % (1 << kSlotBits);
    return slot;
  }

  constexpr void add(Reg first, u32 count, Size size = Size::None) {
    for (u32 i = 0; i < count; ++i) {
      const PackedName name = packed_name(first + i, size);
      registers_[slot_of(name)] = {first + i, size};
      names_[slot_of(name)] = name;
    }
  }

  PackedName names_[1 << kSlotBits] = {};
  SizedReg registers_[1 << kSlotBits] = {};
};

constexpr RegisterIndex kRegisterIndex;

// In the order of Size.
constexpr std::string_view kSizeNames[] = {"",        "BYTE",    "WORD",    "DWORD", "QWORD",
                                           "XMMWORD", "YMMWORD", "ZMMWORD", "TBYTE"};

}  // namespace

void append_register(std::string& out, Reg reg, Size size) {
  for (PackedName name = packed_name(reg, size); name != 0; name >>= 8) out += static_cast<char>(name);
}

SizedReg find_register(std::string_view name) {
  return name.size() <= 5 ? kRegisterIndex.find(pack(name)) : SizedReg{};
}

std::string_view intel_size_name(Size size) { return kSizeNames[static_cast<u32>(size)]; }

Size find_intel_size(std::string_view name) {
  if (name.size() < 4 || (to_lower(name.back()) != 'd' && to_lower(name.back()) != 'e')) return Size::None;
  for (u32 i = 1; i < std::size(kSizeNames); ++i) {
    if (equal_ignoring_case(name, kSizeNames[i])) return static_cast<Size>(i);
  }
  if (equal_ignoring_case(name, "oword")) return Size::B128;
  return equal_ignoring_case(name, "mmword") ? Size::B64 : Size::None;
}

bool is_intel_keyword(std::string_view name) {
  // GNU as also knows registers that no instruction here uses.
  constexpr std::string_view kWords[] = {"and", "or",   "xor",   "not", "mod",    "shl",   "shr",  "eq",  "ne",
                                         "lt",  "le",   "gt",    "ge",  "offset", "short", "near", "far", "flat",
                                         "ptr", "bcst", "fword", "axl", "bxl",    "cxl",   "dxl"};
  constexpr std::string_view kNumbered[] = {"db", "tr", "bnd", "tmm"};
  const auto is_name = [name](std::string_view word) { return equal_ignoring_case(name, word); };
  const auto is_stem = [stem = name.substr(0, name.find_last_not_of("0123456789") + 1), name](std::string_view word) {
    return stem.size() < name.size() && equal_ignoring_case(stem, word);
  };
  return find_register(name) || find_intel_size(name) != Size::None ||
         std::any_of(std::begin(kWords), std::end(kWords), is_name) ||
         std::any_of(std::begin(kNumbered), std::end(kNumbered), is_stem);
}

}  // namespace quern::mc::x86_64
