// The protocol is in the GNU make manual, "POSIX Jobserver Interaction".
#include "base/jobserver.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace quern {

Jobserver::Jobserver() {
  constexpr std::string_view kOption = "--jobserver-auth=";
  const char* variable = std::getenv("MAKEFLAGS");
  const std::string_view flags = variable ? variable : "";
  const std::size_t start = flags.rfind(kOption);
  if (start == std::string_view::npos) return;
  announced_ = true;
  std::string_view value = flags.substr(start + kOption.size());
  value = value.substr(0, value.find(' '));
  // An inherited descriptor is opened anew, because making it non-blocking would affect make as well.
  const std::string path = value.starts_with("fifo:")
                               ? std::string(value.substr(5))
                               : "/proc/self/fd/" + std::string(value.substr(0, value.find(',')));
  struct stat status;
  if (stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode)) {
    pipe_ = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  }
}

Jobserver::~Jobserver() {
  if (pipe_ < 0) return;
  [[maybe_unused]] const ssize_t returned = write(pipe_, tokens_.data(), tokens_.size());
  close(pipe_);
}

bool Jobserver::try_acquire() {
  if (!announced_) return true;
  char token;
  if (pipe_ < 0 || read(pipe_, &token, 1) != 1) return false;
  tokens_ += token;
  return true;
}

}  // namespace quern
