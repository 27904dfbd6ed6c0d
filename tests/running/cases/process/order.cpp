// What runs before and after main, when that ends only its own thread.
// OPTIONS: -pthread
// ARGUMENTS: one
// OUTPUT: early one
// OUTPUT: global
// OUTPUT: main
// OUTPUT: ~local
// OUTPUT: thread 7
// OUTPUT: ~thread's
// OUTPUT: atexit
// OUTPUT: ~global
// OUTPUT: late
#include <pthread.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

struct Noisy {
  const char* name;
  ~Noisy() { std::printf("~%s\n", name); }
};

[[gnu::constructor(200)]] void early(int, char** words) { std::printf("early %s\n", words[1]); }
[[gnu::destructor]] void late() { std::puts("late"); }

Noisy global{(std::puts("global"), "global")};
thread_local int number = 7;

int main() {
  std::puts("main");
  std::atexit([] { std::puts("atexit"); });
  const Noisy local{"local"};
  number = 8;
  std::thread([first = pthread_self()] {
    pthread_join(first, nullptr);
    thread_local Noisy own{"thread's"};
    std::printf("thread %d\n", number);
  }).detach();
  pthread_exit(nullptr);
}
// SKIP-ENGINE: sanitized ThreadSanitizer cannot join the first thread
