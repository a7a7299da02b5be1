#pragma once

#include <map>
#include <tuple>

#include "paddock/formats/one_s/one_s.h"
#include "paddock/import/importer.h"

namespace paddock::kartrider {

/// The `road` tag that makes geometry under these properties solid, or null.
const XmlElement* road_tag(const one_s::Properties& properties);

/// Turns a node's geometry and effective properties into a mesh and material, each made once however often it is used.
class OneSMeshes {
 public:
  explicit OneSMeshes(Importer& importer) : importer_(importer) {}

  /// kNoIndex for a node with no triangles. `mirrored` says that the node's world transform is.
  Index mesh_for(const one_s::Node& node, const one_s::Properties& properties, bool mirrored);

 private:
  Index material_for(const one_s::Properties& properties);

  Importer& importer_;
  std::map<one_s::Properties, Index> materials_;
  std::map<std::tuple<const void*, one_s::Class, one_s::Properties, bool>, Index> meshes_;
  std::size_t vertices_ = 0;
};

}  // namespace paddock::kartrider
