// The x86-64 instruction set that -march, the -m options and the `target` attribute select.
#pragma once

#include "base/common.h"

namespace quern {

class X86Features {
 public:
  struct Macro {
    std::string_view name;
    bool is_defined;
  };

  // Both return false for an unknown name. A request holds whichever processor is selected, before or after it.
  bool select_processor(std::string_view name);
  bool request(std::string_view feature, bool on);
  // Follows the list of a `target` attribute. Returns the first item that is not known, or nothing.
  std::string_view apply_target(std::string_view list);

  bool has(std::string_view feature) const;
  // The macros that differ from plain x86-64's.
  std::vector<Macro> macros() const;

 private:
  u64 selected() const;

  // One bit for each feature of x86_features.def.
  u64 of_processor_ = 0;
  u64 turned_on_ = 0;
  u64 turned_off_ = 0;
};

// The number of the bit in which libgcc reports a feature.
std::optional<u32> find_detected_feature(std::string_view name);

}  // namespace quern
