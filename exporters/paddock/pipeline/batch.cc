#include "paddock/pipeline/batch.h"

#include "paddock/base/thread_pool.h"

namespace paddock {

void Batch::run(std::string_view activity, std::size_t count, const std::function<std::string(std::size_t)>& name_of,
                const std::function<void(std::size_t)>& work) {
  const ObservedStage stage(observer_, activity, count);
  ThreadPool(jobs_).parallel_for(count, [&](std::size_t i) {
    if (observer_.is_cancelled()) return;
    observer_.on_item_begin(name_of(i));
    try {
      work(i);
    } catch (const Error& error) {
      fail(error);
    } catch (const std::exception& error) {
      // A library's exception names no file.
      fail(Error(name_of(i), describe(error)));
    }
    observer_.on_item_end();
  });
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
