#include "base/activity.h"

#include <cxxabi.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <typeinfo>

#include "base/format.h"

namespace quern {
namespace {

constexpr int kCrashSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
struct sigaction earlier_actions[std::size(kCrashSignals)];
char first_stack[sizeof(CrashStack)];

// The heap may be damaged or locked, so a line is not put together in it.
void print_line(std::initializer_list<std::string_view> pieces) {
  iovec vectors[8];
  int count = 0;
  for (const std::string_view piece : pieces) vectors[count++] = {const_cast<char*>(piece.data()), piece.size()};
  vectors[count++] = {const_cast<char*>("\n"), 1};
  if (writev(STDERR_FILENO, vectors, count) < 0) return;
}

// The executable is not position-independent, so addr2line can name these addresses afterwards.
[[gnu::noinline]] void print_stack(u32 frames_of_report) {
  struct Walk {
    u32 to_skip;
    u32 length = 0;
    char text[128];
  } walk{frames_of_report};
  const auto add_frame = [](_Unwind_Context* frame, void* argument) {
    constexpr u32 kLongestAddress = 17;
    Walk& walk = *static_cast<Walk*>(argument);
    if (walk.to_skip != 0) return --walk.to_skip, _URC_NO_REASON;
    int is_exact = 0;
    const std::uintptr_t address = _Unwind_GetIPInfo(frame, &is_exact);
    if (address == 0 || walk.length + kLongestAddress > sizeof walk.text) return _URC_END_OF_STACK;
    walk.text[walk.length++] = ' ';
    walk.length = std::to_chars(walk.text + walk.length, std::end(walk.text), address - !is_exact, 16).ptr - walk.text;
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(add_frame, &walk);
  print_line({"quern: called from", {walk.text, walk.length}});
}

// Of several threads that fail at once, the first one reports and ends the process.
void take_turn_to_report() {
  static std::atomic<pid_t> reporter;
  pid_t first = 0;
  while (!reporter.compare_exchange_strong(first, gettid()) && first != gettid()) {
    pause();
    first = 0;
  }
  // Describing a subject may wait for a lock that this thread holds.
  constexpr unsigned kPatienceInSeconds = 5;
  alarm(kPatienceInSeconds);
}

void handle_crash(int signal) {
  take_turn_to_report();
  Activity::report(sigdescr_np(signal));
  print_stack(3);  // with the kernel's frame for the signal
  // Any sooner, the same fault on another thread would cut the report short.
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void handle_uncaught_exception() {
  const std::type_info* type = abi::__cxa_current_exception_type();
  if (type && *type == typeid(std::bad_alloc)) exit_for_lack_of_memory();
  QUERN_UNREACHABLE(format("uncaught exception {}", type ? type->name() : "of another language").c_str());
}

}  // namespace

void Activity::report(std::string_view what) {
  constexpr u32 kMostActivities = 12;
  print_line({"quern: internal error: ", what});
  print_line(
      {"quern: this is a fault in Quern; please report it, with these lines, the command, and the .i or .ii file "
       "that -save-temps leaves"});
  u32 depth = 0;
  for (const Activity* at = innermost_; at; at = at->outer_) {
    if (++depth > kMostActivities && at->outer_) continue;
    const std::string described = at->describe_ ? at->describe_(at->context_) : std::string();
    const std::string_view subject = at->describe_ ? described : at->subject_;
    print_line({"quern: while ", at->stage_, subject.empty() ? "" : " ", subject});
  }
}

std::string_view Activity::input() {
  const Activity* at = innermost_;
  while (at && at->stage_ != kCompiling) at = at->outer_;
  return at ? at->subject_ : std::string_view();
}

CrashStack::CrashStack() {
  const stack_t stack{.ss_sp = bytes_, .ss_flags = 0, .ss_size = sizeof bytes_};
  sigaltstack(&stack, nullptr);
}

CrashStack::~CrashStack() {
  const stack_t none{.ss_flags = SS_DISABLE};
  sigaltstack(&none, nullptr);
}

void report_crashes() {
  new (first_stack) CrashStack;
  struct sigaction action = {};
  action.sa_handler = handle_crash;
  action.sa_flags = SA_ONSTACK;
  for (std::size_t i = 0; i < std::size(kCrashSignals); ++i) sigaction(kCrashSignals[i], &action, &earlier_actions[i]);
  std::set_terminate(handle_uncaught_exception);
}

void stop_reporting_crashes() {
  for (std::size_t i = 0; i < std::size(kCrashSignals); ++i) sigaction(kCrashSignals[i], &earlier_actions[i], nullptr);
  reinterpret_cast<CrashStack*>(first_stack)->~CrashStack();
}

void exit_for_lack_of_memory() {
  print_line({"quern: fatal error: out of memory"});
  _exit(1);
}

void internal_error(const char* what, const char* file, int line) {
  take_turn_to_report();
  Activity::report(format("{} ({}:{})", what, file, line));
  print_stack(2);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace quern
