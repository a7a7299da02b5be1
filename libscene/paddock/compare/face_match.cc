#include "paddock/compare/face_match.h"

#include <algorithm>

#include "paddock/compare/nearby.h"
#include "paddock/scene/transform.h"

namespace paddock {
namespace {

struct PlacedFace {
  std::array<dvec3, 3> points;
  Face vertices{};
  bool is_paired = false;

  dvec3 centre() const { return (points[0] + points[1] + points[2]) / 3.0; }
};

std::vector<PlacedFace> placed_faces(const PlacedFaces& object) {
  const bool is_mirrored = mirrors(object.matrix);
  std::vector<PlacedFace> placed;
  placed.reserve(object.faces.size());
  for (const ObjectFace& face : object.faces) {
    PlacedFace& added = placed.emplace_back(PlacedFace{.vertices = face.corners()});
    const Triangle triangle = face.triangle();
    for (int i = 0; i < 3; ++i) added.points[i] = object.matrix * glm::dvec4(triangle[i], 1);
    if (!is_mirrored) continue;
    std::swap(added.points[1], added.points[2]);
    std::swap(added.vertices[1], added.vertices[2]);
  }
  return placed;
}

class FaceMatcher {
 public:
  FaceMatcher(const PlacedFaces& before, const PlacedFaces& after)
      : faces_before_(before.faces),
        faces_after_(after.faces),
        before_(placed_faces(before)),
        after_(placed_faces(after)),
        lever_(std::max(before.lever, after.lever)) {}

  /// Most objects have not been touched, and need no search.
  void pair_in_order(const std::function<bool(const FacePair&)>& accept) {
    for (Index i = 0; i < std::min(before_.size(), after_.size()); ++i) try_pair(i, i, accept);
  }

  void pair_by_place(const std::function<bool(const FacePair&)>& accept) {
    NearbyItems waiting;
    for (Index i = 0; i < after_.size(); ++i) {
      if (!after_[i].is_paired) waiting.add(0, after_[i].centre(), i);
    }
    for (Index i = 0; i < before_.size(); ++i) {
      if (before_[i].is_paired) continue;
      waiting.take(0, before_[i].centre(), rounding_of(before_[i]),
                   [&](Index other) { return try_pair(i, other, accept); });
    }
  }

  FaceMatch finish() {
    for (Index i = 0; i < before_.size(); ++i) {
      if (is_missed(before_[i])) match_.removed.push_back(&faces_before_[i]);
    }
    for (Index i = 0; i < after_.size(); ++i) {
      if (is_missed(after_[i])) match_.added.push_back(&faces_after_[i]);
    }
    return std::move(match_);
  }

 private:
  double rounding_of(const PlacedFace& face) const {
    return std::max({rounding_at(face.points[0], lever_), rounding_at(face.points[1], lever_),
                     rounding_at(face.points[2], lever_)});
  }

  bool is_missed(const PlacedFace& face) const {
    const auto& [a, b, c] = face.points;
    const double longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
    const double nearest_rounding = std::min({rounding_at(a, lever_), rounding_at(b, lever_), rounding_at(c, lever_)});
    return !face.is_paired && glm::length(glm::cross(b - a, c - a)) > longest * nearest_rounding;
  }

  bool try_pair(Index first, Index second, const std::function<bool(const FacePair&)>& accept) {
    PlacedFace &a = before_[first], &b = after_[second];
    for (int turn = 0; turn < 3; ++turn) {
      FacePair pair{&faces_before_[first], &faces_after_[second], a.vertices};
      bool fits = true;
      for (int corner = 0; corner < 3 && fits; ++corner) {
        const int other = (corner + turn) % 3;
        pair.vertices_after[corner] = b.vertices[other];
        fits = glm::distance(a.points[corner], b.points[other]) <= rounding_at(a.points[corner], lever_);
      }
      if (!fits || !accept(pair)) continue;
      a.is_paired = b.is_paired = true;
      match_.pairs.push_back(pair);
      return true;
    }
    return false;
  }

