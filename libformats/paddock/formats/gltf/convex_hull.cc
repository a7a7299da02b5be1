#include "paddock/formats/gltf/convex_hull.h"

#include <libqhull_r/libqhull_r.h>
#include <libqhull_r/qset_r.h>

#include <memory>
#include <string>

#include <algorithm>
#include "paddock/passes/weld.h"

namespace paddock::gltf {
namespace {

/// Whether the points lie in one plane, or very nearly.
bool are_flat(std::span<const vec3> points) {
  constexpr double kThinnest = 1e-6;
  const auto furthest = [&](const auto& distance) {
    return dvec3(*std::ranges::max_element(points, {}, [&](vec3 p) { return distance(dvec3(p)); }));
  };
  const dvec3 a = points[0], b = furthest([&](dvec3 p) { return glm::distance(a, p); });
  const dvec3 c = furthest([&](dvec3 p) { return glm::length(glm::cross(b - a, p - a)); });
  const dvec3 normal = glm::cross(b - a, c - a),
              d = furthest([&](dvec3 p) { return std::abs(glm::dot(normal, p - a)); });
  return std::abs(glm::dot(normal, d - a)) <= kThinnest * std::pow(glm::distance(a, b), 3);
}

}  // namespace

std::vector<Triangle> convex_hull(std::vector<Triangle> triangles) {
  const std::vector<vec3> points = weld(triangles).positions;
  if (points.empty() || are_flat(points)) return triangles;
  std::vector<coordT> coordinates;
  for (const vec3 point : points)
    coordinates.insert(coordinates.end(),
                       {double{point.x} - points[0].x, double{point.y} - points[0].y, double{point.z} - points[0].z});

  const auto release = [](qhT* state) {
    int blocks = 0, bytes = 0;
    qh_freeqhull(state, False);
    qh_memfreeshort(state, &blocks, &bytes);
  };
  const auto storage = std::make_unique<qhT>();
  qh_zero(storage.get(), stderr);
  const std::unique_ptr<qhT, decltype(release)> state(storage.get(), release);
  // Qhull shakes the points a little, so that every facet is a triangle and rounding cannot make it fail.
  std::string options = "qhull QJ Pp";
  if (qh_new_qhull(state.get(), 3, static_cast<int>(points.size()), coordinates.data(), False, options.data(), nullptr,
                   stderr) != 0)
    return triangles;

  triangles.clear();
  for (const facetT* facet = state->facet_list; facet && facet->next; facet = facet->next) {
    Triangle triangle;
    for (int corner = 0; corner < 3; ++corner)
      triangle[corner] = points.at(qh_pointid(state.get(), SETelemt_(facet->vertices, corner, vertexT)->point));
    if (glm::dot(dvec3(area_normal(triangle)), dvec3(facet->normal[0], facet->normal[1], facet->normal[2])) < 0)
      std::swap(triangle[1], triangle[2]);
    if (area(triangle) > 0) triangles.push_back(triangle);
  }
  return triangles;
}

}  // namespace paddock::gltf
