#include "drive/live_race.h"
#include "paddock/render/repaint.h"
#include "paddock/text/palette.h"
#include "support/playground.h"

namespace paddock::test {
namespace {

TEST(Repaint, ChangesThePaintAndItsShadesAndNothingElse) {
  Repaint repaint({0, 0, 200, 255});
  repaint.count({200, 40, 40, 255}, 10);
  repaint.count({20, 220, 20, 255}, 1);
  repaint.count({90, 90, 90, 255}, 100);
  EXPECT_EQ(repaint.applied_to({200, 40, 40, 255}), (Rgba{0, 0, 200, 255}));
  EXPECT_EQ(repaint.applied_to({100, 20, 20, 255}), (Rgba{0, 0, 100, 255}));
  for (const Rgba other : {Rgba{20, 220, 20, 255}, Rgba{90, 90, 90, 255}}) EXPECT_EQ(repaint.applied_to(other), other);
}

TEST(Posture, FollowsALoopingAnimationDownToTheChildren) {
  Scene scene = scene_of({{"arm", kFloor}, {"hand", kFloor}});
  scene.nodes[1].parent = 0;
  scene.nodes[1].transform.translation = {2, 0, 0};
  scene.animations = {
      {.channels = {
           {0, ChannelPath::rotation, false, {0, 1, 2}, {{0, 0, 0, 1}, {0, 0.70711, 0, 0.70711}, {0, 1, 0, 0}}}}}};
  const Packed packed({scene});
  EXPECT_THAT(vec3(posture_at(packed.scene, 2.5).matrix(1)[3]), IsNear(vec3(1.41421, 0, -1.41421), 1e-4));
}

TEST(Display, LowersItsResolutionOnlyWhileItMust) {
  play::Display display;
  for (int frame = 0; frame < 100; ++frame)
    display.adapt(0.04 * display.world_pixels().x * display.world_pixels().y / (960 * 540));
  EXPECT_NEAR(display.world_pixels().y, 320, 20);
  for (int frame = 0; frame < 200; ++frame) display.adapt(0.005);
  EXPECT_EQ(display.world_pixels().y, 540);
}

TEST(Display, ShowsKoreanAndNothingBesideItsText) {
  play::Display display;
  const auto picture_of = [&](const std::string& text) {
    for (int frame = 0; frame < 2; ++frame) {
      display.begin({1280, 720});
      for (int row = 0; row < 20; ++row) display.write({100, 20.125F * static_cast<float>(row)}, 16, text);
      display.finish([](raster::Painter& painter) { painter.clear(0, 0); });
    }
    return pixels_of(display.frame());
  };
  Pixels korean = picture_of("빌리지");
  EXPECT_NE(korean.texels, picture_of("사막길").texels) << "a font that lacks them shows the same mark for each";
  for (std::uint32_t y = 0; y < korean.height; ++y) ASSERT_EQ(korean.at(50, y)[0], 0) << y;
}

TEST(RaceView, EachToggleShowsWhatItSays) {
  const TempDir dir;
  const std::unique_ptr<play::GameData> data = play::GameData::open(dir.put_demo_game());
  play::Display display;
  drive::LiveRace live(*data,
                       {.track = "tracks/level1",
                        .vehicle = "vehicles/van",
                        .parts = {"vehicles/tyre", "", "vehicles/wing"},
                        .opponents = 1},
                       std::nullopt, {&display});
  while (live.race().player().seconds() < 1) live.step(drive::bit_of(drive::Key::throttle));
  const auto picture_with = [&](const drive::Toggles& toggles) {
    for (int frame = 0; frame < 2; ++frame) {
      display.begin({320, 180});
      display.finish(live.show(toggles));
    }
    return pixels_of(display.frame());
  };
  const Pixels usual = picture_with({});
  ASSERT_EQ(usual.texels, picture_with({}).texels);
  const auto after_pressing = [&](play::Button button) {
    drive::Toggles toggles;
    toggles.take({.pressed = play::Input::bit_of(button)});
    return picture_with(toggles);
  };
  const auto gain_of = [&](play::Button button, Rgba color) {
    const auto has_it = [color](Rgba texel) { return texel == color; };
    return share_of(after_pressing(button), has_it) - share_of(usual, has_it);
  };
  // In shares of the picture's width and height.
  const auto changed_by = [&](play::Button button) {
    const Pixels picture = after_pressing(button);
    Bounds changed;
    for (std::uint32_t i = 0; i < picture.texels.size(); ++i) {
      const std::uint32_t row = i / picture.width;
      if (picture.texels[i] != usual.texels[i])
        changed.add(vec3(i % picture.width, row, 0) / vec3(picture.width, picture.height, 1));
    }
    EXPECT_FALSE(changed.empty()) << static_cast<int>(button);
    return changed;
  };
  using enum play::Button;
  EXPECT_GT(gain_of(box, {0, 255, 255, 255}), 0) << "the body's box";
  EXPECT_GT(gain_of(box, {0, 255, 0, 255}), 0) << "the rays of wheels that are on the ground";
  EXPECT_GT(gain_of(wireframe, {0x10, 0x20, 0x30, 255}), 0.005) << "edges";
  EXPECT_GT(gain_of(vectors, std::bit_cast<Rgba>(play::kYellow)), 0) << "the velocity";
  EXPECT_LT(changed_by(telemetry).max.x, 0.5) << "a panel on the left";
  EXPECT_GT(changed_by(editor).min.x, 0.5) << "a panel on the right";
  const auto is_white = [](Rgba c) { return std::min({c[0], c[1], c[2]}) > 235; };
  EXPECT_LT(share_of(after_pressing(hud), is_white), share_of(usual, is_white)) << "the figures are gone";
  const Rgba road = legend_color("road");
  const auto is_road = [&](Rgba c) {
    return glm::distance(glm::normalize(vec3(c[0], c[1], c[2])), glm::normalize(vec3(road[0], road[1], road[2]))) <
           0.01F;
  };
  EXPECT_GT(share_of(after_pressing(classes), is_road), share_of(usual, is_road) + 0.1) << "the legend's colour";
  EXPECT_GT(changed_by(view).size().y, 0.95) << "all of it is seen from elsewhere";
}

TEST(RaceView, FogHidesWhatIsFar) {
  raster::Canvas canvas(8, 8);
  const raster::Fog fog{.color = 0xFF, .start = 10, .end = 30};
  for (const auto& [distance, red] : {std::pair(5.0F, 0), {20.0F, 127}, {40.0F, 255}}) {
    raster::Painter painter(canvas);
    painter.clear(0, 0);
    const std::array<raster::Vertex, 3> face{
        {{{-99, -99, -distance}, {}, 0}, {{99, -99, -distance}, {}, 0}, {{0, 99, -distance}, {}, 0}}};
    painter.draw(face, raster::perspective(1, 1, 1), {.fog = &fog});
    EXPECT_NEAR(canvas.colors[36] & 255, red, 1);
  }
}

}  // namespace
}  // namespace paddock::test
