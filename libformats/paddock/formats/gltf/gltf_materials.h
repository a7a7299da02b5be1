#pragma once

#include <map>
#include <set>

#include "paddock/formats/gltf/gltf_file.h"
#include "paddock/scene/statement.h"

namespace paddock::gltf {

/// A set of texture coordinates, and what KHR_texture_transform does to it.
struct UvSource {
  Index set = 0;
  UvMatrix transform{1};
  bool operator==(const UvSource&) const = default;
};

struct MadeMaterial {
  Index index = 0;            ///< In the scene.
  std::vector<UvSource> uvs;  ///< At most two.
  bool texture_moves = false;
  bool has_exported_tags = false;  ///< They are from an export that has its solid faces twice.
};

/// Adds materials to the scene as faces come to use them. An object's tags overrule its material's, so one may become
/// several.
class Materials {
 public:
  /// `settings` are null unless it began as Paddock's export.
  Materials(GltfFile& file, Importer& importer, Value settings);

  /// That of one of the file's primitives.
  const MadeMaterial& material_for(Value primitive, const Attributes& object_tags);
  /// A new one, for faces that have only a name and tags.
  Index material_named(const std::string& name, const Attributes& tags);
  bool is_of_a_gate(Value primitive);
  /// Then a copy's number is no part of a name.
  bool is_edited() const { return !settings_.is_null(); }

  /// The scene's materials, by the file's.
  std::multimap<Index, Index> counterparts() const;
  /// Those of the scene's that have exported tags.
  std::set<Index> with_exported_tags() const;

 private:
  /// -1 for none. Those of an export's undrawn faces come after the file's own.
  std::int64_t index_in(Value primitive) const;
  Value json_of(std::int64_t index) const;
  TaggedName own_name(Value json, Value extras);
  void add_textures(MadeMaterial& made, Value json, Value extras, std::int64_t index);
  std::optional<ImageJob> image_of(Value texture);
  std::optional<ImageJob> use_texture(Value reference, MadeMaterial& made, MaterialMap& map);

  GltfFile& file_;
  Importer& importer_;
  Value settings_;
  std::set<Index> moving_textures_;
  std::map<std::pair<std::int64_t, Attributes>, MadeMaterial> materials_;
};

}  // namespace paddock::gltf
