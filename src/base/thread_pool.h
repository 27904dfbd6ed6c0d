// Worker threads, started only when there is work for them. A thread that waits runs its own queued work meanwhile,
// so loops and tasks may nest, and a pool of one thread runs everything on the caller.
#pragma once

#include <pthread.h>

#include <exception>

#include "base/common.h"

namespace quern {

// A lock for short sections. Use it with `Lock lock(mutex);`.
class Mutex {
 public:
  // Lets the thread that holds the lock take it again.
  struct Recursive {};

  Mutex() = default;
  explicit Mutex(Recursive) : handle_(PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP) {}
  Mutex(const Mutex&) = delete;
  Mutex& operator=(const Mutex&) = delete;

  void lock() { pthread_mutex_lock(&handle_); }
  bool try_lock() { return pthread_mutex_trylock(&handle_) == 0; }
  void unlock() { pthread_mutex_unlock(&handle_); }
  pthread_mutex_t* handle() { return &handle_; }

 private:
  pthread_mutex_t handle_ = PTHREAD_MUTEX_INITIALIZER;
};

class [[nodiscard]] Lock {
 public:
  explicit Lock(Mutex& mutex) : mutex_(mutex) { mutex_.lock(); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() { mutex_.unlock(); }

 private:
  Mutex& mutex_;
};

class TaskGroup;

class ThreadPool {
 public:
  // `thread_count` includes the caller. Zero means one per processor, as far as a make jobserver allows.
  // Making a pool costs no system call.
  explicit ThreadPool(unsigned thread_count = 0) : thread_count_(thread_count) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  // The most threads that will ever work at once.
  unsigned thread_count();
  // Zero on a thread that no pool started, else from 1 to thread_count() - 1: an index for per-thread scratch.
  static unsigned thread_index();

  // Calls `body(index)` for each index below `count`, handing the indices out in order. After an exception no more
  // are handed out, and the one from the lowest index is thrown again.
  template <class Body>
  void parallel_for(std::size_t count, const Body& body) {
    run_loop(count, &body, [](const void* erased, std::size_t index) { (*static_cast<const Body*>(erased))(index); });
  }

 private:
  friend class TaskGroup;
  struct State;

  void run_loop(std::size_t count, const void* body, void (*call)(const void*, std::size_t));
  State& state();

  unsigned thread_count_;
  State* state_ = nullptr;
};

// Work that goes on in the background until wait(). Tasks start in the order given, and may add more.
class TaskGroup {
 public:
  explicit TaskGroup(ThreadPool& pool) : pool_(pool) {}
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;
  // Drops the tasks that have not started, and waits for the others.
  ~TaskGroup();

  template <class Body>
  void run(Body body) {
    struct Holder final : Task {
      explicit Holder(Body&& moved) : body(std::move(moved)) {}
      void run() override { body(); }
      Body body;
    };
    submit(std::make_unique<Holder>(std::move(body)));
  }

  // Returns when all tasks are done, and throws the first exception that one of them threw.
  void wait();

 private:
  friend class ThreadPool;

  struct Task {
    virtual ~Task() = default;
    virtual void run() = 0;
    TaskGroup* group = nullptr;
    std::string_view input;  // for the report of an internal error
  };

  void submit(std::unique_ptr<Task> task);
  void finish(bool run_queued);

  ThreadPool& pool_;
  std::size_t unfinished_ = 0;  // guarded by the pool's lock, like the next
  std::exception_ptr failure_;
};

}  // namespace quern
