#include "run/jit/compiler_process.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>

#include "base/activity.h"
#include "base/heap.h"
#include "base/stack.h"
#include "pipeline/program.h"
#include "run/image_file.h"
#include "run/image_linker.h"
#include "run/jit/first_tier.h"
#include "run/jit/second_tier.h"

namespace quern::run::jit {
namespace {

void send_verdict(const Connection& connection, Verdict verdict) { send(connection.socket, &verdict, 1, MSG_NOSIGNAL); }

// The program may have been killed, which leaves nothing to do.
void receive(int socket, void* bytes, std::size_t size) {
  if (size != 0 && recv(socket, bytes, size, MSG_WAITALL) != static_cast<ssize_t>(size)) _exit(0);
}

template <class T>
void receive(int socket, std::vector<T>& items, std::size_t count) {
  items.resize(count);
  receive(socket, items.data(), count * sizeof(T));
}

template <class Body>
void start_thread(Body body) {
  const auto run = [](void* held) { (*static_cast<Body*>(held))(); };
  pthread_t thread;
  errno = quern::start_thread(thread, run, new Body(body));
  check_call(errno == 0, "pthread_create");
}

void hold_until_death(pthread_mutex_t& mutex) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&mutex, &attributes);
  pthread_mutex_lock(&mutex);
}

class CompilerProcess {
 public:
  CompilerProcess(const pipeline::BuildOptions& build, const RunOptions& options, const Connection& connection)
      : build_(build), options_(options), connection_(connection) {}

  void run() {
    program_ = pipeline::compile_to_modules(build_, pipeline::KeptForm::AsLowered);
    if (!program_) return;
    ImageLinker& linker = linker_.emplace(*program_, connection_.image_file);
    Session& session =
        session_.emplace(linker.layout, *connection_.channel, build_.optimizer, build_.diagnostics, options_.logs);
    FirstTier first_tier(session);
    if (!linker.link(is_debugged() ? ImageCode::All : ImageCode::StubsIfPossible, 0, &first_tier)) return;
    if (linker.layout.function_count > kMaxSites) throw SystemError{"it has too many functions"};
    std::fflush(stdout);
    if (linker.layout.functions.empty()) {
      send_verdict(connection_, Verdict::Complete);
      _exit(0);
    }
    hold_until_death(connection_.channel->compiler_lives);
    // A signal for the process group, such as the terminal's, is one that the program may survive.
    setsid();
    send_verdict(connection_, Verdict::NeedsCompiler);
    receive_placement();
    const int shared_file = let_go_of_files();
    auto* area = static_cast<u8*>(map_file(shared_file, 0, kChannelOffset, PROT_READ | PROT_WRITE));
    session.code.emplace(area, session.placement.bounds.area);
    session.slots = reinterpret_cast<void**>(area + kSlotsOffset);
    // The program's lock lasts as long as it, or any child of it, has the file mapped.
    start_thread([shared_file] {
      while (flock(shared_file, LOCK_EX) != 0 && errno == EINTR) {
      }
      _exit(0);
    });
    // One processor is left to the program.
    const unsigned spare_count = ThreadPool(build_.thread_count).thread_count() - 1;
    session.channel.has_spare_processor = spare_count > 0;
    const unsigned thread_count = std::max(spare_count, 1u);
    start_thread([&session, thread_count] { serve_hot_sites(session, thread_count); });
    first_tier.serve();
  }

 private:
  // A debugger needs all code to be there from the start, and to stay.
  bool is_debugged() const {
    return std::ranges::any_of(program_->units, [](const pipeline::Program::Unit& unit) {
      return unit.kept.store && unit.kept.store->module().debug;
    });
  }

  void receive_placement() {
    Placement& placement = session_->placement;
    receive(connection_.socket, &placement.bounds, sizeof placement.bounds);
    receive(connection_.socket, placement.addresses, linker_->layout.address_count);
    receive(connection_.socket, placement.functions, linker_->layout.address_count);
    receive(connection_.socket, placement.thread_locals, linker_->layout.accessor_count);
  }

  // When the program closes a pipe, its reader must see the end. Returns the one descriptor that is left.
  int let_go_of_files() const {
    constexpr int kKept = STDERR_FILENO + 1;
    const u64 last_words = kChannelOffset + offsetof(Channel, last_words);
    check_call(dup2(connection_.shared_file, kKept) == kKept && chdir("/") == 0, "dup2");
    closefrom(kKept + 1);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (!options_.logs)
      check_call(lseek(dup2(kKept, STDERR_FILENO), static_cast<off_t>(last_words), SEEK_SET) > 0, "lseek");
    return kKept;
  }

  const pipeline::BuildOptions& build_;
  const RunOptions& options_;
  const Connection& connection_;
  std::optional<pipeline::Program> program_;
  std::optional<ImageLinker> linker_;
  std::optional<Session> session_;
};

}  // namespace

void run_compiler(const pipeline::BuildOptions& build, const RunOptions& options, const Connection& connection) {
  use_huge_pages_for_heap();
  report_crashes();
  CompilerProcess process(build, options, connection);
  try {
    with_deep_stack([&] { process.run(); });
  } catch (const SystemError& error) {
    error.report(build.diagnostics);
  } catch (const std::bad_alloc&) {
    SystemError{"out of memory"}.report(build.diagnostics);
  }
  send_verdict(connection, Verdict::Failed);
  _exit(0);
}

}  // namespace quern::run::jit
