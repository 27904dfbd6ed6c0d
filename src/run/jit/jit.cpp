// The program's side. This process forks the compiler before it has done anything else, so the program gets it as the
// kernel made it: with one thread, an unused heap, and the limits, signals and descriptors that it was given.
#include "run/jit/jit.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>

#include "base/bytes.h"
#include "base/format.h"
#include "run/image_file.h"
#include "run/jit/compiler_process.h"
#include "run/jit/frame_index.h"
#include "run/loaded_image.h"
#include "run/machine.h"

namespace quern::run::jit {
namespace {

class ProgramSide final : public LoadedImage::Host {
 public:
  explicit ProgramSide(const Connection& connection) : connection_(connection) {}

  void attach(LoadedImage& image) override {
    slots_ = image.slots();
    if (!slots_.empty()) {
      share_memory(image);
      send_placement(image);
    }
    close(connection_.shared_file);
    close(connection_.socket);
  }

  void* resolve(u32 function) override {
    const auto entry = [&] { return __atomic_load_n(&slots_[function], __ATOMIC_ACQUIRE); };
    connection_.channel->first_calls.add(function);
    connection_.channel->await([&] { return entry() != reinterpret_cast<void*>(&quern_first_call); });
    return entry();
  }

 private:
  void share_memory(const LoadedImage& image) const {
    // Opened anew, since a lock belongs to an opening, and the compiler has the first.
    const int file = open(format("/proc/self/fd/{}", connection_.shared_file).c_str(), O_RDWR | O_CLOEXEC);
    check_call(file >= 0 && flock(file, LOCK_EX) == 0, "flock");
    const auto share = [&](const void* contents, u64 size, u64 offset) {
      check_call(pwrite(file, contents, size, static_cast<off_t>(offset)) == static_cast<ssize_t>(size), "pwrite");
    };
    if (const std::span<const u8> given = image.frame_index(); !given.empty()) {
      if (given.size() > kFrameIndexSize) throw SystemError{"it has too many functions"};
      std::vector<u8> index(given.begin(), given.end());
      reinterpret_cast<FrameIndex*>(index.data())
          ->move(static_cast<i64>(image.area()) - reinterpret_cast<i64>(given.data()));
      share(index.data(), index.size(), 0);
    }
    share(slots_.data(), slots_.size_bytes(), kSlotsOffset);
    map_file(file, 0, kAreaSize, PROT_READ | PROT_EXEC, reinterpret_cast<void*>(image.area()));
    map_file(file, kSlotsOffset, slots_.size_bytes(), PROT_READ, slots_.data());
    close(file);
  }

  void send_placement(const LoadedImage& image) const {
    std::string message;
    const auto append = [&](auto value) { message.append(representation_of(value)); };
    append(Placement::Bounds{image.start(), image.area(), image.has_fixed_thread_offsets()});
    for (void* address : image.addresses()) append(address);
    for (void* address : image.addresses()) append(image.function_at(address).value_or(Placement::kNoFunction));
    for (void* accessor : image.accessors()) {
      const char* variable =
          image.has_fixed_thread_offsets() ? static_cast<char*>(image.call_accessor(accessor)) : nullptr;
      append(variable ? variable - quern_thread_pointer() : reinterpret_cast<i64>(accessor));
    }
    const ssize_t sent = send(connection_.socket, message.data(), message.size(), MSG_NOSIGNAL);
    check_call(sent == static_cast<ssize_t>(message.size()), "send");
  }

  const Connection connection_;
  std::span<void*> slots_;
};

// By way of a child that ends at once, so that the program has none to wait for but its own.
template <class Body>
void start_orphan(const Body& body) {
  const pid_t child = vfork();  // NOLINT(clang-analyzer-security.insecureAPI.vfork): it only forks and exits
  if (child == 0) {
    const pid_t orphan = _Fork();
    if (orphan == 0) body();
    _exit(orphan < 0 ? errno : 0);
  }
  int status = 0;
  check_call(child > 0, "fork");
  waitpid(child, &status, 0);
  errno = WEXITSTATUS(status);
  check_call(status == 0, "fork");
}

void start(const pipeline::BuildOptions& build, const RunOptions& options) {
  std::array<int, 2> sockets{};
  check_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) == 0, "socketpair");
  for (int& socket : sockets) socket = clear_of_streams(socket);
  Connection connection{create_memory_file("program"), create_memory_file("quern-jit"), sockets[0]};
  // Growing even a file in memory beyond this limit would end the process with a signal.
  if (rlimit limit; getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < kChannelOffset + sizeof(Channel))
    throw SystemError{
        format("the limit on the size of files is below {} MB", ((kChannelOffset + sizeof(Channel)) >> 20) + 1)};
  check_call(ftruncate(connection.shared_file, kChannelOffset + sizeof(Channel)) == 0, "ftruncate");
  connection.channel =
      static_cast<Channel*>(map_file(connection.shared_file, kChannelOffset, sizeof(Channel), PROT_READ | PROT_WRITE));
  connection.channel->threshold = options.hot_threshold;
  connection.channel->waits_for_optimizer = options.waits_for_optimizer;
  start_orphan([&] {
    close(std::exchange(connection.socket, sockets[1]));
    run_compiler(build, options, connection);
  });
  close(sockets[1]);

  Verdict verdict = Verdict::Failed;
  if (recv(connection.socket, &verdict, 1, 0) != 1) throw SystemError{"the process that compiles it has ended"};
  if (verdict == Verdict::Failed) return;
  const LoadedImage::Options loading{verdict == Verdict::NeedsCompiler ? kAreaSize : 0, build.lower.debug_info};
  LoadedImage::load(connection.image_file, loading, *new ProgramSide(connection)).run(options.arguments);
}

}  // namespace

void run(const pipeline::BuildOptions& build, const RunOptions& options) {
  try {
    start(build, options);
  } catch (const SystemError& error) {
    error.report(build.diagnostics);
  }
}

}  // namespace quern::run::jit
