#pragma once

#include <cstdint>
#include <string_view>

#include "paddock/error.h"

namespace paddock {

enum class MessageLevel : std::uint8_t { warning, note, detail };

/// Hears how a run is going, and can stop it. The pipeline itself neither prints nor handles signals. Any thread may
/// call these, several at once, and by default they do nothing.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Each failure comes once, as it happens. The result lists it again.
  virtual void on_failure(const Error& /*error*/) {}
  virtual void on_message(MessageLevel /*level*/, std::string_view /*text*/) {}

  /// Stages follow one another. One whose length is not known has no `items`, and cannot be cancelled.
  virtual void on_stage_begin(std::string_view /*activity*/, std::size_t /*items*/) {}
  virtual void on_item_begin(std::string_view /*name*/) {}
  virtual void on_item_end() {}
  virtual void on_stage_end() {}

  /// Asked before each item. The items under way are finished, and what is done is kept.
  virtual bool is_cancelled() { return false; }
};

/// Tells an observer of a stage for as long as it lives.
class ObservedStage {
 public:
  ObservedStage(Observer& observer, std::string_view activity, std::size_t items = 0) : observer_(observer) {
    observer.on_stage_begin(activity, items);
  }
  ObservedStage(const ObservedStage&) = delete;
  ObservedStage& operator=(const ObservedStage&) = delete;
  ~ObservedStage() { observer_.on_stage_end(); }

 private:
  Observer& observer_;
};

}  // namespace paddock
