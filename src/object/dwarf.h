// The numbers of DWARF 5 (chapter 7) that more than one writer or reader needs. Those of tags and attributes are in
// debug/records.h.
#pragma once

#include "base/common.h"

namespace quern::dwarf {

inline constexpr u8 kFullUnit = 1;  // DW_UT_compile

// DW_FORM_*
enum Form : u8 {
  kAddr = 0x01,
  kBlock2 = 0x03,
  kBlock4,
  kData2,
  kData4,
  kData8,
  kString,
  kBlock,
  kBlock1,
  kData1,
  kFlag,
  kSdata,
  kStrp,
  kUdata,
  kRefAddr,
  kRef1,
  kRef2,
  kRef4,
  kRef8,
  kRefUdata,
  kIndirect,
  kSecOffset,
  kExprloc,
  kFlagPresent,
  kStrx,
  kAddrx,
  kRefSup4,
  kStrpSup,
  kData16,
  kLineStrp,
  kRefSig8,
  kImplicitConst,
  kLoclistx,
  kRnglistx,
  kRefSup8,
  kStrx1,
  kStrx2,
  kStrx3,
  kStrx4,
  kAddrx1,
  kAddrx2,
  kAddrx3,
  kAddrx4,
};

// DW_LNS_*
enum LineOpcode : u8 {
  kExtended,
  kCopy,
  kAdvancePc,
  kAdvanceLine,
  kSetFile,
  kSetColumn,
  kNegateStatement,
  kSetBasicBlock,
  kConstAddPc,
  kFixedAdvancePc,
  kSetPrologueEnd,
  kSetEpilogueBegin,
};
// DW_LNE_*
enum ExtendedOpcode : u8 { kEndSequence = 1, kSetAddress, kSetDiscriminator = 4 };
// DW_LNCT_*
enum LineContent : u8 { kPath = 1, kDirectoryIndex };

// How a pointer is stored in .eh_frame or an exception table (LSB, "DWARF Exception Header Encoding").
namespace pointer_encoding {
inline constexpr u8 kAbsolute = 0, kUleb = 0x01, kUnsigned4 = 0x03, kSigned4 = 0x0b;
inline constexpr u8 kPcRelative = 0x10, kDataRelative = 0x30, kIndirect = 0x80, kOmit = 0xff;
inline constexpr u8 kNear = kPcRelative | kSigned4, kNearIndirect = kIndirect | kNear;

// 0 for an encoding without a fixed size.
constexpr u32 size_of(u8 encoding) {
  constexpr u8 kSizes[8] = {8, 0, 2, 4, 8};
  return kSizes[encoding & 7];
}
}  // namespace pointer_encoding

}  // namespace quern::dwarf
