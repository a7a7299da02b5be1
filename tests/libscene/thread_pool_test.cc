#include "paddock/base/thread_pool.h"

#include <latch>
#include <thread>

#include "support/support.h"

namespace paddock::test {
namespace {

TEST(ThreadPool, WorkWithinWorkUsesTheIdleThreadsAndNoMore) {
  ThreadPool pool(3);
  std::latch all_three(3);
  pool.parallel_for(
      1, [&](std::size_t /*item*/) { parallel_for(3, [&](std::size_t /*part*/) { all_three.arrive_and_wait(); }); });

  std::atomic<int> busy = 0, too_many = 0, done = 0;
  pool.parallel_for(5, [&](std::size_t /*item*/) {
    parallel_for(40, [&](std::size_t /*part*/) {
      if (++busy > 3) ++too_many;
      std::this_thread::yield();
      --busy;
      ++done;
    });
  });
  EXPECT_EQ(too_many, 0);
  EXPECT_EQ(done, 200);
}

TEST(ThreadPool, WithoutOneTheCallerDoesItAll) {
  const auto caller = std::this_thread::get_id();
  parallel_for(9, [&](std::size_t /*part*/) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(ThreadPool, TheFirstFailureIsTheOneThrown) {
  ThreadPool pool(4);
  const auto work = [](std::size_t i) {
    if (i >= 17) throw Error(std::to_string(i));
  };
  for (int round = 0; round < 50; ++round) EXPECT_EQ(error_of([&] { pool.parallel_for(99, work); }), "17");
}

}  // namespace
}  // namespace paddock::test
