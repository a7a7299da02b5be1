#pragma once

#include <mutex>
#include <thread>

#include "paddock/pipeline/observer.h"
#include "paddock/text/json.h"

namespace paddock::workbench {

/// One run of the pipeline at a time, in the background. Any thread may call it.
class Job : private Observer {
 public:
  ~Job() override { cancel(); }

  /// `work` returns what the page is to show of its result. Throws Error while the last one is running.
  void start(const std::string& kind, std::function<Json(Observer&)> work);
  void cancel() { is_cancelled_ = true; }
  /// Null before the first.
  Json state() const;

 private:
  void on_failure(const Error& error) override;
  void on_message(MessageLevel level, std::string_view text) override;
  void on_stage_begin(std::string_view activity, std::size_t items) override;
  void on_item_end() override;
  bool is_cancelled() override { return is_cancelled_; }
  void add(const char* list, std::string_view text);

  mutable std::mutex mutex_;
  Json state_;
  std::size_t number_ = 0;
  std::atomic<bool> is_cancelled_ = false;
  std::jthread thread_;  ///< Last, so that it ends before the rest goes.
};

}  // namespace paddock::workbench
