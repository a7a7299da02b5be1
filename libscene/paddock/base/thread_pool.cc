// What is limited is the number of threads that work, and not of those that exist. A caller that only waits for its
// loop to end gives its place to other work. It never runs that work itself, as it may hold a lock that the work needs.
#include "paddock/base/thread_pool.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace paddock {
namespace {

constexpr unsigned kMostThreads = 1024;

thread_local ThreadPool* current_pool = nullptr;

}  // namespace

/// One call of parallel_for().
struct ThreadPool::Loop {
  void attempt(std::size_t index) {
    try {
      work(index);
    } catch (...) {
      const std::lock_guard lock(failure_mutex);
      next = count;
      if (failure && index > first_failed) return;
      first_failed = index;
      failure = std::current_exception();
    }
  }

  const std::size_t count;
  const IndexedWork& work;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> starting = 0;  ///< Lent threads that have yet to take an index.

  unsigned working = 1;  ///< Guarded by the pool's mutex.
  std::condition_variable has_ended;

  std::mutex failure_mutex;
  std::size_t first_failed = 0;
  std::exception_ptr failure;
};

ThreadPool::ThreadPool(unsigned threads)
    : size_(std::clamp(threads > 0 ? threads : std::thread::hardware_concurrency(), 1U, kMostThreads)),
      idle_(size_ - 1) {}

ThreadPool::~ThreadPool() {
  const std::lock_guard lock(mutex_);
  is_closing_ = true;
  has_task_.notify_all();
}

bool ThreadPool::try_to_lend_thread(Loop& loop) {
  const std::lock_guard lock(mutex_);
  if (idle_ == 0) return false;
  --idle_;
  try {
    if (parked_ <= tasks_.size()) {
      threads_.emplace_back([this] { serve(); });
      ++parked_;
    }
    tasks_.push_back(&loop);
  } catch (const std::exception&) {
    // The system has no more threads to give, so the pool stays one short.
    return false;
  }
  ++loop.working;
  ++loop.starting;
  has_task_.notify_one();
  return true;
}

/// With the mutex held. The last thread to retire leaves its place to the loop's caller, which then goes on.
void ThreadPool::retire_from(Loop& loop) {
  if (--loop.working > 0) {
    ++idle_;
  } else {
    loop.has_ended.notify_one();
  }
}

void ThreadPool::serve() {
  current_pool = this;
  std::unique_lock lock(mutex_);
  for (;;) {
    has_task_.wait(lock, [&] { return !tasks_.empty() || is_closing_; });
    if (is_closing_) return;
    Loop& loop = *tasks_.back();
    tasks_.pop_back();
    --parked_;
    lock.unlock();
    --loop.starting;
    for (std::size_t i = loop.next++; i < loop.count; i = loop.next++) loop.attempt(i);
    lock.lock();
    ++parked_;
    retire_from(loop);
  }
}

void ThreadPool::parallel_for(std::size_t count, const IndexedWork& work) {
  Loop loop{count, work};
  ThreadPool* const outer = std::exchange(current_pool, this);
  for (std::size_t i = loop.next++; i < count; i = loop.next++) {
    // Threads may have become idle since the last index.
    while (loop.next + loop.starting < count && try_to_lend_thread(loop)) {
    }
    loop.attempt(i);
  }
  current_pool = outer;

  std::unique_lock lock(mutex_);
  retire_from(loop);
  loop.has_ended.wait(lock, [&] { return loop.working == 0; });
  if (loop.failure) std::rethrow_exception(loop.failure);
}

void parallel_for(std::size_t count, const IndexedWork& work) {
  if (current_pool) return current_pool->parallel_for(count, work);
  for (std::size_t i = 0; i < count; ++i) work(i);
}

}  // namespace paddock
