#include <set>

#include "paddock/render/rasteriser.h"
#include "support/support.h"

namespace paddock::test {
namespace {

using namespace raster;

constexpr Color kRed = 0xFF0000FF, kBlue = 0xFFFF0000;
const glm::mat4 kLens = perspective(glm::radians(90.0F), 1, 0.1F);

/// A square that fills the view at that distance.
std::vector<Vertex> wall(float distance, Color color, float repeats = 1) {
  std::vector<Vertex> vertices;
  for (const vec2 c : {vec2(-1, -1), {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}})
    vertices.push_back({vec3(c, -1) * distance, c * repeats, color});
  return vertices;
}

/// Red above blue.
Texture stripes() { return {std::vector<std::uint8_t>{255, 0, 0, 255, 0, 0, 255, 255}, 1, 2}; }

TEST(Rasteriser, TheNearestFrontFaceWins) {
  Canvas canvas(33, 33);
  Painter painter(canvas);
  std::vector<Vertex> facing_away = wall(1, kBlue);
  std::ranges::reverse(facing_away);
  for (const auto& faces : {wall(3, kBlue), wall(2, kRed), wall(4, kBlue), facing_away}) painter.draw(faces, kLens, {});
  EXPECT_THAT(canvas.colors, ::testing::Each(kRed));
}

TEST(Rasteriser, BlendsEachPixelOnceAndSkipsClearOnes) {
  Canvas canvas(33, 33);
  for (const int share : {0, 1}) Painter(canvas, share, 2).draw(wall(1, 0x800000FF), kLens, {.blend = Blend::alpha});
  Painter(canvas).draw(wall(1, 0x10FF0000), kLens, {.blend = Blend::mask});
  for (const Color color : canvas.colors) ASSERT_EQ(color & 0xFFFFFF, 0x80);
}

TEST(Rasteriser, AFloorThatPassesTheEyeIsClippedAndInPerspective) {
  Canvas canvas(64, 64);
  const Texture texture = stripes();
  // v is a half at z = -4, which from a height of 1 is a quarter of the way from the horizon to the bottom: row 40.
  const std::vector<Vertex> floor{{{-50, -1, 8}, {0, -1}}, {{50, -1, 8}, {0, -1}}, {{0, -1, -40}, {0, 5}}};
  Painter(canvas).draw(floor, kLens, {.texture = &texture, .wrap_v = raster::Wrap::clamp});
  const auto at_row = [&](int y) { return canvas.colors[y * 64 + 32]; };
  EXPECT_EQ(at_row(31), 0);
  EXPECT_EQ(at_row(63), kRed);
  EXPECT_GT(at_row(40) & 255, 128);
  EXPECT_LT(at_row(39) & 255, 128);
}

TEST(Rasteriser, AFarTextureIsAveraged) {
  Canvas canvas(32, 32);
  const Texture texture = stripes();
  Painter(canvas).draw(wall(1, ~0U, 77), kLens, {.texture = &texture});
  EXPECT_THAT(canvas.colors, ::testing::Each(0xFF800080));
}

TEST(Raster, APileOfFacesLooksTheSameThoughOnlyItsTopIsPainted) {
  std::vector<raster::Vertex> pile;
  for (std::uint32_t i = 0; i < 200; ++i) {
    const auto height = static_cast<float>(i * 37 % 200) / 200;
    for (const vec2 corner : {vec2(-1, -1), vec2(3, -1), vec2(-1, 3)})
      pile.push_back({vec3(corner + height / 2, height), {}, 0xFF000000 | i});
  }
  raster::Canvas plain(67, 40);
  raster::Canvas thinned(67, 40);
  raster::Painter(plain).draw(pile, glm::mat4(1), {});
  raster::Painter(thinned).draw_all(std::array{raster::Piece{pile}}, glm::mat4(1));
  EXPECT_EQ(thinned.colors, plain.colors);
  EXPECT_GT(std::set(plain.colors.begin(), plain.colors.end()).size(), 10U);
}

}  // namespace
}  // namespace paddock::test
