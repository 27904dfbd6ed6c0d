// Optimizes what the counters show to be hot, while the program goes on.
#pragma once

namespace quern::run::jit {

struct Session;

[[noreturn]] void serve_hot_sites(Session& session, unsigned thread_count);

}  // namespace quern::run::jit
