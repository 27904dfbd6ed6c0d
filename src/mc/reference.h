// How code and data name places: symbols, labels, and the ways of referring to them.
#pragma once

#include "base/arch.h"
#include "base/id.h"

namespace quern::mc {

// Numbered by the producer (the compiler uses the index of its global). Keep the numbers dense.
using SymbolId = Id<struct SymbolTag>;
// A place within one function, its jump tables or its constants.
using Label = Id<struct LabelTag>;
using SectionId = Id<struct SectionTag>;

// The suffix of `symbol@GOTPCREL` and its kin.
enum class Modifier : u8 {
  None,
  Plt,
  GotPcRel,
  TlsGd,
  TlsLd,
  DtpOff,
  GotTpOff,
  TpOff,
  TlsDesc,
  TlsCall,
  Got,
  GotOff,
  GotPlt,
  PltOff,
  Size,
};

// A symbol, a label or nothing, in four bytes.
class Target {
 public:
  constexpr Target() = default;
  constexpr Target(SymbolId symbol) : bits_(symbol.index) {}
  constexpr Target(Label label) : bits_(label.index | kLabelBit) {}

  constexpr explicit operator bool() const { return bits_ != SymbolId::kNone; }
  constexpr bool is_label() const { return *this && (bits_ & kLabelBit); }
  constexpr SymbolId symbol() const { return SymbolId(bits_); }
  constexpr Label label() const { return Label(bits_ & ~kLabelBit); }
  constexpr bool operator==(const Target&) const = default;

 private:
  static constexpr u32 kLabelBit = 1u << 31;

  u32 bits_ = SymbolId::kNone;
};

// Tells the name of each of the producer's symbols. A name must outlive the module, and
// equal names are one symbol. One that starts with ".L" stays out
// of the symbol table. Worker threads ask too, when they print text (under -S, or for a function with inline assembly).
class SymbolNames {
 public:
  virtual std::string_view name(SymbolId symbol) const = 0;

 protected:
  ~SymbolNames() = default;
};

// Appends the name that a target has in assembly text.
class TargetSpeller {
 public:
  virtual void print(std::string& out, Target target) const = 0;

 protected:
  ~TargetSpeller() = default;
};

enum class Syntax : u8 { Att, Intel };

// What a module and the buffers of its functions must agree on.
struct OutputOptions {
  const SymbolNames* names = nullptr;
  bool text = false;  // -S
  Syntax syntax = Syntax::Att;
  Arch arch = kHostArch;
};

}  // namespace quern::mc
