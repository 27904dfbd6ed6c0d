// Keeps what Quern does with a fuzzed input inside one folder, and within bounds of time and space.
#pragma once

#include "base/common.h"

namespace quern::fuzz {

// Makes `folder` the current one, and the only one that can be written to. Call it once.
void prepare_sandbox(const char* folder);

// While one lives, only files in that folder and headers exist, and a run that takes too long is aborted.
class Confinement {
 public:
  Confinement();
  Confinement(const Confinement&) = delete;
  Confinement& operator=(const Confinement&) = delete;
  ~Confinement();
};

// Replaces a file of the folder.
void put_file(const char* name, std::string_view contents);

}  // namespace quern::fuzz
