#include "workbench/job.h"

#include "paddock/pipeline/batch.h"

namespace paddock::workbench {

void Job::start(const std::string& kind, std::function<Json(Observer&)> work) {
  const std::lock_guard lock(mutex_);
  if (!state_.is_null() && state_["is_running"] == true)
    throw Error("another job is still running; wait for it, or cancel it");
  is_cancelled_ = false;
  state_ = {{"number", ++number_},
            {"kind", kind},
            {"is_running", true},
            {"done", 0},
            {"total", 0},
            {"failures", Json::array()},
            {"warnings", Json::array()}};
  thread_ = std::jthread([this, work = std::move(work)] {
    Json result;
    try {
      result = work(*this);
    } catch (const std::exception& error) {
      add("failures", describe(error));
    }
    const std::lock_guard ending(mutex_);
    state_.update({{"is_running", false}, {"was_cancelled", is_cancelled_.load()}, {"result", std::move(result)}});
  });
}

Json Job::state() const {
  const std::lock_guard lock(mutex_);
  return state_;
}

void Job::on_failure(const Error& error) {
  // That it was cancelled is no news.
  if (!is_cancelled_ || !error.file().empty()) add("failures", error.what());
}

void Job::on_message(MessageLevel level, std::string_view text) {
  if (level == MessageLevel::warning) add("warnings", text);
}

void Job::on_stage_begin(std::string_view /*activity*/, std::size_t items) {
  const std::lock_guard lock(mutex_);
  state_.update({{"done", 0}, {"total", items}});
}

void Job::on_item_end() {
  const std::lock_guard lock(mutex_);
  state_["done"] = state_["done"].get<std::size_t>() + 1;
}

void Job::add(const char* list, std::string_view text) {
  constexpr std::size_t kMostLines = 500;
  const std::lock_guard lock(mutex_);
  if (state_[list].size() <= kMostLines) state_[list].push_back(state_[list].size() < kMostLines ? text : "…");
}

}  // namespace paddock::workbench
