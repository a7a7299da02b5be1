#pragma once

#include <map>

#include "paddock/formats/gltf/gltf_animations.h"
#include "paddock/formats/gltf/gltf_file.h"
#include "paddock/scene/statement.h"

namespace paddock::gltf {

/// Adds meshes and materials to the scene as nodes come to use them. An object's tags overrule its material's, so one
/// of either may become several.
class Surfaces {
 public:
  /// `is_edited` says that it began as Paddock's export, so that a copy's number is no part of a material's name.
  Surfaces(GltfFile& file, Importer& importer, bool is_edited)
      : file_(file),
        importer_(importer),
        is_edited_(is_edited),
        moving_textures_(materials_with_moving_textures(file)) {}

  /// kNoIndex if it has no faces. One that has morphs, or `bone_count` bones, is made anew each time.
  Index mesh_for(std::int64_t index, const Attributes& object_tags, std::size_t bone_count = 0);
  /// The scene's materials, by the file's.
  std::multimap<Index, Index> made_materials() const;
  /// Its positions and faces alone, in world space.
  std::vector<Triangle> triangles_of(std::int64_t index, const dmat4& to_world);
  /// Whether its own materials give its faces the role of a gate.
  bool has_gate_material(std::int64_t mesh);

 private:
  /// A set of texture coordinates, and what KHR_texture_transform does to it.
  struct UvSource {
    Index set = 0;
    UvMatrix transform{1};
    bool operator==(const UvSource&) const = default;
  };
  struct MadeMaterial {
    Index index = 0;
    std::vector<UvSource> uvs;  ///< At most two.
    bool texture_moves = false;
  };

  Primitive geometry_of(const tinygltf::Primitive& stored, const std::string& name);
  std::vector<vec4> attribute_of(const std::map<std::string, int>& attributes, const std::string& attribute,
                                 std::size_t count, const std::string& name);
  std::vector<Rgba> colors_of(const tinygltf::Primitive& stored, const std::string& name, std::size_t count);
  Primitive primitive_of(const tinygltf::Primitive& stored, const std::string& name, const Attributes& object_tags,
                         std::size_t bone_count);
  void add_deformation(const tinygltf::Primitive& stored, const std::string& name, std::size_t bone_count,
                       const UvSource& uvs, Primitive& primitive);
  TaggedName own_name(int index);
  const MadeMaterial& material_for(int index, const Attributes& object_tags);
  void add_textures(MadeMaterial& made, int index);
  std::optional<ImageJob> use_texture(const Json& reference, MadeMaterial& made, MaterialMap& map,
                                      bool* nearest = nullptr);

  GltfFile& file_;
  Importer& importer_;
  bool is_edited_;
  std::set<Index> moving_textures_;
  std::map<std::pair<std::int64_t, Attributes>, Index> meshes_;
  std::map<std::pair<int, Attributes>, MadeMaterial> materials_;
};

}  // namespace paddock::gltf
