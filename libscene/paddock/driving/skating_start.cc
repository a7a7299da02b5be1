#include "paddock/driving/skating_start.h"

namespace paddock::drive {
namespace {

/// In metres.
constexpr int kRunUp = 8;
constexpr float kHighestRail = 0.7F, kLowestRail = 0.05F, kBesideRail = 0.25F, kHeadroom = 2;
/// The height of the normal of ground on which a board hardly rolls.
constexpr float kLevelGround = 0.9995F;

/// A place from which the way beside the rail is level and clear.
std::optional<Pose> run_up_to(const Track& track, vec3 from, vec3 to, float side) {
  const float metre = track.metre();
  Pose start{from, normalize_or(level(to - from), {0, 0, 1})};
  const vec3 beside = from + glm::cross(kUp, start.forward) * (side * kBesideRail * metre);
  for (int back = 0; back <= kRunUp; ++back) {
    const vec3 above = beside + (kUp * kHeadroom - start.forward * static_cast<float>(back)) * metre;
    const auto ground = track.scene().cast_ray(to_pdk(above), to_pdk(-kUp), (kHeadroom + kHighestRail) * metre);
    if (!ground || upward(*ground).y < kLevelGround || track.surface(*ground).resets ||
        ground->point.y > from.y - kLowestRail * metre)
      return std::nullopt;
    start.position = from_pdk(ground->point);
  }
  if (track.scene().cast_segment({start.position.x, beside.y, start.position.z}, to_pdk(beside))) return std::nullopt;
  return start;
}

}  // namespace

Pose skating_start(const Track& track) {
  if (const std::vector<Pose> starts = track.markers_of_kind("start"); !starts.empty()) return starts.front();

  // Most is to be seen near the middle of a level, and under the sky.
  constexpr float kLongEnough = 10, kWorthUnderARoof = 0.1F;
  std::optional<Pose> best;
  float highest_worth = 0;
  for (std::uint32_t i = 0; const pdk_segment* segment = pdk_segment_at(track.rails(), i); ++i) {
    const std::array ends{from_pdk(segment->from), from_pdk(segment->to)};
    const float worth = std::min(glm::distance(ends[0], ends[1]), kLongEnough * track.metre()) /
                        (glm::distance(ends[0], track.bounds().centre()) + kLongEnough * track.metre());
    for (std::size_t way = 0; way < 4 && worth > highest_worth; ++way) {
      const std::optional<Pose> pose = run_up_to(track, ends[way % 2], ends[1 - way % 2], way < 2 ? 1 : -1);
      if (!pose) continue;
      const bool has_roof =
          track.scene().cast_ray(to_pdk(pose->position + kUp * track.metre()), to_pdk(kUp), INFINITY).has_value();
      if (const float own = has_roof ? worth * kWorthUnderARoof : worth; own > highest_worth)
        std::tie(best, highest_worth) = std::pair(pose, own);
    }
  }
  return best ? *best : track.start();
}

}  // namespace paddock::drive
