// The options whose effect depends on others, whichever come first. They wait here until the command line has been
// read.
#pragma once

#include "driver/aarch64_options.h"
#include "pipeline/options.h"

namespace quern::driver {

struct PendingOptions {
  static constexpr u32 kUsualGuardedBuffer = 8;  // gcc's default for ssp-buffer-size

  // Puts their effects into `build`, and reports those that do not fit together.
  void settle(pipeline::BuildOptions& build, Diagnostics& diagnostics) const;

  std::array<std::string_view, 2> standards;  // as given for C and for C++
  AArch64Options aarch64;
  std::optional<bool> color;
  std::optional<bool> gnu_keywords;
  std::optional<bool> omit_frame_pointer;
  int control_flow_protection = 0;  // the value of __CET__
  u32 smallest_guarded_buffer = kUsualGuardedBuffer;
  bool guessed_language = false;
  bool preprocessed = false;
  bool optimize_fast = false;
  bool fast_math_given = false;
  bool asynchronous_unwind_tables = true;
  bool unwind_tables = false;
};

void set_fast_math(pipeline::BuildOptions& build, bool on);

}  // namespace quern::driver
