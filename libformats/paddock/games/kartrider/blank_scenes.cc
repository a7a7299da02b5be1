#include "paddock/games/kartrider/blank_scenes.h"

#include <algorithm>

#include "paddock/games/kartrider/edited_minimap.h"
#include "paddock/passes/outline_map.h"
#include "paddock/passes/repair.h"
#include "paddock/passes/shapes.h"

namespace paddock::kartrider {

Bytes blank_track(const ClassifiedScene& level) {
  constexpr float kNearestHorizon = 1000;
  const Minimap frame = frame_around_course(level, kMinimapSide);
  const float sight = std::clamp(std::ceil(2 * kMinimapSide / frame.scale), kNearestHorizon, 2 * kSquareSide);
  const XmlElement xml{"property", "", {}, {{"camera", "", {{"far", number_text(sight)}}}}};
  const one_s::TrackObject settings{{one_s::Class::TrackObject}, "track", &xml};
  const one_s::TrackObject minimap = with_frame({{one_s::Class::ToMinimap}}, frame);
  const one_s::Node root{.name = "rootRelement"};
  return one_s::write(one_s::TrackContainer{{one_s::Class::TrackContainer}, "", &root, {&settings, &minimap}});
}

Bytes blank_sky() { return one_s::write(one_s::Node{.name = "rootRelement"}); }

Bytes plain_sky(const std::optional<Fog>& fog) {
  constexpr float kRadius = 2000;
  constexpr vec3 kZenith(0.26F, 0.52F, 0.89F), kUsualHorizon(0.81F, 0.89F, 0.96F);
  Primitive dome = capsule_shape(kRadius, 0);
  reverse_winding(dome);
  one_s::VertexData data;
  for (const vec3 position : dome.positions) {
    const vec3 color =
        255.0F * glm::mix(fog ? fog->color : kUsualHorizon, kZenith, std::sqrt(saturate(position.y / kRadius)));
    data.positions.push_back(to_z_up(position));
    data.colors.push_back({static_cast<std::uint8_t>(color.r), static_cast<std::uint8_t>(color.g),
                           static_cast<std::uint8_t>(color.b), 255});
  }
  for (const Face& face : dome.faces) data.indices.insert(data.indices.end(), face.begin(), face.end());
  const Bounds bounds{vec3(-kRadius), vec3(kRadius)};
  one_s::Node sky{.name = "sky", .vertices = &data, .bounds = bounds};
  sky.type = one_s::Class::ReTriList;
  return one_s::write(one_s::Node{.name = "rootRelement", .children = {&sky}, .bounds = bounds});
}

}  // namespace paddock::kartrider
