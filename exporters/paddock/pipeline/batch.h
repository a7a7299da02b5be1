#pragma once

#include <functional>
#include <string>

#include "paddock/pipeline/observer.h"
#include "paddock/pipeline/options.h"
#include "paddock/tree/problems.h"

namespace paddock {

/// Runs items on threads, and keeps the failures of a whole run.
class Batch {
 public:
  Batch(unsigned jobs, Observer& observer) : jobs_(jobs), observer_(observer) {}

  /// Calls `work` for each index. An item that throws is a failure, and the others go on.
  void run(std::string_view activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
           const std::function<void(std::size_t)>& work);
  /// Any thread may call it.
  void fail(const Error& error);

  const Problems& failures() const { return failures_; }
  bool was_cancelled() const { return cancelled_; }

 private:
  unsigned jobs_;
  Observer& observer_;
  Problems failures_;
  bool cancelled_ = false;
};

/// The message of any exception, in words for a user.
std::string describe(const std::exception& error);

}  // namespace paddock
