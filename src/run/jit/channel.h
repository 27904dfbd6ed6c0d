// The memory that the running program shares with its compiler, which is a process of its own. The program's side takes
// no lock and allocates nothing, so it works in signal handlers, on small stacks and in forked children.
#pragma once

#include <pthread.h>

#include "base/common.h"

namespace quern::run::jit {

// The entry of a function, which has that function's number, or the head of a loop.
struct Site {
  u32 count;         // of the arrivals; racing threads may lose some
  u32 is_settled;    // the compiler has done what it can
  void* loop_entry;  // optimized code that takes over from here
};

inline constexpr u32 kMaxSites = 1 << 22;

// Counts events, for others to wait on.
class Signal {
 public:
  u32 count() const { return __atomic_load_n(&count_, __ATOMIC_SEQ_CST); }
  void raise();
  // Until count() is no longer `seen`. It may return sooner, and returns false after a long while.
  bool wait(u32 seen, bool has_time_limit);
  // The same for a moment only, without sleeping. Returns whether the count has changed.
  bool watch(u32 seen) const;

 private:
  u32 count_;
};

// A set of sites that the program adds to.
class Requests {
 public:
  bool has(u32 site) const { return __atomic_load_n(&words_[site / 64], __ATOMIC_SEQ_CST) & bit_of(site); }
  void add(u32 site);
  void remove(u32 site) { __atomic_fetch_and(&words_[site / 64], ~bit_of(site), __ATOMIC_SEQ_CST); }
  // Waits until there are some.
  std::vector<u32> await(bool watches_first = false);

 private:
  static u64 bit_of(u32 site) { return u64{1} << site % 64; }

  Signal signal_;
  u32 word_count_;  // none beyond these was ever used
  std::array<u64, kMaxSites / 64> words_;
};

// It starts as zeros, and lies at one address in both processes.
struct Channel {
  // Returns once is_done() does, or ends the program if the compiler has died.
  template <class IsDone>
  void await(const IsDone& is_done) {
    for (u32 seen = progress.count(); !is_done(); seen = progress.count()) {
      if (has_spare_processor && progress.watch(seen)) continue;
      if (!progress.wait(seen, true)) check_compiler();
    }
  }
  void check_compiler();

  Signal progress;
  pthread_mutex_t compiler_lives;  // robust, and held by the compiler
  u32 threshold;
  bool waits_for_optimizer;
  bool has_spare_processor;
  std::array<Site, kMaxSites> sites;
  Requests first_calls;
  Requests hot_sites;
  std::array<char, 4096> last_words;  // the compiler's standard error
};

// Baseline code calls this when a site's count is above the threshold. Returns Site::loop_entry.
void* report_hot_site(Channel* channel, u32 number);

// The parts of the shared file. The first two are the image's area: the program may execute them, and only the
// compiler may write them.
inline constexpr u64 kFrameIndexSize = u64{8} << 20;
inline constexpr u64 kCodeSize = u64{88} << 20;
inline constexpr u64 kAreaSize = kFrameIndexSize + kCodeSize;
inline constexpr u64 kSlotsOffset = kAreaSize;
inline constexpr u64 kChannelOffset = kSlotsOffset + u64{kMaxSites} * sizeof(void*);

// Where the image was loaded, which the program tells the compiler once.
struct Placement {
  static constexpr u32 kNoFunction = ~u32{0};

  struct Bounds {
    u64 start;
    u64 area;
    u64 has_fixed_thread_offsets;
  };

  Bounds bounds;
  std::vector<u64> addresses;
  std::vector<u32> functions;      // for each address, the number of the stub that is there
  std::vector<u64> thread_locals;  // offsets from the thread pointer if those are fixed, else accessors
};

}  // namespace quern::run::jit
