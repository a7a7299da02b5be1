#include "paddock/driving/skating_start.h"

namespace paddock::drive {
namespace {

/// In metres.
constexpr float kRunUp = 8, kHighestRail = 0.7F, kLowestRail = 0.05F, kBesideRail = 0.25F, kHeadroom = 2;

/// A place from which the way beside the rail is flat and clear.
std::optional<Pose> run_up_to(const Track& track, vec3 from, vec3 to, float side) {
  const float metre = track.metre();
  const vec3 forward = normalize_or(level(to - from), {0, 0, 1});
  const vec3 beside = from + glm::cross(kUp, forward) * (side * kBesideRail * metre);
  std::optional<vec3> start;
  for (int back = 0; back <= static_cast<int>(kRunUp); ++back) {
    const vec3 above = beside - forward * (static_cast<float>(back) * metre) + kUp * (kHeadroom * metre);
    const auto ground = track.scene().cast_ray(to_pdk(above), to_pdk(-kUp), (kHeadroom + kHighestRail) * metre);
    if (!ground || ground->tag == PDK_WALL || track.surface(*ground).resets ||
        ground->point.y > from.y - kLowestRail * metre)
      return std::nullopt;
    start = from_pdk(ground->point);
  }
  if (track.scene().cast_segment(to_pdk({start.value().x, beside.y, start.value().z}), to_pdk(beside)))
    return std::nullopt;
  return Pose{start.value(), forward};
}

}  // namespace

Pose skating_start(const Track& track) {
  if (const std::vector<Pose> starts = track.markers_of_kind("start"); !starts.empty()) return starts.front();

  std::optional<Pose> best;
  float longest = 0;
  for (std::uint32_t i = 0; const pdk_segment* segment = pdk_segment_at(track.rails(), i); ++i) {
    const vec3 one = from_pdk(segment->from), other = from_pdk(segment->to);
    const float length = glm::distance(one, other);
    for (int way = 0; way < 4 && length > longest; ++way) {
      const float side = way % 2 == 0 ? 1 : -1;
      if (const std::optional<Pose> pose =
              way < 2 ? run_up_to(track, one, other, side) : run_up_to(track, other, one, side))
        std::tie(best, longest) = std::pair(pose, length);
    }
  }
  return best ? *best : track.start();
}

}  // namespace paddock::drive
