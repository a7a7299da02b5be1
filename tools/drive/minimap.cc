#include "drive/minimap.h"

#include <glm/ext/matrix_transform.hpp>

namespace paddock::drive {
namespace {

/// The ends of each leg of the centre lines.
std::vector<vec3> legs_of(const pdk_scene* scene) {
  std::vector<vec3> ends;
  for (std::uint32_t i = 0; i < pdk_count(scene, PDK_GATES); ++i) {
    const pdk_range line = pdk_gate_at(scene, i)->line;
    for (std::uint32_t pose = line.first + 1; pose < line.first + line.count; ++pose)
      ends.insert(ends.end(),
                  {from_pdk(pdk_pose_at(scene, pose - 1)->position), from_pdk(pdk_pose_at(scene, pose)->position)});
  }
  return ends;
}

}  // namespace

Minimap::Minimap(const pdk::Pack& pack, const Track& track) {
  if (!take_picture(pack, track.scene())) draw_collision(track);
}

bool Minimap::take_picture(const pdk::Pack& pack, const pdk_scene* scene) {
  const pdk_minimap* map = pdk_get_minimap(scene);
  pdk_buffer image;
  if (!map || !(map->scale > 0) || pdk_load_image(pack, map->image, &image, nullptr) != PDK_OK) return false;
  texture_.emplace(std::span(image.bytes, image.size), image.width, image.height);
  pdk_free_buffer(&image);
  centre_ = {map->centre_x, map->centre_z};
  span_ = vec2(map->width, map->height) / map->scale;
  return true;
}

void Minimap::draw_collision(const Track& track) {
  constexpr int kSide = 512;
  const std::vector<vec3> legs = legs_of(track.scene());
  Bounds shown;
  for (const vec3 end : legs) shown.add(end);
  if (legs.empty()) shown = track.bounds();
  centre_ = {shown.centre().x, shown.centre().z};
  span_ = vec2(1.2F * std::max({shown.size().x, shown.size().z, 1e-3F}));
  const float height = track.bounds().size().y + span_.x;
  const glm::mat4 looking_down(mat3(1, 0, 0, 0, 0, 1, 0, -1, 0));
  const glm::mat4 to_clip =
      raster::orthographic(span_ / 2.0F, 4 * height) * glm::translate(looking_down, -shown.centre() - height * kUp);

  std::vector<raster::Vertex> ground;
  for (std::uint32_t i = 0; i < pdk_count(track.scene(), PDK_TRIANGLES); ++i) {
    if (verdict_of(track.scene(), i).tag != PDK_GROUND) continue;
    for (const pdk_vec3 corner : pdk_triangle_at(track.scene(), i)->corners)
      ground.push_back({from_pdk(corner), {}, legs.empty() ? 0xE0FFFFFF : 0x50FFFFFF});
  }
  raster::Canvas canvas(kSide, kSide);
  raster::Painter painter(canvas);
  painter.clear(0x00FFFFFF, 0x00FFFFFF);
  painter.draw_all(std::array{raster::Piece{ground, {.double_sided = true}}}, to_clip);
  for (std::size_t i = 0; i < legs.size(); i += 2) painter.segment(legs[i], legs[i + 1], to_clip, 7, play::kWhite);
  texture_.emplace(std::span(reinterpret_cast<const std::uint8_t*>(canvas.colors.data()), canvas.colors.size() * 4),
                   kSide, kSide);
}

void Minimap::draw(vec2 corner, float side, std::span<const std::pair<vec3, raster::Color>> marks) const {
  play::Display::fill(corner, corner + side, play::kLightShade);
  play::Display::picture(corner, corner + side, *texture_);
  for (const auto& [position, color] : marks) {
    const vec2 place = glm::clamp((vec2(position.x, position.z) - centre_) / span_ + 0.5F, 0.0F, 1.0F);
    const bool is_own = &position == &marks.back().first;
    if (is_own) play::Display::dot(corner + place * side, 6.5F, play::kWhite);
    play::Display::dot(corner + place * side, is_own ? 4 : 2.5F, color);
  }
}

}  // namespace paddock::drive
