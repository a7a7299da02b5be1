#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "paddock/error.h"

namespace paddock {

/// What went wrong in work that goes on all the same. Each is kept once, whichever thread met it.
class Problems {
 public:
  /// Returns whether it is new.
  bool add(const Error& error) {
    const std::lock_guard lock(mutex_);
    return errors_.try_emplace(error.what(), error).second;
  }

  /// Runs `action`, keeping an error instead of passing it on. Returns whether all went well.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const Error& error) {
      add(error);
    } catch (const std::runtime_error& error) {
      add(Error(error.what()));
    }
    return false;
  }

  bool contains(const Error& error) const {
    const std::lock_guard lock(mutex_);
    return errors_.contains(error.what());
  }

  /// Sorted by their messages.
  std::vector<Error> all() const {
    const std::lock_guard lock(mutex_);
    std::vector<Error> errors;
    errors.reserve(errors_.size());
    for (const auto& [message, error] : errors_) errors.push_back(error);
    return errors;
  }

 private:
  mutable std::mutex mutex_;
  std::map<std::string, Error> errors_;
};

inline std::vector<std::string> messages_of(const std::vector<Error>& errors) {
  std::vector<std::string> messages;
  messages.reserve(errors.size());
  for (const Error& error : errors) messages.emplace_back(error.what());
  return messages;
}

}  // namespace paddock
