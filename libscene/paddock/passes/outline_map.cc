#include "paddock/passes/outline_map.h"

#include <algorithm>
#include <functional>

#include "paddock/passes/height_map.h"
#include "paddock/scene/world_faces.h"

namespace paddock {
namespace {

/// How far from a centre line ground counts as its road, in metres.
constexpr float kRoadside = 25;
/// Samples to a pixel's side.
constexpr int kFineness = 2;
/// A frame that is larger is drawn as if it were not.
constexpr std::uint32_t kLargestMap = 1024;

float roadside_of(const Scene& scene) { return kRoadside * metre_of(scene); }

/// Cells of a frame.
class Samples {
 public:
  explicit Samples(const Minimap& frame)
      : width(static_cast<int>(std::clamp(frame.width, 1U, kLargestMap)) * kFineness),
        height(static_cast<int>(std::clamp(frame.height, 1U, kLargestMap)) * kFineness),
        scale(frame.scale * static_cast<float>(width) / static_cast<float>(std::max(frame.width, 1U))),
        centre_(frame.centre),
        cells_(static_cast<std::size_t>(width) * height) {}

  vec2 cell_of(vec3 point) const { return vec2(width, height) / 2.0F + (vec2(point.x, point.z) - centre_) * scale; }
  vec3 point_at(int x, int y) const {
    const vec2 place = centre_ + (vec2(x, y) + 0.5F - vec2(width, height) / 2.0F) / scale;
    return {place.x, 0, place.y};
  }
  bool has(int x, int y) const { return is_inside(x, y) && cells_[static_cast<std::size_t>(y) * width + x]; }
  void set(int x, int y, bool value = true) {
    if (is_inside(x, y)) cells_[static_cast<std::size_t>(y) * width + x] = value;
  }
  void add_disc(int centre_x, int centre_y, int radius) {
    for (int y = -radius; y <= radius; ++y) {
      for (int x = -radius; x <= radius; ++x) {
        if (x * x + y * y <= radius * radius) set(centre_x + x, centre_y + y);
      }
    }
  }
  void for_each_set(const std::function<void(int, int)>& visit) const {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (has(x, y)) visit(x, y);
      }
    }
  }

  int width, height;
  float scale;

 private:
  bool is_inside(int x, int y) const { return x >= 0 && y >= 0 && x < width && y < height; }

  vec2 centre_;
  std::vector<bool> cells_;
};

/// With the gap from the end of each to the start of the next.
Samples centre_lines(const Course& course, const Minimap& frame) {
  Samples lines(frame);
  const auto add = [&](vec3 start, vec3 end) {
    const vec2 far(2 * kLargestMap * kFineness);
    const vec2 from = glm::clamp(lines.cell_of(start), -far, far), to = glm::clamp(lines.cell_of(end), -far, far);
    const int steps = 1 + static_cast<int>(glm::distance(from, to));
    for (int step = 0; step <= steps; ++step) {
      const glm::ivec2 cell = glm::floor(glm::mix(from, to, static_cast<float>(step) / static_cast<float>(steps)));
      lines.set(cell.x, cell.y);
    }
  };
  for (Index gate = 0; gate < course.sections.size(); ++gate) {
    const Section& section = course.sections[gate];
    if (section.warps() || (course.finish != 0 && gate == course.finish)) continue;
    for (std::size_t i = 1; i < section.line.size(); ++i) add(section.line[i - 1].position, section.line[i].position);
    // The line of a fork follows only its first way.
    for (const Index next : section.next)
      add((next == section.next.front() ? section.line.back() : section.line.front()).position,
          course.sections[next].line.front().position);
  }
  return lines;
}

bool is_over(const HeightMap& ground, vec3 point) {
  return ground.highest(point, limits::kCoordinate, limits::kCoordinate).has_value();
}

