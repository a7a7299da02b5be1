#pragma once

#include <functional>

#include "paddock/compare/objects.h"

namespace paddock {

/// An object's faces in the frame in which they are set against another's.
struct PlacedFaces {
  std::span<const ObjectFace> faces;
  dmat4 matrix{1};
  double lever = 0;
};

inline PlacedFaces in_world(const SceneObject& object) { return {object.faces, object.world, object.lever}; }
inline PlacedFaces in_own_frame(const SceneObject& object) { return {object.faces}; }

/// Two faces that lie in one place and face one way. Their vertices are listed corner for corner.
struct FacePair {
  const ObjectFace* before = nullptr;
  const ObjectFace* after = nullptr;
  Face vertices_before{}, vertices_after{};
};

/// A face that is too thin to be told from a line may lack a partner, and is then in no list.
struct FaceMatch {
  std::vector<FacePair> pairs;
  std::vector<const ObjectFace*> removed, added;

  bool is_whole() const { return removed.empty() && added.empty(); }
};

/// Whatever the order of faces and corners. Where several faces coincide, pairs that `is_better` accepts come first.
FaceMatch match_faces(const PlacedFaces& before, const PlacedFaces& after,
                      const std::function<bool(const FacePair&)>& is_better);

/// The match of two objects in the world, or in their own frames if more faces are alike there.
struct ObjectMatch : FaceMatch {
  bool is_in_own_frames = false;
};
ObjectMatch match_objects(const SceneObject& before, const SceneObject& after,
                          const std::function<bool(const FacePair&)>& is_better);

// What the corners of a pair carry. An array that is left out counts as its default.
bool uvs_alike(const FacePair& pair);
bool second_uvs_alike(const FacePair& pair);
bool colors_alike(const FacePair& pair, bool with_alpha);
/// The matrices turn each side's normals into the frame of the match.
bool normals_alike(const FacePair& pair, const dmat3& before, const dmat3& after);
/// A face without them leaves them to the viewer, and so agrees with any.
bool tangents_alike(const FacePair& pair, const dmat3& before, const dmat3& after);

bool colors_alike(Rgba a, Rgba b, bool with_alpha);

}  // namespace paddock
