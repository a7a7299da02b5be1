#pragma once

#include <map>
#include <string>

#include "paddock/formats/3ds/3ds.h"
#include "paddock/import/importer.h"

namespace paddock::tds {

/// Finds a "texture" despite letter case, a name that was cut short, or a changed extension.
Locator locate_textures(const File& model, const ReadOptions& options);

/// A name from the file as UTF-8.
std::string name_text(std::string_view stored, Importer& importer);

/// Adds a document's materials to the scene as meshes come to use them.
class Materials {
 public:
  Materials(const Document& document, Importer& importer);

  /// Null for a name that no material has.
  const StoredMaterial* find(const std::string& name) const;
  /// `stored` may be null. A mesh without texture coordinates gets an untextured copy.
  Index scene_material(const StoredMaterial* stored, bool has_uvs);

 private:
  void add_textures(Index index, const StoredMaterial& stored);

  Importer& importer_;
  std::map<std::string, const StoredMaterial*> by_name_;
  std::map<std::pair<const StoredMaterial*, bool>, Index> added_;
};

/// The map whose placement the mesh's texture coordinates take, or null.
const Map* main_map(const StoredMaterial* stored);
/// From a stored coordinate to the Scene's, through the map's placement.
vec2 place_uv(vec2 uv, const Map* map);

}  // namespace paddock::tds
