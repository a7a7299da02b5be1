#include "drive/skater_model.h"

#include <glm/ext/matrix_transform.hpp>

#include "paddock/passes/shapes.h"

namespace paddock::drive {
namespace {

using play::moved_by;

/// A box from one point to another.
void add_limb(play::Triangles& triangles, const glm::mat4& placement, vec3 from, vec3 to, vec2 section, Rgba color) {
  const vec3 way = glm::normalize(to - from);
  const vec3 side = normalize_or(glm::cross(way, vec3(0, 0, 1)), {1, 0, 0});
  const glm::mat4 frame = glm::mat4x3(side, way, glm::cross(side, way), (from + to) / 2.0F);
  play::add_solid(triangles, box_shape({section.x, glm::distance(from, to), section.y}), placement * frame, color);
}

void add_board(play::Triangles& triangles, const glm::mat4& placement) {
  play::add_solid(triangles, box_shape({0.22, 0.012, 0.82}), placement * moved_by({0, 0.008, 0}), {40, 40, 44, 255});
  play::add_solid(triangles, box_shape({0.22, 0.014, 0.82}), placement * moved_by({0, -0.005, 0}), {60, 220, 200, 255});
  for (const float axle : {-0.26F, 0.26F}) {
    play::add_solid(triangles, box_shape({0.16, 0.04, 0.03}), placement * moved_by({0, -0.035, axle}),
                    {170, 174, 184, 255});
    for (const float side : {-0.1F, 0.1F})
      play::add_solid(triangles, box_shape({0.045, 0.06, 0.06}), placement * moved_by({side, -0.057, axle}),
                      {250, 246, 226, 255});
  }
}

/// It stands sideways, with its feet along Z, and faces -X.
void add_figure(play::Triangles& triangles, const glm::mat4& placement, float crouch, Rgba shirt) {
  constexpr Rgba kTrousers{50, 62, 96, 255}, kSkin{236, 188, 150, 255}, kShoes{240, 240, 240, 255};
  const vec3 hip(0.05F + 0.16F * crouch, 0.86F - 0.34F * crouch, 0);
  const vec3 neck = hip + vec3(-0.08F - 0.24F * crouch, 0.54F - 0.08F * crouch, 0);
  add_limb(triangles, placement, hip, neck, {0.2, 0.36}, shirt);
  play::add_solid(triangles, capsule_shape(0.12F, 0), placement * moved_by(neck + kUp * 0.14F), kSkin);
  for (const float side : {-1.0F, 1.0F}) {
    const vec3 foot(0, 0.06, 0.2F * side), knee = (foot + hip) / 2.0F + vec3(-0.1F - 0.2F * crouch, 0, 0.05F * side);
    const vec3 shoulder = neck + vec3(0, -0.06, 0.2F * side);
    play::add_solid(triangles, box_shape({0.26, 0.07, 0.1}), placement * moved_by(foot), kShoes);
    add_limb(triangles, placement, foot, knee, vec2(0.11), kTrousers);
    add_limb(triangles, placement, knee, hip + vec3(0, 0, 0.09F * side), vec2(0.13), kTrousers);
    add_limb(triangles, placement, shoulder,
             shoulder + vec3(-0.12, -0.42F + 0.3F * crouch, (0.2F + 0.25F * crouch) * side), vec2(0.08), kSkin);
  }
}

}  // namespace

void draw_skater(raster::Painter& painter, const View& view, const ShownSkater& skater, Rgba shirt, float metre) {
  const glm::mat4 place = glm::scale(moved_by(skater.stance.position), vec3(metre));
  const glm::mat4 upright = play::matrix_of({{}, skater.stance.forward, skater.stance.up});
  // On an upturned board the feet stand between the wheels, and a fall throws the figure forwards.
  const glm::mat4 stance =
      glm::rotate(upright * moved_by(vec3(0, 0.03, 0.7) * skater.fallen), 1.45F * skater.fallen, {1, 0, 0});
  play::Triangles triangles;
  add_board(triangles, place * glm::mat4_cast(skater.deck));
  add_figure(triangles, place * stance, skater.crouch * (1 - skater.fallen), shirt);

  for (raster::Vertex& vertex : triangles) vertex.color = (vertex.color & 0xFFFFFF) | raster::Color{view.opacity} << 24;
  painter.draw(triangles, view.to_clip,
               {.blend = view.opacity < 255 ? raster::Blend::alpha : raster::Blend::opaque, .fog = view.fog});
}

void draw_rails(raster::Painter& painter, const View& view, const pdk_rail_set* rails, float metre) {
  constexpr float kReach = 60, kHalfWidth = 0.02F;
  constexpr raster::Color kCyan = 0xFFFFFF00;
  std::array<std::uint32_t, 2048> near{};
  const pdk_bounds around{to_pdk(view.eye - kReach * metre), to_pdk(view.eye + kReach * metre)};
  const std::size_t count =
      std::min<std::size_t>(pdk_segments_near(rails, around, near.data(), near.size()), near.size());

  play::Triangles triangles;
  for (const std::uint32_t index : std::span(near).first(count)) {
    const vec3 from = from_pdk(pdk_segment_at(rails, index)->from), to = from_pdk(pdk_segment_at(rails, index)->to);
    const vec3 top = kUp * (kHalfWidth * metre), side = normalize_or(glm::cross(to - from, kUp), vec3(0)) * top.y;
    for (const vec3 foot : {side, -side}) {
      for (const vec3 corner : {from + foot, to + foot, to + top, from + foot, to + top, from + top})
        triangles.push_back({corner, {}, kCyan});
    }
  }
  painter.draw(triangles, view.to_clip, {.double_sided = true, .fog = view.fog});
}

}  // namespace paddock::drive
