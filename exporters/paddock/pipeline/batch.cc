#include "paddock/pipeline/batch.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace paddock {

void Batch::run(std::string_view activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
                const std::function<void(std::size_t)>& work) {
  const ObservedStage stage(observer_, activity, count);
  std::atomic<std::size_t> next = 0;
  const auto worker = [&] {
    for (std::size_t i = 0; !observer_.is_cancelled() && (i = next++) < count; observer_.on_item_end()) {
      observer_.on_item_begin(name_of(i));
      try {
        work(i);
      } catch (const Error& error) {
        fail(error);
      } catch (const std::exception& error) {
        fail(Error(name_of(i), describe(error)));
      }
    }
  };
  {
    const std::size_t jobs = jobs_ > 0 ? jobs_ : std::thread::hardware_concurrency();
    std::vector<std::jthread> helpers;
    try {
      while (helpers.size() + 1 < std::min(jobs, count)) helpers.emplace_back(worker);
    } catch (const std::system_error&) {
      observer_.on_message(MessageLevel::detail, "the system refused another thread; going on with fewer");
    }
    worker();
  }
  if (!observer_.is_cancelled()) return;
  cancelled_ = true;
  fail(Error("interrupted; run the command again to finish"));
}

void Batch::fail(const Error& error) {
  if (failures_.add(error)) observer_.on_failure(error);
}

std::string describe(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "not enough memory" : error.what();
}

}  // namespace paddock
