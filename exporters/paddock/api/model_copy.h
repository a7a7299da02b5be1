#pragma once

#include "paddock/model.h"
#include "paddock/scene/verdict.h"

namespace paddock::api {

/// A scene in the types of the installed headers, which must not change when Paddock's own do.
struct ModelCopy {
  explicit ModelCopy(const ClassifiedScene& classified);

  std::vector<Node> nodes;
  std::vector<Mesh> meshes;
  std::vector<Material> materials;
  std::vector<Image> images;
  std::vector<Animation> animations;
  std::vector<Marker> markers;
  std::vector<Rail> rails;
  std::optional<Course> course;
  std::optional<Kart> kart;
};

}  // namespace paddock::api
