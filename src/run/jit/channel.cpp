#include "run/jit/channel.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <ctime>

#include "base/clock.h"

namespace quern::run::jit {

void Signal::raise() {
  __atomic_fetch_add(&count_, 1, __ATOMIC_SEQ_CST);
  syscall(SYS_futex, &count_, FUTEX_WAKE, INT_MAX);
}

bool Signal::wait(u32 seen, bool has_time_limit) {
  static constexpr timespec kLimit{0, 100'000'000};
  return syscall(SYS_futex, &count_, FUTEX_WAIT, seen, has_time_limit ? &kLimit : nullptr) == 0 || errno == EAGAIN;
}

// First calls come in quick succession, and waking a processor takes longer than compiling one does.
bool Signal::watch(u32 seen) const {
  constexpr i64 kNanoseconds = 150'000;
  for (const u64 end = nanoseconds_now() + kNanoseconds; count() == seen;) {
    if (nanoseconds_now() > end) return false;
  }
  return true;
}

void Requests::add(u32 site) {
  u32 known = __atomic_load_n(&word_count_, __ATOMIC_RELAXED);
  while (known <= site / 64 &&
         !__atomic_compare_exchange_n(&word_count_, &known, site / 64 + 1, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
  }
  __atomic_fetch_or(&words_[site / 64], bit_of(site), __ATOMIC_SEQ_CST);
  signal_.raise();
}

std::vector<u32> Requests::await(bool watches_first) {
  std::vector<u32> sites;
  for (;;) {
    const u32 seen = signal_.count();
    for (u32 index = 0, end = __atomic_load_n(&word_count_, __ATOMIC_SEQ_CST); index < end; ++index) {
      for (u64 word = __atomic_load_n(&words_[index], __ATOMIC_SEQ_CST); word != 0; word &= word - 1)
        sites.push_back(index * 64 + std::countr_zero(word));
    }
    if (!sites.empty()) return sites;
    if (!watches_first || !signal_.watch(seen)) signal_.wait(seen, false);
  }
}

void Channel::check_compiler() {
  if (pthread_mutex_trylock(&compiler_lives) == EBUSY) return;
  constexpr std::string_view kMessage = "quern: fatal error: the process that compiles this program has ended\n";
  const std::array<iovec, 2> text{{{last_words.data(), strnlen(last_words.data(), last_words.size())},
                                   {const_cast<char*>(kMessage.data()), kMessage.size()}}};
  _exit(writev(STDERR_FILENO, text.data(), text.size()) < 0 ? 2 : 1);
}

void* report_hot_site(Channel* channel, u32 number) {
  Site& site = channel->sites[number];
  if (!__atomic_load_n(&site.is_settled, __ATOMIC_RELAXED) && !channel->hot_sites.has(number)) {
    const int error = errno;
    channel->hot_sites.add(number);
    if (channel->waits_for_optimizer) channel->await([&] { return !channel->hot_sites.has(number); });
    errno = error;
  }
  void* entry = __atomic_load_n(&site.loop_entry, __ATOMIC_ACQUIRE);
  // Not zero, so that the compiler can still tell that the site has been reached more than once.
  if (!entry) __atomic_store_n(&site.count, 2, __ATOMIC_RELAXED);
  return entry;
}

}  // namespace quern::run::jit
