#include <algorithm>
#include "paddock/classify/census.h"
#include "support/support.h"

namespace paddock::test {
namespace {

ClassifiedScene ordinary_track(const std::string& name) { return load(kOrdinaryFiles / "kartrider" / name); }

TEST(KartriderMeanings, MeshesUnderInvAreSolidButNotDrawnAndXmlStringsEndAtZero) {
  for (const char* name : {"clean", "nul"}) {
    const CensusTotals totals = totals_of(take_census(ordinary_track(name)));
    EXPECT_EQ(totals.collision(), 4U) << name;
    EXPECT_EQ(totals.drawn, 2U) << name;
  }
}

TEST(KartriderMeanings, FogIsMeasuredInTheCamerasFar) {
  const Fog fog = ordinary_track("fog").scene.fog.value();
  EXPECT_EQ(fog.start, 400);
  EXPECT_EQ(fog.end, 800);
}

TEST(KartriderMeanings, EachChannelCyclesOverItsOwnRange) {
  const Scene scene = ordinary_track("anim").scene;
  ASSERT_EQ(scene.animations.size(), 1U);
  const std::vector<Channel>& channels = scene.animations[0].channels;
  const auto bob = std::ranges::find(channels, ChannelPath::translation, &Channel::path);
  const auto turn = std::ranges::find(channels, ChannelPath::rotation, &Channel::path);
  ASSERT_TRUE(bob != channels.end() && turn != channels.end());
  const auto height = [](vec4 value) { return value.y; };
  EXPECT_EQ(std::ranges::count(bob->values, std::ranges::max(bob->values, {}, height).y, height), 4);
  EXPECT_FLOAT_EQ(bob->times.back(), turn->times.back());
}

TEST(KartriderMeanings, APetIsACharacter) { EXPECT_EQ(ordinary_track("pet").scene.kind, SceneKind::character); }

}  // namespace
}  // namespace paddock::test
