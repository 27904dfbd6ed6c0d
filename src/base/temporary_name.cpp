#include "base/temporary_name.h"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/format.h"

namespace quern {
namespace {

// For the handler, which can take no lock. A thread has at most two names at a time, and one that finds no place here
// only goes without this care.
constinit std::array<std::atomic<const char*>, 256> live_paths{};
constinit std::atomic<bool> has_handler = false;

void remove_files_and_end(int signal) {
  for (const std::atomic<const char*>& place : live_paths) {
    if (const char* path = place.load()) unlink(path);
  }
  std::raise(signal);
}

// Most runs need no temporary name, and are spared these system calls.
void install_handler() {
  if (has_handler.exchange(true)) return;
  struct sigaction action = {};
  action.sa_handler = remove_files_and_end;
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ}) {
    struct sigaction old;
    if (sigaction(signal, nullptr, &old) == 0 && old.sa_handler == SIG_DFL) sigaction(signal, &action, nullptr);
  }
}

void replace_live_path(const char* old, const char* path) {
  for (std::atomic<const char*>& place : live_paths) {
    if (const char* expected = old; place.compare_exchange_strong(expected, path)) return;
  }
}

}  // namespace

const std::string& TemporaryName::choose(std::string_view folder) {
  install_handler();
  // No two live names share both a process and an address.
  path_ = format("{}.quern-{}-{}", folder, getpid(), static_cast<const void*>(this));
  replace_live_path(nullptr, path_.c_str());
  return path_;
}

void TemporaryName::remove() {
  if (path_.empty()) return;
  unlink(path_.c_str());
  replace_live_path(path_.c_str(), nullptr);
  path_.clear();
}

}  // namespace quern
