#include "paddock/base/crew.h"

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace paddock {
namespace {

thread_local Crew* current_crew = nullptr;

}  // namespace

Crew::Crew(unsigned threads)
    : idle_(static_cast<int>(std::clamp(threads > 0 ? threads : std::thread::hardware_concurrency(), 1U, 1024U)) - 1),
      outer_(std::exchange(current_crew, this)) {}

Crew::~Crew() { current_crew = outer_; }

bool Crew::borrow() {
  for (int idle = idle_; idle > 0;) {
    if (idle_.compare_exchange_weak(idle, idle - 1)) return true;
  }
  return false;
}

void share_out(std::size_t count, const std::function<void(std::size_t)>& work) {
  Crew* const crew = current_crew;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t first_failed = count;
  std::exception_ptr failure;
  const auto attempt = [&](std::size_t i) {
    try {
      work(i);
    } catch (...) {
      const std::lock_guard lock(mutex);
      next = count;
      if (i > first_failed) return;
      first_failed = i;
      failure = std::current_exception();
    }
  };
  // Whichever thread is the last to finish goes on as the caller, so each of the others becomes idle.
  std::atomic<int> working = 1;
  const auto retire = [&] {
    if (--working > 0) ++crew->idle_;
  };
  std::atomic<std::size_t> starting = 0;
  const auto help = [&] {
    current_crew = crew;
    --starting;
    for (std::size_t i = next++; i < count; i = next++) attempt(i);
    retire();
  };

  std::vector<std::jthread> helpers;
  for (std::size_t i = next++; i < count; i = next++) {
    while (crew && next + starting < count && crew->borrow()) {
      try {
        ++working;
        ++starting;
        helpers.emplace_back(help);
      } catch (const std::exception&) {
        // The system has no more threads to give, so the crew stays one short.
        --working;
        --starting;
      }
    }
    attempt(i);
  }
  retire();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace paddock
