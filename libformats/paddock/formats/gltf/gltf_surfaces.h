#pragma once

#include "paddock/formats/gltf/gltf_materials.h"

namespace paddock::gltf {

/// Adds meshes to the scene as nodes come to use them. One becomes several if their tags differ.
class Surfaces {
 public:
  Surfaces(GltfFile& file, Importer& importer, Materials& materials)
      : file_(file), importer_(importer), materials_(materials) {}

  /// kNoIndex if it has no faces. One that has morphs, or `bone_count` bones, is made anew each time.
  Index mesh_for(std::int64_t index, const Attributes& object_tags, std::size_t bone_count = 0);
  /// Its positions and faces alone, for a mesh that is only a shape.
  std::vector<Triangle> triangles_of(std::int64_t index, const dmat4& to_world);
  /// Whether its own materials give its faces the role of a gate.
  bool has_gate_material(std::int64_t mesh);
  /// Whether it has the material that an export gives to gates, or else none.
  bool looks_like_a_gate(std::int64_t mesh, bool may_be_bare) const;

 private:
  Primitive geometry_of(Value stored, const std::string& name);
  std::vector<vec4> attribute_of(Value attributes, const std::string& attribute, std::size_t count,
                                 const std::string& name);
  std::vector<Rgba> colors_of(Value attributes, const std::string& name, std::size_t count);
  Primitive primitive_of(Value stored, const std::string& name, const Attributes& object_tags, std::size_t bone_count);
  void add_deformation(Value stored, const std::string& name, std::size_t bone_count, const UvSource& uvs,
                       Primitive& primitive);

  GltfFile& file_;
  Importer& importer_;
  Materials& materials_;
  std::map<std::pair<std::int64_t, Attributes>, Index> meshes_;
  std::map<std::int64_t, bool> gate_meshes_;
  std::set<std::int64_t> drawn_;
};

}  // namespace paddock::gltf
