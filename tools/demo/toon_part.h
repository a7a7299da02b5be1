#pragma once

#include "demo/modelling.h"

namespace paddock::demo {

enum Coat : std::uint8_t { kPaint, kRubber, kSteel, kIvory, kCoatCount };

/// A piece of a kart or a rider, whose UVs point into toon_skin().
class Part {
 public:
  Part& add(const Primitive& shape, const Transform& transform, Coat coat);
  Part& box(vec3 centre, vec3 size, Coat coat, float pitch = 0);
  const Primitive& shape() const { return shape_; }

 private:
  Primitive shape_;
};

one_s::ToonMesh& toon_mesh_of(const Primitive& shape, one_s::Document& document);

/// A column for each coat, from dark to sunlit. Its alpha lets the paint through.
Pixels toon_skin();

}  // namespace paddock::demo
