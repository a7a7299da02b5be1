#pragma once

#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace paddock {

/// What could not be opened while the file tree was filled. Each is kept once, whichever thread met it.
class Problems {
 public:
  void add(std::string message) {
    const std::lock_guard lock(mutex_);
    messages_.insert(std::move(message));
  }

  /// Runs `action`, keeping an error instead of passing it on. Returns whether all went well.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const std::runtime_error& error) {
      add(error.what());
      return false;
    }
  }

  /// Sorted.
  std::vector<std::string> all() const {
    const std::lock_guard lock(mutex_);
    return {messages_.begin(), messages_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::string> messages_;
};

}  // namespace paddock
