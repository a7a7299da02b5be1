#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

namespace paddock {

/// The threads that a run may use. Work within work borrows those that are idle, so that one large scene keeps as many
/// cores busy as a hundred small ones, and no more.
class Crew {
 public:
  /// Serves the calling thread, which counts as one, until it is destroyed. 0 means one for each core.
  explicit Crew(unsigned threads);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

 private:
  friend void share_out(std::size_t count, const std::function<void(std::size_t)>& work);
  bool borrow();

  std::atomic<int> idle_;
  Crew* outer_;
};

/// Calls `work` for each index, on this thread and on any that its Crew can spare. If calls throw, the rest may be left
/// out, and the exception of the lowest index is thrown.
void share_out(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace paddock
