// A ledge and its wall seldom share vertices, so lips are found by probing and not by the mesh's edges: an edge is a
// lip if there is a drop just beyond it, and nothing stands on it. Each probe is a few inches long and asks a tree of
// boxes, and lips find their neighbours by their rounded ends, so no step compares everything with everything.
#include "paddock/passes/rails.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paddock/base/error.h"
#include "paddock/passes/crests.h"
#include "paddock/passes/height_map.h"
#include "paddock/scene/runtime_types.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

constexpr double kMetresToAnInch = 0.0254;
/// The grain at which the ends of drawn edges are one point.
constexpr double kSamePoint = 1e-5;

/// A point, in whole grains.
using RoundedPoint = std::array<double, 3>;
RoundedPoint rounded(vec3 point, double grain) {
  return {std::round(point.x / grain), std::round(point.y / grain), std::round(point.z / grain)};
}

std::array<float, 6> key_of(vec3 from, vec3 to) { return {from.x, from.y, from.z, to.x, to.y, to.z}; }

/// Tells the edges that only divide a flat top, such as a quad's diagonal. On a narrow top the probes would miss that.
class Seams {
 public:
  Seams(std::span<const Triangle> solid, double steepest_top) {
    for (const Triangle& face : solid) {
      const vec3 normal = normalize_or(area_normal(face), vec3(0));
      for (int i = 0; i < 3 && normal.y > steepest_top; ++i)
        sides_.push_back({key_of(face[i], face[(i + 1) % 3]), normal});
    }
    std::ranges::stable_sort(sides_, {}, &Side::edge);
  }

  bool has(const Edge& edge, dvec3 normal) const {
    constexpr double kCosineOfFlat = 0.9999;
    const std::array<float, 6> back = key_of(edge[1], edge[0]);
    const auto other = std::ranges::lower_bound(sides_, back, {}, &Side::edge);
    return other != sides_.end() && other->edge == back && glm::dot(dvec3(other->normal), normal) > kCosineOfFlat;
  }

 private:
  struct Side {
    std::array<float, 6> edge;
    vec3 normal;
  };
  std::vector<Side> sides_;
};

class LipFinder {
 public:
  LipFinder(const std::vector<Triangle>& solid, double inch, const RailSettings& settings)
      : solid_(solid), seams_(solid, settings.steepest_top), inch_(inch), settings_(settings) {}

  void try_face(const Triangle& face) {
    const dvec3 normal = normalize_or(area_normal(face), vec3(0));
    const bool is_top = normal.y > settings_.steepest_top;
    if (!is_top && (!settings_.takes_sheets || normal.y < -settings_.steepest_top || normal == dvec3(0))) return;

    for (int i = 0; i < 3; ++i) {
      const Edge edge{face[i], face[(i + 1) % 3]};
      const dvec3 way = dvec3(edge[1]) - dvec3(edge[0]);
      const double length = glm::length(way);
      if (length < settings_.shortest_edge * inch_ || std::abs(way.y) > settings_.steepest_edge * length) continue;

      const dvec3 outwards = glm::cross(way / length, normal), across = glm::normalize(dvec3(way.z, 0, -way.x));
      const bool is_lip =
          is_top ? !seams_.has(edge, normal) && passes(edge, [&](dvec3 point) { return is_on_a_lip(point, outwards); })
                 : outwards.y > 0 && passes(edge, [&](dvec3 point) { return tops_a_sheet(point, across); });
      if (is_lip) add(edge);
    }
  }

  std::vector<Edge> lips;

 private:
  /// The two ends are so many inches outwards and upwards from the point.
  bool is_clear(dvec3 point, dvec3 outwards, glm::dvec2 from, glm::dvec2 to) const {
    const auto end = [&](glm::dvec2 offset) { return point + (offset.x * outwards + offset.y * dvec3(kUp)) * inch_; };
    return !solid_.is_pierced(end(from), end(to));
  }

  bool is_on_a_lip(dvec3 point, dvec3 outwards) const {
    return is_clear(point, outwards, {2, 1}, {2, -3}) && is_clear(point, outwards, {-1, 3}, {3, 3});
  }

  /// The low probe is ours. Without it, the diagonal of a thin bar's side would pass, as it runs just under the top.
  bool tops_a_sheet(dvec3 point, dvec3 across) const {
    return is_clear(point, across, {-1, 0.25}, {1, 0.25}) && is_on_a_lip(point, across) && is_on_a_lip(point, -across);
  }

  /// Two of three points must pass.
  template <class Test>
  bool passes(const Edge& edge, const Test& test) const {
    const auto passes_at = [&](double share) { return test(glm::mix(dvec3(edge[0]), dvec3(edge[1]), share)); };
    const bool middle = passes_at(0.5);
    if (glm::distance(edge[0], edge[1]) < settings_.short_edge * inch_) return middle;
    return middle ? passes_at(0.25) || passes_at(0.75) : passes_at(0.25) && passes_at(0.75);
  }

  /// The two sides of a sheet, or a thin bar's top and its side, give the same lip twice.
  void add(const Edge& lip) {
    const RoundedPoint from = rounded(lip[0], inch_), to = rounded(lip[1], inch_);
    if (from != to && known_.insert({std::min(from, to), std::max(from, to)}).second) lips.push_back(lip);
  }

  HeightMap solid_;
  Seams seams_;
  double inch_;
  const RailSettings& settings_;
  std::set<std::pair<RoundedPoint, RoundedPoint>> known_;
};

/// Edge i has the ends 2i and 2i + 1.
vec3 point_of_end(std::span<const Edge> lips, Index end) { return lips[end / 2][end % 2]; }
Index other_end(Index end) { return end ^ 1; }

