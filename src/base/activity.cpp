#include "base/activity.h"

#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include <charconv>
#include <csignal>
#include <cstdlib>
#include <cstring>

#include "base/format.h"

namespace quern {
namespace {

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

void handle_crash(int signal) {
  // Describing a subject may wait for a lock that this thread holds.
  constexpr unsigned kPatienceInSeconds = 5;
  alarm(kPatienceInSeconds);
  Activity::report(sigdescr_np(signal));
  print_stack(3);  // with the kernel's frame for the signal
  std::raise(signal);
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

void report_crashes() {
  // A handler needs a stack of its own if the crash is that the thread's ran out.
  static char spare_stack[64 << 10];
  const stack_t stack{.ss_sp = spare_stack, .ss_flags = 0, .ss_size = sizeof spare_stack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_handler = handle_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT}) sigaction(signal, &action, nullptr);
}

void internal_error(const char* what, const char* file, int line) {
  Activity::report(format("{} ({}:{})", what, file, line));
  print_stack(2);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace quern