  std::span<const ObjectFace> faces_before_, faces_after_;
  std::vector<PlacedFace> before_, after_;
  double lever_;
  FaceMatch match_;
};

template <class T, class Alike>
bool corners_alike(const FacePair& pair, std::vector<T> Primitive::*array, T otherwise, const Alike& alike) {
  const std::vector<T>&before = pair.before->primitive->*array, &after = pair.after->primitive->*array;
  for (int corner = 0; corner < 3; ++corner) {
    if (!alike(before.empty() ? otherwise : before[pair.vertices_before[corner]],
               after.empty() ? otherwise : after[pair.vertices_after[corner]]))
      return false;
  }
  return true;
}

bool coordinates_alike(vec2 a, vec2 b) {
  // A fiftieth of a texel of a texture 1,024 wide.
  constexpr float kTolerance = 2e-5F;
  return glm::distance(a, b) <= kTolerance * (1 + glm::length(a));
}

/// A face without normals is flat.
vec3 normal_at(const ObjectFace& face, Index vertex) {
  const Primitive& primitive = *face.primitive;
  const std::vector<vec3>& normals = primitive.bind_normals.empty() ? primitive.normals : primitive.bind_normals;
  return normals.empty() ? normalize_or(area_normal(face.triangle()), vec3(0)) : normals[vertex];
}

}  // namespace

FaceMatch match_faces(const PlacedFaces& before, const PlacedFaces& after,
                      const std::function<bool(const FacePair&)>& is_better) {
  FaceMatcher matcher(before, after);
  matcher.pair_in_order(is_better);
  matcher.pair_by_place(is_better);
  matcher.pair_by_place([](const FacePair&) { return true; });
  return matcher.finish();
}

ObjectMatch match_objects(const SceneObject& before, const SceneObject& after,
                          const std::function<bool(const FacePair&)>& is_better) {
  ObjectMatch match{match_faces(in_world(before), in_world(after), is_better)};
  if (match.is_whole() || places_alike(before.world, after.world, before.bounds, before.lever)) return match;
  FaceMatch own = match_faces(in_own_frame(before), in_own_frame(after), is_better);
  return own.pairs.size() >= match.pairs.size() ? ObjectMatch{std::move(own), true} : match;
}

bool uvs_alike(const FacePair& pair) { return corners_alike(pair, &Primitive::uvs, vec2(0), coordinates_alike); }

bool second_uvs_alike(const FacePair& pair) {
  return corners_alike(pair, &Primitive::second_uvs, vec2(0), coordinates_alike);
}

bool colors_alike(Rgba a, Rgba b, bool with_alpha) {
  // A colour that has been linear for a while may come back one step off.
  return std::equal(a.begin(), a.end() - (with_alpha ? 0 : 1), b.begin(),
                    [](int x, int y) { return std::abs(x - y) <= 1; });
}

bool colors_alike(const FacePair& pair, bool with_alpha) {
  return corners_alike(pair, &Primitive::colors, Rgba{255, 255, 255, 255},
                       [&](Rgba a, Rgba b) { return colors_alike(a, b, with_alpha); });
}

bool tangents_alike(const FacePair& pair, const dmat3& before, const dmat3& after) {
  constexpr float kTolerance = 0.035F;
  if (pair.before->primitive->tangents.empty() || pair.after->primitive->tangents.empty()) return true;
  return corners_alike(pair, &Primitive::tangents, vec4(0), [&](vec4 a, vec4 b) {
    return a.w == b.w && glm::distance(normalize_or(before * dvec3(a), vec3(0)),
                                       normalize_or(after * dvec3(b), vec3(0))) <= kTolerance;
  });
}

bool normals_alike(const FacePair& pair, const dmat3& before, const dmat3& after) {
  // About two degrees: Blender stores a normal in 16 bits, and relative to the faces around it.
  constexpr float kTolerance = 0.035F;
  for (int corner = 0; corner < 3; ++corner) {
    const vec3 a = normalize_or(before * dvec3(normal_at(*pair.before, pair.vertices_before[corner])), vec3(0));
    const vec3 b = normalize_or(after * dvec3(normal_at(*pair.after, pair.vertices_after[corner])), vec3(0));
    if (a != vec3(0) && b != vec3(0) && glm::distance(a, b) > kTolerance) return false;
  }
  return true;
}

}  // namespace paddock
