// The -m options of AArch64.
#pragma once

#include "pp/preprocessor.h"

namespace quern::driver {

class AArch64Options {
 public:
  // Returns why the option is refused, or nothing.
  std::string_view apply(std::string_view word);
  // Those that differ from plain ARMv8-A's.
  void append_macros(std::vector<MacroOption>& macros) const;

  bool general_registers_only() const { return !(features() & kFloat); }
  bool fixes_cortex_a53_843419() const { return fixes_cortex_a53_843419_; }
  bool protects_branches() const { return protects_branches_; }
  bool protects_returns() const { return protects_returns_; }

 private:
  // The extensions that a program can ask about and use with Quern's headers.
  enum Feature : u8 { kFloat = 1, kCrc = 2, kAtomics = 4 };

  static std::optional<u8> read_features(std::string_view text, bool is_architecture);
  u8 features() const { return of_architecture_.value_or(of_processor_) & allowed_; }

  std::optional<u8> of_architecture_;
  u8 of_processor_ = kFloat;
  u8 allowed_ = 0xff;
  bool fixes_cortex_a53_843419_ = true;
  bool protects_branches_ = false;
  bool protects_returns_ = false;
};

}  // namespace quern::driver
