// Time, random numbers, files and threads.
// LEVELS: -O0
// OPTIONS: -pthread
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <future>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

#include "check.h"

using namespace std::chrono_literals;

static_assert(std::chrono::duration_cast<std::chrono::seconds>(1.5min + 500ms).count() == 90);
thread_local std::vector<int> own{1};

int main() {
  // The standard gives the 10,000th number of each engine.
  std::mt19937_64 engine;
  engine.discard(9999);
  CHECK(engine() == 9981545732273789042u);
  const int die = std::uniform_int_distribution(1, 6)(engine);
  CHECK(die >= 1 && die <= 6 && std::isfinite(std::normal_distribution()(engine)));

  const std::filesystem::path path = std::filesystem::path("/a/b/../c") / "d.txt";
  CHECK(path.lexically_normal() == "/a/c/d.txt" && path.extension() == ".txt");
  CHECK(std::filesystem::is_directory(std::filesystem::current_path()));
  CHECK_THROWS(std::filesystem::filesystem_error, std::filesystem::file_size(""));

  const auto start = std::chrono::steady_clock::now();
  std::atomic<int> total{0};
  std::mutex mutex;
  std::condition_variable changed;
  std::once_flag once;
  int finished = 0;
  std::vector<std::thread> threads;
  for (int i = 0; i < 3; ++i) {
    threads.emplace_back([&](int amount) {
      own.push_back(amount);
      std::call_once(once, [&] { total += 100; });
      total += amount * static_cast<int>(own.size());
      const std::scoped_lock lock(mutex);
      ++finished;
      changed.notify_one();
    }, i);
  }
  {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return finished == 3; });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(total == 106 && own.size() == 1 && std::chrono::steady_clock::now() >= start);

  CHECK(std::async(std::launch::async, [] { return 7; }).get() == 7);
  CHECK_THROWS(std::domain_error, std::async([] { throw std::domain_error("no"); }).get());
}