Samples road_of(const ClassifiedScene& track, const Minimap& frame) {
  constexpr int kWidestRoadside = 48;
  constexpr std::array<std::string_view, 5> kVerges{"grass", "sand", "water", "slow", "reset"};
  std::vector<Triangle> paved;
  for (const CollisionSet& set : collision_sets(track)) {
    if (set.tag == Tag::ground && std::ranges::count(kVerges, set.material_class) == 0)
      std::ranges::copy(set.triangles, std::back_inserter(paved));
  }
  HeightMap ground(std::move(paved));
  const Samples lines = centre_lines(track.scene.course.value(), frame);
  Samples road(frame);
  const int radius = static_cast<int>(std::clamp<float>(roadside_of(track.scene) * road.scale, 1, kWidestRoadside));
  std::size_t length = 0, paved_length = 0;
  lines.for_each_set([&](int x, int y) {
    road.add_disc(x, y, radius);
    ++length;
    paved_length += is_over(ground, lines.point_at(x, y)) ? 1 : 0;
  });
  // A race over a lawn or a desert has no other road.
  if (2 * paved_length < length) ground = HeightMap(triangles_with_tag(track, Tag::ground));
  road.for_each_set([&](int x, int y) { road.set(x, y, is_over(ground, road.point_at(x, y))); });
  return road;
}

}  // namespace

Minimap frame_around_course(const ClassifiedScene& track, std::uint32_t side) {
  Bounds bounds;
  for (const Section& section : track.scene.course.value().sections) {
    for (const Pose& pose : section.line) bounds.add(pose.position);
  }
  const float span = std::max(bounds.size().x, bounds.size().z) + 3 * roadside_of(track.scene);
  return {{bounds.centre().x, bounds.centre().z}, static_cast<float>(side) / span, side, side};
}

bool shows_course(const Minimap& frame, const Course& course) {
  const auto is_shown = [&](const Pose& pose) {
    const vec2 offset = glm::abs(vec2(pose.position.x, pose.position.z) - frame.centre) * frame.scale * 2.0F;
    return offset.x <= static_cast<float>(frame.width) && offset.y <= static_cast<float>(frame.height);
  };
  return std::ranges::all_of(course.sections,
                             [&](const Section& section) { return std::ranges::all_of(section.line, is_shown); });
}

bool outlines_differ(const ClassifiedScene& before, const ClassifiedScene& after, const Minimap& frame) {
  constexpr std::size_t kUnseenPixels = 8;
  if (!(frame.scale > 0)) return false;
  const Samples was = road_of(before, frame), is = road_of(after, frame);
  std::size_t count = 0;
  was.for_each_set([&](int x, int y) { count += is.has(x, y) ? 0 : 1; });
  is.for_each_set([&](int x, int y) { count += was.has(x, y) ? 0 : 1; });
  return count > kUnseenPixels * kFineness * kFineness;
}

Pixels draw_outline(const ClassifiedScene& track, const Minimap& frame) {
  constexpr Rgba kRoad{255, 255, 255, 255}, kEdge{24, 28, 40, 255}, kStart{226, 58, 48, 255};
  constexpr int kStartRadius = 4 * kFineness;
  const Course& course = track.scene.course.value();
  Samples road = road_of(track, frame), edge(frame), start(frame);
  // Over a jump there is no ground, and the way should still be seen.
  centre_lines(course, frame).for_each_set([&](int x, int y) { road.add_disc(x, y, 1); });
  road.for_each_set([&](int x, int y) { edge.add_disc(x, y, kFineness); });
  const glm::ivec2 place = glm::clamp(start.cell_of(course.sections[0].line[0].position), -1e6F, 1e6F);
  start.add_disc(place.x, place.y, kStartRadius);

  Pixels fine(road.width, road.height), picture(road.width / kFineness, road.height / kFineness);
  for (const auto& [cells, color] : {std::pair(&edge, kEdge), {&road, kRoad}, {&start, kStart}})
    cells->for_each_set([&fine, shade = color](int x, int y) { fine.at(x, y) = shade; });
  for (std::size_t y = 0; y < picture.height; ++y) {
    for (std::size_t x = 0; x < picture.width; ++x) {
      glm::ivec4 sum(0);
      for (int i = 0; i < kFineness * kFineness; ++i) {
        const Rgba sample = fine.at(x * kFineness + i % kFineness, y * kFineness + i / kFineness);
        if (sample[3] > 0) sum += glm::ivec4(sample[0], sample[1], sample[2], 1);
      }
      for (int part = 0; part < 3 && sum.a > 0; ++part) picture.at(x, y)[part] = sum[part] / sum.a;
      picture.at(x, y)[3] = 255 * sum.a / (kFineness * kFineness);
    }
  }
  return picture;
}

}  // namespace paddock
