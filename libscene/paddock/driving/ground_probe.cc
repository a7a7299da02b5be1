// The questions that the autopilot's planner asks of a track. Each is a few rays or one box, of the vehicle's own size
// and raised by the kerb that it can climb, so no model of the vehicle has to be run.
#include "paddock/driving/ground_probe.h"

#include <algorithm>
#include "paddock/passes/height_map.h"

namespace paddock::drive {
namespace {

constexpr pdk_filter kWallFilter{.tags = PDK_WALL | PDK_CEILING};

}  // namespace

std::optional<Ground> GroundProbe::below(vec3 point, float depth) const {
  const auto hit = track_.scene().cast_ray(to_pdk(point), {0, -1, 0}, depth, kWheelFilter);
  return hit ? std::optional(ground_of(*hit)) : std::nullopt;
}

std::optional<Ground> GroundProbe::landing(vec3 from, vec3 to) const {
  const auto hit = track_.scene().cast_segment(to_pdk(from), to_pdk(to), {.tags = PDK_GROUND});
  return hit ? std::optional(ground_of(*hit)) : std::nullopt;
}

bool GroundProbe::is_blocked(vec3 from, vec3 to) const {
  const float metre = abilities_.metre, half_height = 0.7F * metre;
  const vec3 ahead = normalize_or(to - from, {0, 0, 1});
  const vec3 side = normalize_or(glm::cross(kUp, ahead), {1, 0, 0});
  const vec3 up = glm::cross(ahead, side);
  const pdk_box box{to_pdk((from + to) / 2.0F + up * (abilities_.kerb + half_height)),
                    {to_pdk(side), to_pdk(up), to_pdk(ahead)},
                    {abilities_.half_size.x + 0.1F * metre, half_height, glm::distance(from, to) / 2 + 0.3F * metre}};
  std::array<pdk_hit, 16> contacts;
  const std::uint32_t count = std::min<std::uint32_t>(
      pdk_box_contacts(track_.scene(), &box, &kWallFilter, contacts.data(), contacts.size()), contacts.size());
  // A wall that the box only runs along, or leaves behind, is not in the way.
  return std::any_of(contacts.begin(), contacts.begin() + count,
                     [&](const pdk_hit& hit) { return glm::dot(from_pdk(hit.normal), ahead) < -0.01F; });
}

bool GroundProbe::is_clear(const Ground& ground, float radius) const {
  const float half_height = 0.6F * abilities_.metre;
  const vec3 x = normalize_or(glm::cross(ground.normal, vec3(0, 0, 1)), {1, 0, 0});
  const vec3 z = glm::cross(x, ground.normal);
  const pdk_box box{to_pdk(ground.point + ground.normal * (1.3F * abilities_.kerb + half_height)),
                    {to_pdk(x), to_pdk(ground.normal), to_pdk(z)},
                    {radius, half_height, radius}};
  if (pdk_box_contacts(track_.scene(), &box, &kWallFilter, nullptr, 0) > 0) return false;
  return std::ranges::all_of(std::array{x + z, x - z, z - x, -x - z}, [&](vec3 corner) {
    const std::optional<Ground> there = below(ground.point + (corner + kUp) * radius, 2 * radius);
    return there && !there->surface.resets && !there->surface.jumps;
  });
}

bool GroundProbe::connects(vec3 from, vec3 to) const {
  const float stride = 1.5F * abilities_.metre;
  const float steps = std::ceil(glm::length(level(to - from)) / stride);
  // Written so that a distance which is not a number is refused too.
  if (!(steps < 100)) return false;
  const vec3 step = level(to - from) / std::max(steps, 1.0F);
  for (int i = 0; i < static_cast<int>(steps); ++i) {
    const std::optional<Ground> ground = below(from + step + kUp * stride, 2 * stride);
    if (!ground || ground->surface.resets || is_blocked(from, ground->point)) return false;
    from = ground->point;
  }
  return std::abs(from.y - to.y) < stride;
}

bool GroundProbe::is_well_inside(std::uint32_t gate, vec3 point) const {
  const float metre = abilities_.metre;
  const pdk_gate& stored = *pdk_gate_at(track_.scene(), gate);
  const vec3 normal = normalize_or(level(from_pdk(stored.normal)), {0, 0, 1});
  float left = -INFINITY, right = INFINITY;
  for (std::uint32_t i = 0; i < stored.facets.count; ++i) {
    for (const pdk_vec3 corner : pdk_facet_at(track_.scene(), stored.facets.first + i)->corners) {
      const float across = glm::dot(from_pdk(corner), glm::cross(kUp, normal)) / metre;
      left = std::max(left, across);
      right = std::min(right, across);
    }
  }
  // The gate must also be there three metres to either side, as far as that leaves a lane in a narrow one.
  constexpr float kMargin = 3, kLane = 3;
  const float margin = std::clamp((left - right - kLane) / 2, 0.0F, kMargin);
  return std::ranges::all_of(std::array{-margin, margin}, [&](float shift) {
    const vec3 middle = point + (glm::cross(kUp, normal) * shift + kUp) * metre, reach = normal * (20 * metre);
    for (std::uint32_t i = 0; i < stored.facets.count; ++i) {
      if (pierces(middle - reach, middle + reach,
                  from_pdk(pdk_facet_at(track_.scene(), stored.facets.first + i)->corners)))
        return true;
    }
    return false;
  });
}

}  // namespace paddock::drive
