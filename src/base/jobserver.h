// The client side of GNU make's jobserver: a pipe of tokens, one for each thread beyond the first.
#pragma once

#include "base/common.h"

namespace quern {

class Jobserver {
 public:
  // Connects to the jobserver that MAKEFLAGS names, if any.
  Jobserver();
  Jobserver(const Jobserver&) = delete;
  Jobserver& operator=(const Jobserver&) = delete;
  // Gives the tokens back.
  ~Jobserver();

  // Whether one more thread may start now. A parallel make that keeps its pipe from us allows none.
  bool try_acquire();

 private:
  std::string tokens_;
  int pipe_ = -1;
  bool announced_ = false;
};

}  // namespace quern
