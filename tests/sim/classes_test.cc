#include "support/playground.h"

namespace paddock::test {
namespace {

using enum drive::Key;
constexpr drive::Handling kByClass = drive::Handling::classes;

TEST(ClassesHandling, DrivesSteersBrakesAndReverses) {
  Playground on(kByClass, {field()});
  EXPECT_THAT(on.hold({}, 1).pose.position, IsNear(vec3(0), 1e-3));
  EXPECT_GT(on.hold({throttle}, 3).speed(), 35);
  EXPECT_GT(on.hold({throttle, left}, 0.5).pose.forward.x, 0.3);
  EXPECT_LT(on.hold({brake}, 2).speed(), -3);
}

TEST(ClassesHandling, ClassesChangeIt) {
  const auto top_speed = [](const std::vector<NamedFace>& faces) {
    return Playground(kByClass, faces).hold({throttle}, 3).speed();
  };
  EXPECT_LT(top_speed({field(), pad("water", 0.5F)}), 0.6 * top_speed({field()}));
  EXPECT_GT(top_speed({field(), pad("boost")}), 1.4 * top_speed({field()}));
  const auto slide = [](const std::string& material_class) {
    Playground on(kByClass, {field(material_class)});
    on.hold({throttle}, 2);
    const drive::Status& kart = on.hold({throttle, left}, 0.6);
    return glm::distance(kart.velocity, kart.pose.forward * kart.speed());
  };
  EXPECT_GT(slide("ice"), slide("dirt"));
  EXPECT_GT(slide("dirt"), slide("road"));
  EXPECT_GT(Playground(kByClass, {field(), pad("jump")}).hold({throttle}, 1.2).pose.position.y, 2);
}

TEST(ClassesHandling, AWallStopsIt) {
  EXPECT_NEAR(Playground(kByClass, {field(), barrier(80)}).hold({throttle}, 10).pose.position.z, 79, 0.5);
}

TEST(ClassesHandling, ResetFacesAndFallsRespawnIt) {
  EXPECT_EQ(Playground(kByClass, {field(), pad("reset")}).hold({throttle}, 1.2).respawns, 1U);
  EXPECT_EQ(Playground(kByClass, {pad("road", 0)}).hold({throttle}, 6).respawns, 1U);
}

}  // namespace
}  // namespace paddock::test
