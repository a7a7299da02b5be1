#pragma once

#include <tuple>

#include <set>
#include "paddock/gltf/gltf_builder.h"
#include "paddock/scene/statement.h"
#include "paddock/scene/world_faces.h"

namespace paddock {

/// Adds glTF materials as faces come to need them. Each carries what its faces are, so one of the scene's may become
/// several.
class MaterialWriter {
 public:
  MaterialWriter(GltfBuilder& gltf, const ClassifiedScene& classified, CollisionForm form);

  /// -1 for faces that had no material in a glTF, and of which nothing is to be said.
  int material_for(const FaceGroup& group, bool with_images);
  /// Its place among GltfBuilder::undrawn_materials.
  int undrawn_material_for(const FaceGroup& group);
  /// The same as `material`, which was made for the scene's `source`, but with one of its later frames.
  int frame_of(int material, Index source, Index frame);
  /// Those that have been made, with images, for one of the scene's.
  std::vector<int> materials_of(Index source) const;
  /// Geometry and material, with the normals that a lit material needs.
  tinygltf::Primitive add_primitive(const Primitive& primitive, int index);
  bool is_editable() const { return form_ == CollisionForm::editable; }

 private:
  Statement statement_for(const FaceGroup& group) const;
  tinygltf::Material make_material(const FaceGroup& group, const Attributes& tags, bool with_images);
  tinygltf::Material plain_material(const Material& source);
  void add_textures(const Material& source, tinygltf::Material& material);
  int texture_for(const MaterialMap& map);

  GltfBuilder& gltf_;
  const Scene& scene_;
  CollisionForm form_;
  WorldFaces world_;
  double flattest_wall_;
  std::map<std::tuple<Index, Attributes, std::string, bool>, int> materials_;
  std::map<std::pair<int, Index>, int> frames_;
  std::multimap<Index, int> made_for_;
  std::map<std::tuple<Index, Attributes, std::string>, int> undrawn_materials_;
  std::set<Index> moving_textures_, tinted_;
  std::map<std::tuple<Wrap, Wrap, bool, MinFilter>, int> samplers_;
  std::map<std::pair<int, int>, int> textures_;
};

/// In degrees. A pack does not record it, so then it is that of the scene's built-in rules.
double slope_limit_of(const ClassifiedScene& classified);

}  // namespace paddock
