#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/ext/quaternion_common.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/ext/quaternion_trigonometric.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/trigonometric.hpp>
#include <limits>
#include <span>

#include "paddock/base/limits.h"

namespace paddock {

using glm::dmat3;
using glm::dmat4;
using glm::dvec3;
using glm::mat3;
using glm::quat;
using glm::vec2;
using glm::vec3;
using glm::vec4;

/// A place in one of a Scene's arrays.
using Index = std::uint32_t;
constexpr Index kNoIndex = std::numeric_limits<Index>::max();

/// An affine map of texture coordinates.
using UvMatrix = glm::mat3x2;

using Triangle = std::array<vec3, 3>;

constexpr vec3 kUp{0, 1, 0};

/// A number too large to be multiplied without overflow counts as infinite.
inline bool is_finite(float value) { return std::abs(value) <= limits::kCoordinate; }
inline bool is_finite(vec2 v) { return is_finite(v.x) && is_finite(v.y); }
inline bool is_finite(vec3 v) { return is_finite(v.x) && is_finite(v.y) && is_finite(v.z); }
inline bool is_finite(vec4 v) { return is_finite(vec3(v)) && is_finite(v.w); }

/// Points to the front, and is twice the area long. In doubles, so that only a truly flat triangle gives zero.
inline dvec3 area_normal(const Triangle& t) { return glm::cross(dvec3(t[1]) - dvec3(t[0]), dvec3(t[2]) - dvec3(t[0])); }
inline double area(const Triangle& t) { return glm::length(area_normal(t)) / 2; }
inline vec3 centroid(const Triangle& t) { return (t[0] + t[1] + t[2]) / 3.0F; }

inline vec3 normalize_or(dvec3 v, vec3 fallback) {
  const double length = glm::length(v);
  return length > 0 && std::isfinite(length) ? vec3(v / length) : fallback;
}

struct Bounds {
  vec3 min{std::numeric_limits<float>::max()};
  vec3 max{std::numeric_limits<float>::lowest()};

  bool empty() const { return min.x > max.x; }
  vec3 size() const { return empty() ? vec3(0) : max - min; }
  vec3 centre() const { return empty() ? vec3(0) : (min + max) / 2.0F; }
  void add(vec3 point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  void add(const Bounds& other) {
    min = glm::min(min, other.min);
    max = glm::max(max, other.max);
  }
};

inline Bounds bounds_of(std::span<const Triangle> triangles) {
  Bounds bounds;
  for (const Triangle& triangle : triangles) {
    for (const vec3 corner : triangle) bounds.add(corner);
  }
  return bounds;
}

inline vec4 as_vec4(quat q) { return {q.x, q.y, q.z, q.w}; }

/// Old games' colours are as displayed; the Scene's factors are linear.
inline float srgb_to_linear(float c) { return c <= 0.04045F ? c / 12.92F : std::pow((c + 0.055F) / 1.055F, 2.4F); }
inline vec3 srgb_to_linear(vec3 c) { return {srgb_to_linear(c.x), srgb_to_linear(c.y), srgb_to_linear(c.z)}; }
inline float linear_to_srgb(float c) { return c <= 0.0031308F ? c * 12.92F : 1.055F * std::pow(c, 1 / 2.4F) - 0.055F; }

/// Into 0 to 1, with 0 for a NaN.
inline float saturate(float value) { return value > 0 ? std::min(value, 1.0F) : 0; }
inline vec3 saturate(vec3 v) { return {saturate(v.x), saturate(v.y), saturate(v.z)}; }

}  // namespace paddock
