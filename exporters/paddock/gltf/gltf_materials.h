#pragma once

#include <tuple>

#include "paddock/gltf/gltf_builder.h"
#include "paddock/scene/statement.h"
#include "paddock/scene/world_faces.h"

namespace paddock {

/// Adds glTF materials as faces come to need them. Each carries what its faces are, so one of the scene's may become
/// several.
class MaterialWriter {
 public:
  MaterialWriter(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form);

  int material_for(const FaceGroup& group, bool with_images);
  /// Geometry and material, with the normals that a lit material needs.
  tinygltf::Primitive add_primitive(const Primitive& primitive, int index);

 private:
  Statement statement_for(const FaceGroup& group) const;
  tinygltf::Material plain_material(const Material& source);
  void add_textures(const Material& source, tinygltf::Material& material);
  int texture_for(const MaterialMap& map, bool nearest);

  GltfBuilder& gltf_;
  const Scene& scene_;
  CollisionForm form_;
  WorldFaces world_;
  double flattest_wall_;
  std::map<std::tuple<Index, Attributes, std::string, bool>, int> materials_;
  std::map<std::tuple<Wrap, Wrap, bool>, int> samplers_;
  std::map<std::pair<int, int>, int> textures_;
};

/// In degrees. A pack does not record it, so then it is that of the scene's built-in rules.
double slope_limit_of(const ClassifiedScene& classified);

}  // namespace paddock
