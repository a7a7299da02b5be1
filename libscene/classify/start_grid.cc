#include "classify/start_grid.h"

#include "classify/world_faces.h"

namespace paddock {
namespace {

/// The height of `triangle` at the place of `point`, if it reaches over or under that.
std::optional<double> height_at(const Triangle& triangle, vec3 point) {
  std::array<double, 3> weights{};
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 a = dvec3(triangle[(i + 1) % 3]) - dvec3(point);
    const dvec3 b = dvec3(triangle[(i + 2) % 3]) - dvec3(point);
    weights[i] = a.z * b.x - a.x * b.z;
    if (weights[i] < 0) return std::nullopt;
  }
  const double total = weights[0] + weights[1] + weights[2];
  if (total == 0) return std::nullopt;
  return (weights[0] * triangle[0].y + weights[1] * triangle[1].y + weights[2] * triangle[2].y) / total;
}

}  // namespace

void settle_start_grid(ClassifiedScene& classified) {
  if (!classified.scene.course) return;
  // KartRider's own ray: from 10 above, 100 long.
  const double above = 10 * classified.scene.unit;
  const double below = 90 * classified.scene.unit;
  std::vector<Pose>& grid = classified.scene.course->grid;
  std::vector<std::optional<double>> highest(grid.size());
  const WorldFaces world(classified.scene);
  for (const FaceGroup& group : classified.classification.groups) {
    if (group.verdict.tag != Tag::ground) continue;
    for (const Triangle& triangle : world.triangles(group)) {
      for (std::size_t i = 0; i < grid.size(); ++i) {
        const std::optional<double> height = height_at(triangle, grid[i].position);
        const double y = grid[i].position.y;
        if (height && *height <= y + above && *height >= y - below)
          highest[i] = std::max(*height, highest[i].value_or(*height));
      }
    }
  }
  for (std::size_t i = 0; i < grid.size(); ++i)
    grid[i].position.y = static_cast<float>(highest[i].value_or(grid[i].position.y));
}

}  // namespace paddock
