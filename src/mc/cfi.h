// Call frame instructions (DWARF 5, section 6.4.2), kept with their positions until addresses are known.
#pragma once

#include "mc/bytes.h"
#include "mc/fragment.h"
#include "object/dwarf.h"

namespace quern::mc {

namespace pointer_encoding = dwarf::pointer_encoding;

// The .cfi_ directives. Registers have their DWARF numbers.
enum class CfiOp : u8 {
  DefCfa,          // register, offset
  DefCfaRegister,  // register
  DefCfaOffset,    // offset
  Offset,          // register, its offset from the CFA
  Restore,         // register
  RememberState,
  RestoreState,
  Undefined,                 // register
  SameValue,                 // register
  Register,                  // register, the register that holds it
  ValueOffset,               // register, its value's offset from the CFA
  NegateReturnAddressState,  // AArch64: the return address is now signed, or no longer
};

struct CfiOpInfo {
  std::string_view directive;
  bool has_register;
  bool has_offset;
};
const CfiOpInfo& info_of(CfiOp op);

// What offsets from the CFA are counted in, on every processor.
inline constexpr i32 kDataAlignment = -8;

void encode_cfi(Bytes& out, CfiOp op, u32 dwarf_register, i64 offset);

class CfiProgram {
 public:
  // Append the instruction that takes effect at `position` to the result.
  Bytes& at(Position position) {
    steps_.push_back({position, bytes_.size()});
    return bytes_;
  }
  u32 step_count() const { return steps_.size(); }
  void clear() {
    steps_.clear();
    bytes_.clear();
  }
  // Moves all of `other` to the end, with `shift` added to its positions.
  void take(CfiProgram& other, Position shift);

  // Writes the steps from `first` up to `last`, with the advances between them, for code that begins at `start`.
  void write(Bytes& out, u32 first, u32 last, Position start, const FragmentList& fragments) const;

 private:
  struct Step {
    Position position;
    u32 first_byte;
  };

  FlatVector<Step> steps_;
  Bytes bytes_;
};

}  // namespace quern::mc
