// The instruction set that -march and the -m options select.
#pragma once

#include "base/common.h"
#include "pp/preprocessor.h"

namespace quern::driver {

class CpuFeatures {
 public:
  // Both return false for an unknown name. A request holds whichever processor is selected, before or after it.
  bool select_processor(std::string_view name);
  bool request(std::string_view feature, bool on);

  bool has(std::string_view feature) const;
  // A set of ir::Feature bits.
  u64 for_generated_code() const;
  // Adds the macros that differ from plain x86-64's.
  void append_macros(std::vector<MacroOption>& macros) const;

 private:
  u64 selected() const;

  // One bit for each feature of cpu_features.def.
  u64 of_processor_ = 0;
  u64 turned_on_ = 0;
  u64 turned_off_ = 0;
};

}  // namespace quern::driver
