#include "paddock/base/crew.h"

#include <latch>
#include <thread>

#include "support/support.h"

namespace paddock::test {
namespace {

TEST(Crew, WorkWithinWorkUsesTheIdleThreadsAndNoMore) {
  const Crew crew(3);
  std::latch all_three(3);
  share_out(1, [&](std::size_t /*item*/) { share_out(3, [&](std::size_t /*part*/) { all_three.arrive_and_wait(); }); });

  std::atomic<int> busy = 0, too_many = 0, done = 0;
  share_out(5, [&](std::size_t /*item*/) {
    share_out(40, [&](std::size_t /*part*/) {
      if (++busy > 3) ++too_many;
      std::this_thread::yield();
      --busy;
      ++done;
    });
  });
  EXPECT_EQ(too_many, 0);
  EXPECT_EQ(done, 200);
}

TEST(Crew, WithoutOneTheCallerDoesItAll) {
  const auto caller = std::this_thread::get_id();
  share_out(9, [&](std::size_t /*part*/) { EXPECT_EQ(std::this_thread::get_id(), caller); });
}

TEST(Crew, TheFirstFailureIsTheOneThrown) {
  const Crew crew(4);
  const auto work = [](std::size_t i) {
    if (i >= 17) throw Error(std::to_string(i));
  };
  for (int round = 0; round < 50; ++round) EXPECT_EQ(error_of([&] { share_out(99, work); }), "17");
}

}  // namespace
}  // namespace paddock::test