/// For each end, the one to which it is joined, or kNoIndex. Of up to `most_ends` that meet, the straightest pair is.
std::vector<Index> join_ends(std::span<const Edge> lips, double grain, double sharpest_turn,
                             std::size_t most_ends = 2) {
  std::vector<std::pair<RoundedPoint, Index>> ends;
  for (Index end = 0; end < 2 * lips.size(); ++end) ends.emplace_back(rounded(point_of_end(lips, end), grain), end);
  std::ranges::sort(ends);

  const auto way_to = [&](Index end) {
    return glm::normalize(dvec3(point_of_end(lips, end)) - dvec3(point_of_end(lips, other_end(end))));
  };
  std::vector<Index> partners(ends.size(), kNoIndex);
  for (std::size_t first = 0, after = 0; first < ends.size(); first = after) {
    while (after < ends.size() && ends[after].first == ends[first].first) ++after;
    if (after - first > most_ends) continue;
    std::optional<std::pair<Index, Index>> best;
    double straightest = sharpest_turn;
    for (std::size_t i = first; i < after; ++i) {
      for (std::size_t k = i + 1; k < after; ++k) {
        const double cosine = -glm::dot(way_to(ends[i].second), way_to(ends[k].second));
        if (cosine >= straightest) {
          best = {ends[i].second, ends[k].second};
          straightest = cosine;
        }
      }
    }
    if (!best) continue;
    partners[best->first] = best->second;
    partners[best->second] = best->first;
  }
  return partners;
}

std::vector<Rail> chain_lips(std::span<const Edge> lips, std::span<const Index> partners) {
  std::vector<Rail> rails;
  std::vector<bool> is_used(lips.size());
  // Open rails start at a loose end. Whatever is left after them is a ring.
  for (const bool closed : {false, true}) {
    for (Index start = 0; start < partners.size(); ++start) {
      if (is_used[start / 2] || (!closed && partners[start] != kNoIndex)) continue;
      Rail& rail = rails.emplace_back(Rail{.closed = closed});
      if (!closed) rail.points.push_back(point_of_end(lips, start));
      for (Index end = start; end != kNoIndex && !is_used[end / 2]; end = partners[other_end(end)]) {
        is_used[end / 2] = true;
        rail.points.push_back(point_of_end(lips, other_end(end)));
      }
    }
  }
  return rails;
}

}  // namespace

std::vector<Rail> find_rails(std::vector<Triangle> solid, float metre, const RailSettings& settings) {
  const double inch = kMetresToAnInch * metre;
  // The same faces then give the same rails, in whatever order a file has them.
  std::ranges::sort(solid, {}, [](const Triangle& face) {
    return std::array{face[0].x, face[0].y, face[0].z, face[1].x, face[1].y,
                      face[1].z, face[2].x, face[2].y, face[2].z};
  });
  LipFinder finder(solid, inch, settings);
  for (const Triangle& face : solid) finder.try_face(face);

  std::vector<Rail> rails = chain_lips(finder.lips, join_ends(finder.lips, inch, settings.sharpest_turn));
  std::erase_if(rails, [&](const Rail& rail) { return length_of(rail) < settings.shortest_rail * inch; });
  return rails;
}

std::vector<Rail> rails_on_top_of(std::span<const Triangle> shape) {
  // In a bend, the edges that go round a pipe are crests too. They are short, and come to nothing.
  constexpr std::size_t kMostEnds = 8;
  const RailSettings settings;
  const std::vector<Edge> crests = crests_of(shape);
  std::vector<Rail> rails = chain_lips(crests, join_ends(crests, kSamePoint, settings.sharpest_turn, kMostEnds));
  std::erase_if(rails, [&](const Rail& rail) { return length_of(rail) < settings.shortest_rail * kMetresToAnInch; });
  return rails;
}

std::vector<Rail> rails_along(std::span<const Edge> edges) {
  constexpr double kAnyTurn = -2;
  std::vector<Edge> with_length;
  std::ranges::copy_if(edges, std::back_inserter(with_length),
                       [](const Edge& edge) { return rounded(edge[0], kSamePoint) != rounded(edge[1], kSamePoint); });
  return chain_lips(with_length, join_ends(with_length, kSamePoint, kAnyTurn));
}

void add_found_rails(ClassifiedScene& classified) {
  Scene& scene = classified.scene;
  const float metre = metre_of(scene);
  std::vector<Triangle> solid;
  for (const CollisionSet& set : collision_sets(classified))
    solid.insert(solid.end(), set.triangles.begin(), set.triangles.end());

  const std::shared_ptr<const pdk_rail_set> own = make_rail_set(scene.rails);
  const auto is_known = [&](const Rail& rail) {
    const auto reach = static_cast<float>(2 * kMetresToAnInch * metre);
    const auto is_on_a_rail = [&](vec3 point) {
      return pdk_nearest_rail(own.get(), to_pdk(point), reach, nullptr) != 0;
    };
    return std::ranges::all_of(rail.points, is_on_a_rail) && is_on_a_rail((rail.points[0] + rail.points[1]) / 2.0F);
  };

  std::set<std::string> names;
  std::size_t points = 0, number = 0;
  for (const Rail& rail : scene.rails) {
    names.insert(rail.name);
    points += rail.points.size();
  }
  for (Rail& rail : find_rails(std::move(solid), metre)) {
    if (is_known(rail)) continue;
    if ((points += rail.points.size()) > limits::kRailPoints)
      throw Error(scene.id, fmt::format("its rails are past the limit of {} points", limits::kRailPoints));
    while (rail.name.empty() || names.contains(rail.name)) rail.name = fmt::format("rail {}", ++number);
    scene.rails.push_back(std::move(rail));
  }
}

}  // namespace paddock
