// One queue of tasks under one lock. A parallel loop is a few tasks that draw indices from a shared counter.
#include "base/thread_pool.h"

#include <sched.h>

#include <atomic>
#include <deque>

#include "base/activity.h"
#include "base/jobserver.h"
#include "base/stack.h"

namespace quern {
namespace {

thread_local unsigned current_thread_index = 0;

}  // namespace

struct ThreadPool::State {
  using Task = TaskGroup::Task;

  explicit State(unsigned requested) : thread_count(requested) {
    if (thread_count) return;
    cpu_set_t processors;
    thread_count = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) : 1;
    jobserver.emplace();
  }

  // All of these are called with the lock held.
  void start_worker();
  void work();
  void retire(std::unique_ptr<Task> task, bool run);

  unsigned thread_count;
  u64 affordable_workers = affordable_thread_count();
  std::optional<Jobserver> jobserver;
  Mutex mutex;
  pthread_cond_t task_queued = PTHREAD_COND_INITIALIZER;
  pthread_cond_t group_changed = PTHREAD_COND_INITIALIZER;
  std::deque<std::unique_ptr<Task>> queue;
  std::vector<pthread_t> workers;
  unsigned running_workers = 0;
  unsigned busy_workers = 0;
  bool stopping = false;
};

// When no thread can be had, the waiting thread does the work.
void ThreadPool::State::start_worker() {
  if (workers.size() + 1 >= thread_count || workers.size() >= affordable_workers) return;
  if (jobserver && !jobserver->try_acquire()) return;
  const auto entry = [](void* erased) {
    State& state = *static_cast<State*>(erased);
    const Lock lock(state.mutex);
    state.work();
  };
  if (pthread_t thread; start_thread(thread, entry, this) == 0) workers.push_back(thread);
}

void ThreadPool::State::work() {
  current_thread_index = ++running_workers;
  while (!stopping) {
    if (queue.empty()) {
      pthread_cond_wait(&task_queued, mutex.handle());
      continue;
    }
    std::unique_ptr<Task> task = std::move(queue.front());
    queue.pop_front();
    ++busy_workers;
    std::optional<Activity> activity;
    if (!task->input.empty()) activity.emplace(Activity::kCompiling, task->input);
    retire(std::move(task), true);
    --busy_workers;
  }
}

void ThreadPool::State::retire(std::unique_ptr<Task> task, bool run) {
  TaskGroup& group = *task->group;
  std::exception_ptr failure;
  mutex.unlock();
  try {
    if (run) task->run();
  } catch (...) {
    failure = std::current_exception();
  }
  task.reset();
  mutex.lock();
  if (!group.failure_) group.failure_ = failure;
  if (--group.unfinished_ == 0) pthread_cond_broadcast(&group_changed);
}

ThreadPool::~ThreadPool() {
  if (!state_) return;
  {
    const Lock lock(state_->mutex);
    state_->stopping = true;
    pthread_cond_broadcast(&state_->task_queued);
  }
  for (const pthread_t worker : state_->workers) pthread_join(worker, nullptr);
  delete state_;
}

// The first call comes before any worker exists, so it needs no lock.
ThreadPool::State& ThreadPool::state() {
  if (!state_) state_ = new State(thread_count_);
  return *state_;
}

unsigned ThreadPool::thread_count() { return thread_count_ ? thread_count_ : state().thread_count; }

unsigned ThreadPool::thread_index() { return current_thread_index; }

void ThreadPool::run_loop(std::size_t count, const void* body, void (*call)(const void*, std::size_t)) {
  if (count <= 1 || thread_count() == 1) {
    for (std::size_t index = 0; index < count; ++index) call(body, index);
    return;
  }
  std::atomic<std::size_t> next = 0;
  std::size_t failed_index = count;
  std::exception_ptr failure;
  const auto draw = [&] {
    for (std::size_t index; (index = next.fetch_add(1, std::memory_order_relaxed)) < count;) {
      try {
        call(body, index);
      } catch (...) {
        next = count;
        const Lock lock(state_->mutex);
        if (index > failed_index) return;
        failed_index = index;
        failure = std::current_exception();
      }
    }
  };
  {
    TaskGroup helpers(*this);
    for (std::size_t helper = 1; helper < std::min<std::size_t>(count, thread_count()); ++helper) helpers.run(draw);
    draw();
  }
  if (failure) std::rethrow_exception(failure);
}

TaskGroup::~TaskGroup() { finish(false); }

void TaskGroup::submit(std::unique_ptr<Task> task) {
  ThreadPool::State& state = pool_.state();
  const Lock lock(state.mutex);
  task->group = this;
  task->input = Activity::input();
  state.queue.push_back(std::move(task));
  ++unfinished_;
  if (state.queue.size() + state.busy_workers > state.workers.size()) state.start_worker();
  pthread_cond_signal(&state.task_queued);
  pthread_cond_broadcast(&state.group_changed);
}

void TaskGroup::finish(bool run_queued) {
  if (!pool_.state_) return;
  ThreadPool::State& state = *pool_.state_;
  const Lock lock(state.mutex);
  while (unfinished_) {
    const auto own = std::find_if(state.queue.begin(), state.queue.end(),
                                  [&](const std::unique_ptr<Task>& task) { return task->group == this; });
    if (own == state.queue.end()) {
      pthread_cond_wait(&state.group_changed, state.mutex.handle());
      continue;
    }
    std::unique_ptr<Task> task = std::move(*own);
    state.queue.erase(own);
    state.retire(std::move(task), run_queued);
  }
}

void TaskGroup::wait() {
  finish(true);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace quern
