#pragma once

#include "paddock/compare/objects.h"

namespace paddock {

struct VertexRef {
  const Primitive* primitive = nullptr;  ///< Null for none.
  Index vertex = 0;

  auto operator<=>(const VertexRef&) const = default;  // NOLINT(modernize-use-nullptr): clang-tidy 14 misreads it.
};

/// A k-d tree of the vertices of an object that has faces.
class NearestVertex {
 public:
  /// `matrix` leads into the frame of the questions.
  NearestVertex(const SceneObject& object, const dmat4& matrix);

  VertexRef to(vec3 point) const;

 private:
  struct Item {
    vec3 point;
    VertexRef vertex;
    int axis = 0;  ///< On which it parts the items before it from those after it.
  };

  static void arrange(std::span<Item> items);
  static void search(std::span<const Item> items, vec3 point, const Item*& best);

  std::vector<Item> items_;
};

}  // namespace paddock
