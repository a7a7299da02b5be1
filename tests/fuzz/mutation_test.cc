#include <algorithm>
#include <random>

#include "fuzz/targets.h"
#include "support/support.h"

namespace paddock::test {
namespace {

/// Changes a few places: a bit, a byte, or a word to a value on which counts and floats go wrong.
Bytes mutated(Bytes bytes, std::mt19937& random) {
  constexpr std::array<std::uint32_t, 8> kAwkward{0,          1,          0xFFFF,     0x7FFFFFFF,
                                                  0xFFFFFFFF, 0x80000000, 0x7F800000, 0x7E000000};
  for (std::uint32_t changes = 1 + random() % 3; changes > 0; --changes) {
    const std::size_t at = random() % bytes.size();
    if (const std::uint32_t kind = random() % 3; kind == 0) {
      bytes[at] ^= 1U << random() % 8;
    } else if (kind == 1) {
      bytes[at] = static_cast<std::uint8_t>(random());
    } else {
      std::memcpy(&bytes[at], &kAwkward.at(random() % kAwkward.size()), std::min<std::size_t>(4, bytes.size() - at));
    }
  }
  return bytes;
}

class Fuzz : public ::testing::TestWithParam<std::size_t> {
 protected:
  const fuzz::Target& target = fuzz::targets()[GetParam()];
};

// A crash, a sanitizer's report or a foreign exception fails these too.
TEST_P(Fuzz, CutAndChangedSeedsAreReadOrRefused) {
  // A round takes ten times as long under the sanitizers.
  constexpr std::size_t kRounds = kIsSanitized ? 100 : 300;
  std::vector<Bytes> seeds = target.seeds();
  ASSERT_TRUE(target.run(seeds.at(0)));
  std::mt19937 random(1);
  std::size_t read = 0;
  std::size_t refused = 0;
  for (std::size_t round = 0; round < kRounds; ++round) {
    const Bytes& seed = seeds[round % seeds.size()];
    const bool cuts = round / seeds.size() % 4 == 3;
    ++(target.run(cuts ? to_bytes(ByteView(seed).first(random() % seed.size())) : mutated(seed, random)) ? read
                                                                                                         : refused);
  }
  EXPECT_GT(read, 0U) << "no change gets past the checks";
  EXPECT_GT(refused, 0U);
}

TEST(Fuzzed, InputsThatOnceFoundAFaultAreReadOrRefused) {
  const std::vector<fs::path> inputs = files_under(kTestData / "fuzz");
  ASSERT_FALSE(inputs.empty());
  for (const fs::path& input : inputs) {
    const auto target =
        std::ranges::find(fuzz::targets(), input.parent_path().filename().string(), &fuzz::Target::name);
    ASSERT_NE(target, fuzz::targets().end()) << input;
    EXPECT_NO_THROW(target->run(read_file(input))) << input;
  }
}

INSTANTIATE_TEST_SUITE_P(Targets, Fuzz, ::testing::Range(std::size_t{0}, fuzz::targets().size()),
                         [](const auto& named) { return fuzz::targets()[named.param].name; });

}  // namespace
}  // namespace paddock::test
