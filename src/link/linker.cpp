// Messages and threads.
#include "link/linker.h"

#include "link/library.h"
#include "link/observer.h"
#include "object/demangle.h"

namespace quern::link {
namespace {

// Below this, waking a thread for each pass takes longer than the work that it would take over.
constexpr u64 kSmallestParallelLink = 2 << 20;

}  // namespace

Linker::Linker(const Request& link_request, MessageSink& message_sink) : request(link_request), sink(message_sink) {}

Linker::~Linker() = default;

void Linker::report(Severity severity, std::string text) {
  if (severity == Severity::Ignore || (severity == Severity::Warning && options.no_warnings)) return;
  if (options.fatal_warnings) severity = Severity::Error;
  const Lock lock(message_mutex_);
  error_count_ += severity == Severity::Error;
  messages_.push_back({severity, std::move(text)});
}

void Linker::sort_messages(std::size_t first) {
  std::sort(messages_.begin() + first, messages_.end(), [](auto& a, auto& b) { return a.text < b.text; });
}

void Linker::flush_messages() {
  for (const Message& message : messages_) {
    const bool is_error = message.severity == Severity::Error;
    errors_shown_ += is_error;
    if (!options.error_limit || errors_shown_ <= options.error_limit) {
      const std::string text =
          format("{}: {}: {}\n", request.program_name, is_error ? "error" : "warning", message.text);
      sink.report(text);
      if (request.observer) request.observer->reported(text);
    } else if (is_error && errors_shown_ == options.error_limit + 1) {
      sink.report(format("{}: {} more errors are not shown (--error-limit=0 shows all)\n", request.program_name,
                         error_count_ - options.error_limit));
    }
  }
  messages_.clear();
}

std::string Linker::display(std::string_view name) const {
  return options.demangle ? object::demangle(name) : std::string(name);
}

void Linker::consider_threads(u64 object_bytes) {
  if (pool_ || options.threads == 1 || (object_bytes < kSmallestParallelLink && !options.threads)) return;
  ThreadPool& pool = request.pool && !options.threads ? *request.pool : own_pool_.emplace(options.threads);
  // A caller that is another pool's worker has an index that ours would give out again.
  if (pool.thread_count() == 1 || (&pool != request.pool && ThreadPool::thread_index() != 0)) return;
  worker_arenas_ = std::make_unique<Arena[]>(pool.thread_count());
  pool_ = &pool;
}

}  // namespace quern::link
