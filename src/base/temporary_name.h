// A name for a file that must not outlive its purpose. The file is removed with this object, and also when a signal
// that can be caught ends the process.
#pragma once

#include "base/common.h"

namespace quern {

class TemporaryName {
 public:
  TemporaryName() = default;
  TemporaryName(const TemporaryName&) = delete;
  TemporaryName& operator=(const TemporaryName&) = delete;
  ~TemporaryName() { remove(); }

  // Returns a hidden path in `folder`, which ends in a slash. The caller makes the file.
  const std::string& choose(std::string_view folder);
  void remove();

  const std::string& path() const { return path_; }
  explicit operator bool() const { return !path_.empty(); }

 private:
  std::string path_;
};

}  // namespace quern
