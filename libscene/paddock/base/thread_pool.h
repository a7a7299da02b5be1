#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace paddock {

using IndexedWork = std::function<void(std::size_t)>;

/// The threads that a run may use. Work within work borrows those that are idle, so that one large scene keeps as many
/// cores busy as a hundred small ones, and no more. A thread is started when it is first needed, and then stays.
class ThreadPool {
 public:
  /// The calling thread counts as one. 0 means one for each core.
  explicit ThreadPool(unsigned threads = 0);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  unsigned size() const { return size_; }

  /// Calls `work` for each index, on this thread and on any that are idle. If calls throw, the rest may be left out,
  /// and the exception of the lowest index is thrown.
  void parallel_for(std::size_t count, const IndexedWork& work);

 private:
  struct Loop;

  bool try_to_lend_thread(Loop& loop);
  void retire_from(Loop& loop);
  void serve();

  const unsigned size_;
  std::mutex mutex_;
  std::condition_variable has_task_;
  unsigned idle_;             ///< How many more threads may work now.
  std::size_t parked_ = 0;    ///< Threads that wait for a task.
  std::vector<Loop*> tasks_;  ///< One for each thread that has been lent, and has not begun.
  bool is_closing_ = false;
  std::vector<std::jthread> threads_;
};

/// In the pool for which this thread is working, or on this thread alone if there is none.
void parallel_for(std::size_t count, const IndexedWork& work);

}  // namespace paddock
