// Encodes call frame instructions.
#include "mc/cfi.h"

namespace quern::mc {
namespace {

// DW_CFA_*. The first three keep an operand in their low six bits.
enum Opcode : u8 {
  kAdvance = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
  kAdvance1 = 0x02,
  kAdvance2 = 0x03,
  kAdvance4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefCfa = 0x0c,
  kDefCfaRegister = 0x0d,
  kDefCfaOffset = 0x0e,
  kOffsetExtendedSigned = 0x11,
  kDefCfaSigned = 0x12,
  kDefCfaOffsetSigned = 0x13,
  kValueOffset = 0x14,
  kValueOffsetSigned = 0x15,
  kNegateReturnAddressState = 0x2d,
};
constexpr u32 kInlineOperandLimit = 0x40;

struct OpRow {
  CfiOpInfo info;
  Opcode opcode;
  Opcode for_negative = opcode;  // this form always counts in units of the data alignment
  bool is_factored = false;
};

// In the order of CfiOp.
constexpr OpRow kOps[] = {
    {{".cfi_def_cfa", true, true}, kDefCfa, kDefCfaSigned},
    {{".cfi_def_cfa_register", true, false}, kDefCfaRegister},
    {{".cfi_def_cfa_offset", false, true}, kDefCfaOffset, kDefCfaOffsetSigned},
    {{".cfi_offset", true, true}, kOffsetExtended, kOffsetExtendedSigned, true},
    {{".cfi_restore", true, false}, kRestoreExtended},
    {{".cfi_remember_state", false, false}, kRememberState},
    {{".cfi_restore_state", false, false}, kRestoreState},
    {{".cfi_undefined", true, false}, kUndefined},
    {{".cfi_same_value", true, false}, kSameValue},
    {{".cfi_register", true, true}, kRegister},
    {{".cfi_val_offset", true, true}, kValueOffset, kValueOffsetSigned, true},
    {{".cfi_negate_ra_state", false, false}, kNegateReturnAddressState},
};

void advance(Bytes& out, u64 distance) {
  if (distance == 0) return;
  if (distance < kInlineOperandLimit) {
    out.push_back(kAdvance | distance);
    return;
  }
  const u32 size = distance <= 0xff ? 1 : distance <= 0xffff ? 2 : 4;
  out.push_back(size == 1 ? kAdvance1 : size == 2 ? kAdvance2 : kAdvance4);
  put_integer(out, distance, size);
}

}  // namespace

const CfiOpInfo& info_of(CfiOp op) { return kOps[static_cast<u32>(op)].info; }

void encode_cfi(Bytes& out, CfiOp op, u32 dwarf_register, i64 offset) {
  const OpRow& row = kOps[static_cast<u32>(op)];
  const i64 factored = offset / kDataAlignment;
  const bool is_negative = row.info.has_offset && (row.is_factored ? factored : offset) < 0;
  if ((op == CfiOp::Offset || op == CfiOp::Restore) && !is_negative && dwarf_register < kInlineOperandLimit) {
    out.push_back((op == CfiOp::Offset ? kOffset : kRestore) | dwarf_register);
  } else {
    out.push_back(is_negative ? row.for_negative : row.opcode);
    if (row.info.has_register) put_uleb(out, dwarf_register);
  }
  if (row.info.has_offset) put_leb(out, is_negative || row.is_factored ? factored : offset, is_negative);
}

void CfiProgram::take(CfiProgram& other, Position shift) {
  for (const Step& step : other.steps_) {
    steps_.push_back({{step.position.offset + shift.offset, step.position.fragment + shift.fragment},
                      step.first_byte + bytes_.size()});
  }
  bytes_.append(other.bytes_);
  other.clear();
}

void CfiProgram::write(Bytes& out, u32 first, u32 last, Position start, const FragmentList& fragments) const {
  u64 address = fragments.address(start);
  for (u32 i = first; i < last; ++i) {
    const u64 next = fragments.address(steps_[i].position);
    advance(out, next - address);
    address = next;
    out.append({bytes_.data() + steps_[i].first_byte,
                i + 1 < steps_.size() ? bytes_.data() + steps_[i + 1].first_byte : bytes_.end()});
  }
}

}  // namespace quern::mc
