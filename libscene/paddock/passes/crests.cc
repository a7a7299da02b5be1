#include "paddock/passes/crests.h"

#include <algorithm>
#include <map>

namespace paddock {
namespace {

/// Of the faces at an edge. Each is the sine of the angle by which a face rises as it leaves the edge.
struct Rises {
  double least = 1, most = -1;
  int faces = 0;
  bool is_under_an_overhang = false;

  bool make_a_crest() const {
    // 0.2 degrees, 0.7, 15 and 60. A pipe may then have 256 sides.
    constexpr double kLevel = 0.003, kFalls = -0.012, kBanked = 0.26, kDrops = -0.87;
    const double lower = faces == 1 ? -1 : least;
    return !is_under_an_overhang && lower < kFalls && most < (lower < kDrops ? kBanked : kLevel);
  }
};

}  // namespace

std::vector<Edge> crests_of(std::span<const Triangle> faces) {
  const RailSettings settings;
  using Corner = std::array<float, 3>;
  std::map<std::pair<Corner, Corner>, Rises> edges;
  for (const Triangle& face : faces) {
    const dvec3 normal = normalize_or(area_normal(face), vec3(0));
    for (int i = 0; i < 3 && normal != dvec3(0); ++i) {
      const vec3 from = face[i], to = face[(i + 1) % 3];
      const dvec3 along = glm::normalize(dvec3(to) - dvec3(from));
      if (!(std::abs(along.y) <= settings.steepest_edge)) continue;
      const dvec3 up = glm::normalize(dvec3(kUp) - along * along.y);
      const double rise = glm::dot(glm::cross(normal, along), up);

      const Corner one{from.x, from.y, from.z}, other{to.x, to.y, to.z};
      Rises& rises = edges[{std::min(one, other), std::max(one, other)}];
      rises = {std::min(rises.least, rise), std::max(rises.most, rise), rises.faces + 1,
               rises.is_under_an_overhang || normal.y < -settings.steepest_top};
    }
  }

  std::vector<Edge> crests;
  for (const auto& [ends, rises] : edges) {
    const auto& [one, other] = ends;
    if (rises.make_a_crest()) crests.push_back({vec3(one[0], one[1], one[2]), vec3(other[0], other[1], other[2])});
  }
  return crests;
}

}  // namespace paddock
