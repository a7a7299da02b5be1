#include "paddock/games/neutron/scrolling.h"

#include "paddock/formats/omt/omt_motion.h"

namespace paddock::neutron {

void add_scrolling(Scene& scene) {
  constexpr std::int32_t kFirstId = 800, kIdsOfADirection = 10;
  constexpr float kSecondsToARepeat = 5;
  constexpr std::array<vec2, 7> kDirections{{{0, 1}, {1, 1}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}}};
  for (Index material = 0; material < scene.materials.size(); ++material) {
    const std::int32_t id = scene.materials[material].texture_id.value_or(0);
    if (id < kFirstId || (id - kFirstId) / kIdsOfADirection >= std::ssize(kDirections)) continue;
    const vec2 direction = kDirections.at((id - kFirstId) / kIdsOfADirection);
    omt::add_looping_channel(scene, {.target = material,
                                     .path = ChannelPath::uv_offset,
                                     .times = {0, kSecondsToARepeat},
                                     .values = {vec4(0), vec4(direction, 0, 0)}});
  }
}

}  // namespace paddock::neutron
